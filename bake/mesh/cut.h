#pragma once

#include <span>
#include <vector>

#include "geometry/mesh/mesh.h"

namespace haft::bake {

struct CuttingPlane {
    double x = 0;
    std::vector<bool> shells;  ///< Whether it cuts each.
};

/// Splits triangles where they cross the planes, which are in order of x, leaving no crack. New
/// triangles go at the end, and the result has the triangle that each was cut from. The mesh must
/// have normals and colours.
[[nodiscard]] std::vector<std::uint32_t> cut_at_planes(Mesh& mesh,
                                                       std::span<const int> shell_of_triangle,
                                                       std::span<const CuttingPlane> planes);

}  // namespace haft::bake
