#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bake/refit/bone_weights.h"
#include "geometry/query/triangle_tree.h"

namespace haft::bake::refit {

/// Garments on a body, welded so that their seams stay shut.
struct Cloth {
    std::vector<Vec3> positions;
    std::vector<Triangle> triangles;
    std::vector<std::uint32_t> first_triangles{0};  ///< Of each piece, and one more.
    std::vector<BoneWeights> weights;               ///< Over the body's nodes.
    std::vector<Vec3> outward;   ///< A unit vector away from each vertex's bones.
    std::vector<double> radius;  ///< How far it is from them.
    /// By vertex: the size that its lengths go by, from limb_sizes().
    std::vector<double> sizes;
    std::vector<bool> lids;  ///< By triangle, as in find_lids().
    /// The vertices of each part that keeps its shape, once the rest is fitted.
    std::vector<std::vector<std::uint32_t>> rigid_parts;

    [[nodiscard]] Vec3 position_at(const MeshPoint& place) const;
    [[nodiscard]] Vec3 outward_at(const MeshPoint& place) const;
    [[nodiscard]] double size_at(const MeshPoint& place) const;
    /// 1 where a triangle faces straight out, -1 on a lining, and 0 on a rim or a lid.
    [[nodiscard]] double facing(std::uint32_t triangle) const;
};

/// Adds a mesh whose vertices stand at `positions`, and returns the cloth's vertex for each.
/// Vertices that meet in the mesh are welded, and take the place and the weights of the first.
std::vector<std::uint32_t> add_to_cloth(Cloth& cloth, const Mesh& mesh,
                                        std::span<const Vec3> positions,
                                        std::span<const BoneWeights> weights);

/// The vertices of each connected part.
[[nodiscard]] std::vector<std::vector<std::uint32_t>> connected_parts(const Cloth& cloth);

/// For each vertex, whether it is in one of the rigid parts.
[[nodiscard]] std::vector<bool> rigid_vertices(const Cloth& cloth);

/// A third of the area of each vertex's triangles.
[[nodiscard]] std::vector<double> vertex_areas(const Cloth& cloth);

/// Each edge once, in order.
[[nodiscard]] std::vector<Edge> cloth_edges(const Cloth& cloth);

/// A mesh with its vertices at `positions`, and its normals and tangents turned with its surface.
/// Hard edges stay hard, and smooth seams smooth.
[[nodiscard]] Mesh reshaped(Mesh mesh, std::span<const Vec3> positions);

}  // namespace haft::bake::refit
