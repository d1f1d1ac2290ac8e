#include "bake/refit/take_in.h"

#include <array>

#include "bake/refit/clearance.h"
#include "bake/refit/vectors.h"

namespace haft::bake::refit {
namespace {

constexpr int kSpokes = 24;
constexpr int kLeastSpokes = 20;  // That meet cloth, for it to go all round.
constexpr double kRingSpacingMetres = 0.025;
constexpr double kEaseMetres = 0.002;  // Beyond the clearance.
constexpr double kLayersMetres = 0.05;
// Cloth comes in by up to this fraction of its radius more than the bone's tightest place does.
// A body is seldom slimmer by the same all over, but more than this is the garment's cut.
constexpr double kUnevenness = 0.12;
constexpr double kTakeInStiffness = 3;

/// A ray from a bone, through the skin and then through each layer of cloth.
struct Spoke {
    Vec3 direction{0};
    std::vector<LineHit> layers;  ///< From the inside. Empty where it tells nothing.
    double slack = kInfinity;
};
using Ring = std::array<Spoke, kSpokes>;

Spoke spoke_along(const Cloth& cloth, const TriangleTree& tree, const OuterSkin& skin,
                  const Vec3& centre, const Vec3& direction) {
    const auto exit = skin.first_exit(centre, direction);
    if (!exit) {
        return {};
    }
    const double flesh = glm::distance(exit->position, centre);
    std::vector<LineHit> hits = tree.line_hits(centre, direction, 0, 3 * flesh);
    // Cloth that faces another way, or is further from its own bones, is on another limb.
    std::erase_if(hits, [&](const LineHit& hit) {
        const double radius = cloth.radius[cloth.triangles[hit.point.triangle][0]];
        return cloth.lids[hit.point.triangle] ||
               glm::dot(cloth.outward_at(hit.point), direction) < 0.6 || hit.along > 1.5 * radius;
    });
    if (hits.empty()) {
        return {};
    }
    std::ranges::stable_sort(hits, {}, &LineHit::along);
    const double inner = hits.front().along;
    const double size = cloth.size_at(hits.front().point);
    std::erase_if(hits,
                  [&](const LineHit& hit) { return hit.along > inner + kLayersMetres * size; });
    return {direction, std::move(hits), inner - flesh - (kClearanceMetres + kEaseMetres) * size};
}

std::vector<Ring> rings_round(const Cloth& cloth, const TriangleTree& tree, const OuterSkin& skin,
                              const BoneAxis& axis) {
    const double length = glm::distance(axis.from, axis.to);
    const int count = static_cast<int>(std::min(length / (kRingSpacingMetres * skin.size), 100.0));
    std::vector<Ring> rings;
    for (int at = 0; at < count; ++at) {
        const Mat3 frame = frame_about((axis.to - axis.from) / length);
        const Vec3 centre = glm::mix(axis.from, axis.to, (at + 0.5) / count);
        Ring ring;
        for (int spoke = 0; spoke < kSpokes; ++spoke) {
            const double angle = 2 * kPi * spoke / kSpokes;
            ring[spoke] = spoke_along(cloth, tree, skin, centre,
                                      frame * Vec3(std::cos(angle), std::sin(angle), 0));
        }
        if (std::ranges::count_if(ring, [](const Spoke& spoke) { return !spoke.layers.empty(); }) >=
            kLeastSpokes) {
            rings.push_back(std::move(ring));
        }
    }
    return rings;
}

/// Taken across the bone, so that it does not matter which side the cloth hangs to.
double least_slack(std::span<const Ring> rings) {
    double least = kInfinity;
    for (const Ring& ring : rings) {
        for (int spoke = 0; spoke < kSpokes / 2; ++spoke) {
            least = std::min(least, (ring[spoke].slack + ring[spoke + kSpokes / 2].slack) / 2);
        }
    }
    return std::max(least, 0.0);
}

/// The least near one spoke, so that a fold comes in by as much as the cloth beside it.
double slack_near(std::span<const Ring> rings, int ring, int spoke) {
    double least = kInfinity;
    for (int at = std::max(ring - 1, 0); at <= ring + 1 && at < std::ssize(rings); ++at) {
        for (int turn = -2; turn <= 2; ++turn) {
            least = std::min(least, rings[at][(spoke + turn + kSpokes) % kSpokes].slack);
        }
    }
    return std::max(least, 0.0);
}

}  // namespace

std::vector<Constraint> take_in(const Cloth& cloth, const OuterSkin& skin,
                                std::span<const BoneAxis> axes) {
    const TriangleTree tree(cloth.positions, cloth.triangles);
    std::vector<Constraint> constraints;
    for (const BoneAxis& axis : axes) {
        const std::vector<Ring> rings =
            axis.child == kNone ? std::vector<Ring>{} : rings_round(cloth, tree, skin, axis);
        const double tightest = least_slack(rings);
        for (int ring = 0; ring < std::ssize(rings); ++ring) {
            for (int at = 0; at < kSpokes; ++at) {
                const Spoke& spoke = rings[ring][at];
                for (const LineHit& layer : spoke.layers) {
                    const double most = tightest + kUnevenness * spoke.layers.front().along;
                    constraints.push_back(push_at(cloth, layer.point, -spoke.direction,
                                                  std::min(slack_near(rings, ring, at), most),
                                                  kTakeInStiffness));
                    constraints.back().exact = true;
                }
            }
        }
    }
    return constraints;
}

}  // namespace haft::bake::refit
