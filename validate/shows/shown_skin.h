#pragma once

#include <cstdint>
#include <vector>

#include "asset/pairing/pairing.h"
#include "asset/report/clip_report.h"
#include "geometry/animation/pose.h"
#include "validate/penetration/surface_cache.h"

namespace haft::validate {

/// The skin that shows through one piece in one pose.
struct SkinInView {
    Mesh mesh;  ///< In the world, in small triangles.
    /// The body's triangles that it lies on, in order, numbered through all its primitives.
    std::vector<std::uint32_t> triangles;
    double area_mm2 = 0;
    double depth_mm = 0;
    Vec3 best_side{0, 0, 1};  ///< A direction from which its deepest point can be seen.
};

/// Through a worn attachment, whether or not it has `covers`. Limits do not count.
[[nodiscard]] SkinInView skin_shown_through(const Pairing& pairing, const SurfaceCache& prepared,
                                            std::size_t attachment, const Pose& pose);

/// What a finding of the kind `shows` is about, at its time.
[[nodiscard]] SkinInView skin_of_finding(const Pairing& pairing, const SurfaceCache& prepared,
                                         const Finding& finding);

}  // namespace haft::validate
