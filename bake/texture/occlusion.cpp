#include "bake/texture/occlusion.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "geometry/math/direction.h"
#include "geometry/mesh/weld.h"
#include "geometry/query/triangle_tree.h"

namespace haft::bake {
namespace {

constexpr double kOcclusionStepsToAReach = 3;
constexpr int kMostOcclusionSteps = 96;

// Each as a triangle of no area. The sides of a rod that is shaded round are not edges.
std::vector<Triangle> sharp_outer_edges(const Mesh& mesh) {
    struct Side {
        Vec3 facing;
        Vec3 shading;  ///< At the edge's start.
    };
    const std::vector<std::uint32_t> welded = weld(mesh.positions);
    std::map<Edge, Side> sides;
    std::vector<Triangle> edges;
    for (const Triangle& triangle : mesh.triangles) {
        const Vec3 facing = unit_or_zero(area_normal(mesh.positions, triangle));
        for (std::size_t at = 0; at < 3; ++at) {
            const std::uint32_t from = triangle[at];
            const std::uint32_t to = triangle[(at + 1) % 3];
            const auto other = sides.find({welded[to], welded[from]});
            if (other == sides.end()) {
                sides.emplace(Edge{welded[from], welded[to]}, Side{facing, mesh.normals[from]});
                continue;
            }
            const Side& beyond = other->second;
            const bool outer = glm::dot(glm::cross(facing, beyond.facing),
                                        mesh.positions[to] - mesh.positions[from]) > 0;
            if (outer && (glm::dot(mesh.normals[to], beyond.shading) < std::cos(radians(20)) ||
                          glm::dot(facing, beyond.facing) < std::cos(radians(75)))) {
                edges.push_back({from, to, to});
            }
        }
    }
    return edges;
}

/// Starts from its last answer, since successive points are neighbours.
class NearbySearch {
public:
    NearbySearch(std::span<const Vec3> positions, std::span<const Triangle> triangles) {
        if (!triangles.empty()) {
            tree_.emplace(positions, triangles);
        }
    }

    double distance(const Vec3& point) {
        if (!tree_) {
            return kInfinity;
        }
        last_ = tree_->nearest(point, last_.triangle);
        return std::sqrt(last_.squared_distance);
    }

private:
    std::optional<TriangleTree> tree_;
    TriangleTree::Nearest last_;
};

}  // namespace

OcclusionMap::OcclusionMap(const Mesh& mesh, double reach) {
    NearbySearch surface(mesh.positions, mesh.triangles);
    NearbySearch edges(mesh.positions, sharp_outer_edges(mesh));
    const auto steps_over = [&](double length) {
        return static_cast<int>(std::clamp<double>(
            std::ceil(length / reach * kOcclusionStepsToAReach), 1, kMostOcclusionSteps));
    };
    for (const Triangle& triangle : mesh.triangles) {
        std::array<double, 3> sides{};
        for (std::size_t at = 0; at < 3; ++at) {
            sides[at] = glm::distance(mesh.positions[triangle[(at + 1) % 3]],
                                      mesh.positions[triangle[(at + 2) % 3]]);
        }
        const auto apex = static_cast<int>(std::ranges::min_element(sides) - sides.begin());
        const Grid& grid = grids_.emplace_back(Grid{
            samples_.size(), apex, steps_over(std::ranges::max(sides)), steps_over(sides[apex])});
        for (int row = 0; row <= grid.row_steps; ++row) {
            const double down = static_cast<double>(row) / grid.row_steps;
            for (int column = 0; column <= grid.column_steps; ++column) {
                if (row == 0 && column > 0) {
                    samples_.push_back(samples_.back());
                    continue;
                }
                Vec3 weights;
                weights[apex] = 1 - down;
                weights[(apex + 2) % 3] = down * column / grid.column_steps;
                weights[(apex + 1) % 3] = down - weights[(apex + 2) % 3];
                const Vec3 point = blended_at(mesh.positions, triangle, weights);
                const Vec3 normal = unit_or_zero(blended_at(mesh.normals, triangle, weights));
                // With no wall near, the nearest surface to a lifted point is the point that it was
                // lifted from.
                const double room = surface.distance(point + normal * reach) / reach;
                samples_.emplace_back(std::max(0.0, 1 - room),
                                      std::min(edges.distance(point), reach));
            }
        }
    }
}

Occlusion OcclusionMap::at(std::uint32_t triangle, const Vec3& weights) const {
    const Grid& grid = grids_[triangle];
    const double down = std::clamp(1 - weights[grid.apex], 1e-9, 1.0);
    const double row = down * grid.row_steps;
    const double column =
        std::clamp(weights[(grid.apex + 2) % 3] / down, 0.0, 1.0) * grid.column_steps;
    const int top = std::min(static_cast<int>(row), grid.row_steps - 1);
    const int left = std::min(static_cast<int>(column), grid.column_steps - 1);
    const auto along = [&](int line) {
        const std::size_t at =
            grid.first + static_cast<std::size_t>(line) * (grid.column_steps + 1) + left;
        return glm::mix(samples_[at], samples_[at + 1], column - left);
    };
    const Vec2 blend = glm::mix(along(top), along(top + 1), row - top);
    return {blend.x, blend.y};
}

}  // namespace haft::bake
