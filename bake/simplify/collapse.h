#pragma once

#include <span>
#include <vector>

#include "geometry/mesh/mesh.h"

namespace haft::bake {

struct Collapsed {
    std::vector<Triangle> triangles;  ///< Over the same vertices.
    double error = 0;                 ///< An estimate in metres, and often too low.
};

/// Collapses edges until `max_triangles` are left or the estimated error would pass `max_error`
/// metres. Vertices that share a position form a seam, which is kept. `pinned` has 1 for each
/// vertex that should stay; meshoptimizer before 1.0 ignores that, and the mesh's colours and UVs.
/// `poses` has the vertices as a skeleton bends them, and the error there counts as the UVs' does.
[[nodiscard]] Collapsed collapse_edges(const Mesh& mesh, const std::vector<std::uint8_t>& pinned,
                                       std::size_t max_triangles, double max_error,
                                       std::span<const std::vector<Vec3>> poses = {});

/// Whether this build's meshoptimizer heeds pins, colours and UVs.
[[nodiscard]] bool collapse_heeds_attributes();

}  // namespace haft::bake
