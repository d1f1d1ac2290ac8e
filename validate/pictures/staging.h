#pragma once

#include "asset/pairing/fist.h"
#include "asset/pairing/pairing.h"
#include "geometry/render/scene.h"
#include "validate/penetration/surface_cache.h"
#include "validate/pictures/scene_materials.h"

namespace haft::validate {

/// One mesh for each primitive, in its material's and vertices' colours.
[[nodiscard]] RasterScene model_scene(const Model& model, const Pose& pose);

[[nodiscard]] SceneMesh item_scene_mesh(const BakedItem& item, const Mat4& world_from_item);

/// The body's primitives in order, then one mesh for each attachment. Toon outlines are left
/// out: the renderer draws both sides of a face, so they would hide what is inside them.
[[nodiscard]] RasterScene pairing_scene(const Pairing& pairing, const SurfaceCache& prepared,
                                        const Pose& pose, SceneMaterials materials = {});

/// By mesh of that scene, each vertex's weight on `bone` and the bones below it. A rigid item has
/// no entries.
[[nodiscard]] std::vector<std::vector<double>> scene_weights_under(const Pairing& pairing,
                                                                   int bone);

}  // namespace haft::validate
