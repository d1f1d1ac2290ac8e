#pragma once

#include <span>
#include <vector>

#include "bake/mesh/work_mesh.h"

namespace haft::bake {

/// A work mesh welded everywhere but between regions and across colour borders and UV seams.
struct SeamMesh {
    Mesh mesh;                          ///< With no normals.
    std::vector<std::uint32_t> region;  ///< Of each vertex.
    std::vector<std::uint32_t> welded;  ///< For each vertex, the first one at its position.
    /// For each of the work mesh's vertices, the next at its position, or 0 after the last.
    std::vector<std::uint32_t> next_source;
    std::vector<std::uint32_t> first_source;  ///< For each vertex, the start of that list.
    std::vector<std::vector<Vec3>> poses;  ///< Of a garment: its vertices as a skeleton bends them.
};

[[nodiscard]] SeamMesh weld_to_seams(const WorkMesh& piece);

/// The work mesh that `triangles` of `seams` make, with fresh normals that keep the hard edges of
/// `source`. Under kept maps they are the source's own, which the maps were made for.
[[nodiscard]] WorkMesh unweld(const SeamMesh& seams, std::span<const Triangle> triangles,
                              const WorkMesh& source);

}  // namespace haft::bake
