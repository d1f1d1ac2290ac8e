#include "bake/refit/lids.h"

#include "bake/refit/vectors.h"

namespace haft::bake::refit {
namespace {

constexpr double kLidReach = 1.8;     // In radii of the limb.
constexpr double kLidFlatness = 0.5;  // The least cosine between its normals and the bone.

}  // namespace

std::vector<bool> find_lids(const Cloth& cloth, const OuterSkin& skin,
                            std::span<const BoneAxis> axes) {
    std::vector<std::vector<std::uint32_t>> triangles_of(cloth.positions.size());
    for (std::uint32_t at = 0; at < cloth.triangles.size(); ++at) {
        for (const std::uint32_t vertex : cloth.triangles[at]) {
            triangles_of[vertex].push_back(at);
        }
    }
    const TriangleTree tree(cloth.positions, cloth.triangles);
    std::vector<bool> lids(cloth.triangles.size());
    for (const BoneAxis& axis : axes) {
        if (axis.child == kNone) {
            continue;
        }
        // A lid spreads from where a bone pierces it, for as long as it lies across that bone.
        const Vec3 along = unit_or_zero(axis.to - axis.from);
        for (const LineHit& hit : tree.line_hits(axis.from, axis.to - axis.from, 0, 1)) {
            const Vec3 centre = cloth.position_at(hit.point);
            const double reach = kLidReach * glm::distance(centre, skin.nearest(centre).position);
            std::vector<std::uint32_t> waiting{hit.point.triangle};
            lids[hit.point.triangle] = true;
            while (!waiting.empty()) {
                const Triangle triangle = cloth.triangles[waiting.back()];
                waiting.pop_back();
                for (const std::uint32_t vertex : triangle) {
                    if (glm::distance(cloth.positions[vertex], centre) > reach) {
                        continue;
                    }
                    for (const std::uint32_t next : triangles_of[vertex]) {
                        const Vec3 normal =
                            unit_or_zero(area_normal(cloth.positions, cloth.triangles[next]));
                        if (!lids[next] && std::abs(glm::dot(normal, along)) > kLidFlatness) {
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

}  // namespace haft::bake::refit
