#pragma once

#include <span>
#include <vector>

#include "geometry/mesh/mesh.h"

namespace haft {

struct ConvexHull {
    std::vector<Triangle> triangles;  ///< Over the given points.
    std::vector<Vec4> planes;  ///< By triangle: its outward unit normal, and its offset along that.
};

/// The points must not lie in one plane.
[[nodiscard]] ConvexHull convex_hull(std::span<const Vec3> points);

}  // namespace haft
