#include "bake/refit/cloth.h"

#include <algorithm>

#include "bake/mesh/stored_values.h"
#include "bake/refit/vectors.h"
#include "bake/texture/texels.h"
#include "geometry/math/disjoint_sets.h"
#include "geometry/mesh/topology.h"
#include "geometry/mesh/weld.h"

namespace haft::bake::refit {
namespace {

/// Two sides, and a normal that is as long as they are on average.
Mat3 triangle_frame(std::span<const Vec3> positions, const Triangle& triangle) {
    const Vec3 normal = area_normal(positions, triangle);
    return {positions[triangle[1]] - positions[triangle[0]],
            positions[triangle[2]] - positions[triangle[0]],
            unit_or_zero(normal) * std::sqrt(glm::length(normal))};
}

/// The first vertex at each one's position. Bind space has no set unit, so it goes by the mesh's
/// size.
std::vector<std::uint32_t> seam_twins(const Mesh& mesh) {
    std::vector<Vec3> scaled = mesh.positions;
    const double size = std::max(bounds(scaled).longest_side(), 1e-12);
    for (Vec3& position : scaled) {
        position /= size;
    }
    return weld(scaled);
}

}  // namespace

Vec3 Cloth::position_at(const MeshPoint& place) const {
    return blended_at(positions, triangles[place.triangle], place.weights);
}

Vec3 Cloth::outward_at(const MeshPoint& place) const {
    return unit_or_zero(blended_at(outward, triangles[place.triangle], place.weights));
}

double Cloth::size_at(const MeshPoint& place) const {
    return blended_at(sizes, triangles[place.triangle], place.weights);
}

double Cloth::facing(std::uint32_t triangle) const {
    if (lids[triangle]) {
        return 0;
    }
    return glm::dot(unit_or_zero(area_normal(positions, triangles[triangle])),
                    outward_at({triangle, Vec3(1)}));
}

std::vector<std::uint32_t> add_to_cloth(Cloth& cloth, const Mesh& mesh,
                                        std::span<const Vec3> positions,
                                        std::span<const BoneWeights> weights) {
    std::vector<std::uint32_t> vertices = seam_twins(mesh);
    for (std::size_t at = 0; at < vertices.size(); ++at) {
        if (vertices[at] != at) {
            vertices[at] = vertices[vertices[at]];
            continue;
        }
        vertices[at] = static_cast<std::uint32_t>(cloth.positions.size());
        cloth.positions.push_back(positions[at]);
        cloth.weights.push_back(weights[at]);
    }
    for (const auto& [a, b, c] : mesh.triangles) {
        cloth.triangles.push_back({vertices[a], vertices[b], vertices[c]});
    }
    cloth.first_triangles.push_back(static_cast<std::uint32_t>(cloth.triangles.size()));
    return vertices;
}

std::vector<std::vector<std::uint32_t>> connected_parts(const Cloth& cloth) {
    DisjointSets sets(cloth.positions.size());
    for (const auto& [a, b, c] : cloth.triangles) {
        sets.join(a, b);
        sets.join(a, c);
    }
    std::vector<std::vector<std::uint32_t>> parts(cloth.positions.size());
    for (std::uint32_t vertex = 0; vertex < parts.size(); ++vertex) {
        parts[sets.root(vertex)].push_back(vertex);
    }
    std::erase_if(parts, [](const auto& part) { return part.empty(); });
    return parts;
}

std::vector<bool> rigid_vertices(const Cloth& cloth) {
    std::vector<bool> rigid(cloth.positions.size());
    for (const auto& part : cloth.rigid_parts) {
        for (const std::uint32_t vertex : part) {
            rigid[vertex] = true;
        }
    }
    return rigid;
}

std::vector<double> vertex_areas(const Cloth& cloth) {
    std::vector<double> areas(cloth.positions.size());
    for (const Triangle& triangle : cloth.triangles) {
        const double third = glm::length(area_normal(cloth.positions, triangle)) / 6;
        for (const std::uint32_t vertex : triangle) {
            areas[vertex] += third;
        }
    }
    return areas;
}

std::vector<Edge> cloth_edges(const Cloth& cloth) {
    std::vector<Edge> edges;
    for (const Triangle& triangle : cloth.triangles) {
        for (int corner = 0; corner < 3; ++corner) {
            if (const Edge edge{triangle[corner], triangle[(corner + 1) % 3]}; edge[0] != edge[1]) {
                edges.push_back(undirected(edge));
            }
        }
    }
    std::ranges::sort(edges);
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
    return edges;
}

Mesh reshaped(Mesh mesh, std::span<const Vec3> positions) {
    const std::vector<std::uint32_t> twins = seam_twins(mesh);
    std::vector<Mat3> gradients(positions.size(), Mat3(0));
    for (const Triangle& triangle : mesh.triangles) {
        const Mat3 before = triangle_frame(mesh.positions, triangle);
        if (std::isnormal(glm::determinant(before))) {
            const Mat3 gradient = triangle_frame(positions, triangle) * glm::inverse(before);
            for (const std::uint32_t vertex : triangle) {
                gradients[twins[vertex]] += gradient * glm::dot(before[2], before[2]);
            }
        }
    }
    for (std::size_t at = 0; at < positions.size(); ++at) {
        mesh.positions[at] = as_stored_floats(positions[at]);
        const Mat3& gradient = gradients[twins[at]];
        if (mesh.normals.empty() || !std::isnormal(glm::determinant(gradient))) {
            continue;
        }
        const Vec3 normal = canonical_normal(mesh.normals[at] * glm::inverse(gradient));
        mesh.normals[at] = normal;
        if (!mesh.tangents.empty()) {
            const Vec3 along = gradient * Vec3(mesh.tangents[at]);
            mesh.tangents[at] = Vec4(canonical_normal(along - normal * glm::dot(along, normal)),
                                     mesh.tangents[at].w);
        }
    }
    return mesh;
}

}  // namespace haft::bake::refit
