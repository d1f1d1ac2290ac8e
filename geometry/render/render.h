#pragma once

#include "geometry/render/camera.h"
#include "geometry/render/scene.h"

namespace haft {

/// Draws a scene, anti-aliased and lit by a studio that turns with the camera. It uses one thread,
/// and the same input gives the same pixels. Triangles that are not finite are left out.
[[nodiscard]] Image render(const RasterScene& scene, const Camera& camera);

struct Cutout {
    Image on_black;
    std::vector<float> cover;  ///< By pixel: how much of any backdrop is hidden, from 0 to 1.
};

/// The same picture of the meshes alone, to be laid over another.
[[nodiscard]] Cutout render_cutout(const RasterScene& scene, const Camera& camera);

}  // namespace haft
