#include "bake/mesh/work_mesh.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <glm/matrix.hpp>

#include "bake/mesh/stored_values.h"
#include "bake/mesh/uv_sets.h"

namespace haft::bake {
namespace {

constexpr double kColorSteps = 65535;  // A multiple of 255, so bytes stay exact.

std::vector<std::uint32_t> triangles_by_region(const WorkMesh& piece) {
    std::vector<std::uint32_t> order(piece.mesh.triangles.size());
    std::iota(order.begin(), order.end(), 0U);
    if (!std::ranges::is_sorted(piece.region_of_triangle)) {
        std::ranges::stable_sort(order, {},
                                 [&](std::uint32_t at) { return piece.region_of_triangle[at]; });
    }
    return order;
}

}  // namespace

WorkMesh canonical(WorkMesh piece) {
    const Mesh& from = piece.mesh;
    WorkMesh result{.regions = std::move(piece.regions), .extras = std::move(piece.extras)};
    Mesh& mesh = result.mesh;
    mesh.triangles.reserve(from.triangles.size());
    mesh.positions.reserve(from.positions.size());
    mesh.normals.reserve(from.positions.size());
    mesh.colors.reserve(from.positions.size());
    std::vector<std::uint32_t> copy(from.positions.size());
    std::vector<std::int64_t> copied_for(from.positions.size(), kNone);
    for (const std::uint32_t at : triangles_by_region(piece)) {
        const std::uint32_t region = piece.region_of_triangle[at];
        Triangle triangle = from.triangles[at];
        for (std::uint32_t& vertex : triangle) {
            if (copied_for[vertex] != region) {
                copied_for[vertex] = region;
                copy[vertex] = static_cast<std::uint32_t>(mesh.positions.size());
                const Vec4 color = from.colors.empty() ? Vec4(1) : from.colors[vertex];
                mesh.positions.push_back(as_stored_floats(from.positions[vertex]));
                mesh.normals.push_back(
                    from.normals.empty() ? Vec3(0) : canonical_normal(from.normals[vertex]));
                mesh.colors.push_back(glm::floor(glm::clamp(color, 0.0, 1.0) * kColorSteps + 0.5) /
                                      kColorSteps);
                for (const auto set : kUvSets) {
                    if (!(from.*set).empty()) {
                        (mesh.*set).emplace_back(as_stored_floats(Vec3((from.*set)[vertex], 0)));
                    }
                }
            }
            vertex = copy[vertex];
        }
        mesh.triangles.push_back(triangle);
        result.region_of_triangle.push_back(region);
    }
    return result;
}

WorkMesh framed(WorkMesh piece, const Frame& frame, double size) {
    const Mat4 matrix = scale_matrix(Vec3(size)) * glm::inverse(outer_from_frame(frame));
    if (matrix == Mat4(1)) {
        return piece;
    }
    piece.mesh = transformed(std::move(piece.mesh), matrix);
    return canonical(std::move(piece));
}

void join(WorkMesh& piece, const WorkMesh& more) {
    int first_node = 0;
    for (const Region& region : piece.regions) {
        first_node = std::max(first_node, region.node + 1);
    }
    const auto first_region = static_cast<std::uint32_t>(piece.regions.size());
    for (Region region : more.regions) {
        region.node += first_node;
        piece.regions.push_back(std::move(region));
    }
    for (const std::uint32_t region : more.region_of_triangle) {
        piece.region_of_triangle.push_back(first_region + region);
    }
    append(piece.mesh, more.mesh);
}

std::vector<int> node_of_vertices(const WorkMesh& piece) {
    std::vector<int> nodes(piece.mesh.positions.size());
    for (std::size_t at = 0; at < piece.mesh.triangles.size(); ++at) {
        for (const std::uint32_t vertex : piece.mesh.triangles[at]) {
            nodes[vertex] = piece.regions[piece.region_of_triangle[at]].node;
        }
    }
    return nodes;
}

}  // namespace haft::bake
