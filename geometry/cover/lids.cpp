#include "geometry/cover/lids.h"

#include <algorithm>

#include "geometry/math/direction.h"
#include "geometry/query/triangle_tree.h"

namespace haft {
namespace {

constexpr double kLidReach = 1.8;     // In radii of the limb.
constexpr double kLidFlatness = 0.5;  // The least cosine between its normals and the bone.

}  // namespace

std::vector<bool> lids_across(std::span<const std::array<Vec3, 2>> bones,
                              std::span<const Vec3> positions, std::span<const Triangle> triangles,
                              const std::function<double(const Vec3&)>& distance_to_skin) {
    std::vector<std::vector<std::uint32_t>> triangles_of(positions.size());
    for (std::uint32_t at = 0; at < triangles.size(); ++at) {
        for (const std::uint32_t vertex : triangles[at]) {
            triangles_of[vertex].push_back(at);
        }
    }
    const TriangleTree tree(positions, triangles);
    std::vector<bool> lids(triangles.size());
    for (const auto& [from, to] : bones) {
        // A lid spreads from where a bone pierces it, for as long as it lies across that bone.
        const Vec3 along = unit_or_zero(to - from);
        std::vector<std::uint32_t> waiting;
        const auto spread_to = [&](std::uint32_t triangle) {
            const Vec3 normal = unit_or_zero(area_normal(positions, triangles[triangle]));
            if (!lids[triangle] && std::abs(glm::dot(normal, along)) > kLidFlatness) {
                lids[triangle] = true;
                waiting.push_back(triangle);
            }
        };
        for (const LineHit& hit : tree.line_hits(from, to - from, 0, 1)) {
            const Vec3 centre = glm::mix(from, to, hit.along);
            const double reach = kLidReach * distance_to_skin(centre);
            lids[hit.point.triangle] = true;
            for (waiting = {hit.point.triangle}; !waiting.empty();) {
                const Triangle triangle = triangles[waiting.back()];
                waiting.pop_back();
                for (const std::uint32_t vertex : triangle) {
                    if (glm::distance(positions[vertex], centre) <= reach) {
                        std::ranges::for_each(triangles_of[vertex], spread_to);
                    }
                }
            }
        }
    }
    return lids;
}

}  // namespace haft
