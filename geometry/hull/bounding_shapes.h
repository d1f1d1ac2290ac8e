#pragma once

#include <span>

#include "geometry/mesh/mesh.h"

namespace haft {

/// All that is within `radius` of a segment, which may have no length.
struct Capsule {
    Vec3 from{0};
    Vec3 to{0};
    double radius = 0;
};

// Each shape contains every point, of which there must be one, with room for rounding to floats.

[[nodiscard]] Capsule bounding_capsule(std::span<const Vec3> points);

/// A closed convex mesh with at most `max_vertices`, which must be at least 8. It has a volume even
/// where the points are flat.
[[nodiscard]] Mesh bounding_hull(std::span<const Vec3> points, std::size_t max_vertices);

}  // namespace haft
