#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bake/refit/bone_weights.h"

namespace haft::bake::refit {

/// Garments on a body, welded so that their seams stay shut.
struct Cloth {
    std::vector<Vec3> positions;
    std::vector<Triangle> triangles;
    std::vector<BoneWeights> weights;  ///< Over the body's nodes.
};

/// Adds a mesh whose vertices stand at `positions`, and returns the cloth's vertex for each.
/// Vertices that meet in the mesh are welded, and take the place and the weights of the first.
std::vector<std::uint32_t> add_to_cloth(Cloth& cloth, const Mesh& mesh,
                                        std::span<const Vec3> positions,
                                        std::span<const BoneWeights> weights);

/// Each edge once, in order.
[[nodiscard]] std::vector<Edge> cloth_edges(const Cloth& cloth);

/// A mesh with its vertices at `positions`, and its normals and tangents turned with its surface.
/// Hard edges stay hard, and smooth seams smooth.
[[nodiscard]] Mesh reshaped(Mesh mesh, std::span<const Vec3> positions);

}  // namespace haft::bake::refit
