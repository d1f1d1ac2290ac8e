#include "geometry/cover/lids.h"

#include <cmath>

#include "geometry/math/direction.h"
#include "geometry/query/triangle_tree.h"

namespace haft {
namespace {

constexpr double kLidReach = 1.8;     // In radii of the limb.
constexpr double kLidFlatness = 0.5;  // The least cosine between its normals and the bone.
constexpr double kSamePlane = 0.9;    // The same, between the normals of a flat lid.
constexpr double kLidWarp = 0.5;      // How far that may leave its plane, in radii.

}  // namespace

std::vector<bool> lids_across(std::span<const std::array<Vec3, 2>> bones,
                              std::span<const Vec3> positions, std::span<const Triangle> triangles,
                              const std::function<double(const Vec3&)>& distance_to_skin,
                              double flat_radii) {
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
        const auto normal_of = [&](std::uint32_t triangle) {
            return unit_or_zero(area_normal(positions, triangles[triangle]));
        };
        for (const LineHit& hit : tree.line_hits(from, to - from, 0, 1)) {
            const Vec3 centre = glm::mix(from, to, hit.along);
            const Vec3 plane = normal_of(hit.point.triangle);
            const double radius = distance_to_skin(centre);
            const auto spreads = [&](std::uint32_t vertex, std::uint32_t triangle) {
                const Vec3 offset = positions[vertex] - centre;
                const Vec3 normal = normal_of(triangle);
                return std::abs(glm::dot(normal, along)) > kLidFlatness &&
                       (glm::length(offset) <= kLidReach * radius ||
                        (glm::length(offset) <= flat_radii * radius &&
                         std::abs(glm::dot(offset, plane)) <= kLidWarp * radius &&
                         std::abs(glm::dot(normal, plane)) > kSamePlane));
            };
            lids[hit.point.triangle] = true;
            for (std::vector waiting{hit.point.triangle}; !waiting.empty();) {
                const Triangle triangle = triangles[waiting.back()];
                waiting.pop_back();
                for (const std::uint32_t vertex : triangle) {
                    for (const std::uint32_t next : triangles_of[vertex]) {
                        if (!lids[next] && spreads(vertex, next)) {
                            lids[next] = true;
                            waiting.push_back(next);
                        }
                    }
                }
            }
        }
    }
    return lids;
}

}  // namespace haft
