#include "geometry/cover/islands.h"

#include <algorithm>
#include <cmath>

#include "geometry/math/direction.h"

namespace haft {
namespace {

// The shore is sought along spokes, in steps of this many metres on a person. A larger island is
// found while it grows.
constexpr double kShoreStep = 0.004;
constexpr int kShoreSteps = 12;
constexpr int kShoreSpokes = 12;

constexpr double kLeastIslandSlant = 0.3;  // A cosine. Steeper skin may be going in, and not out.

constexpr double kLimbOverShore = 0.15;

// Cloth under a limb is no shore, since the skin there goes on.
bool is_in_the_open(PosedFigure& posed, const Vec3& position, const Vec3& up,
                    std::uint32_t near_face) {
    const TriangleTree& skin = posed.tree(kSkinLayer);
    if (skin.any_hit(position, up, 0, kLimbOverShore * posed.figure().scale)) {
        return false;
    }
    const TreeTriangle& corners = skin.corners(skin.nearest(position, near_face).triangle);
    return glm::dot(position - corners[0], unit_normal_of(corners)) > 0;
}

}  // namespace

bool is_on_island(PosedFigure& posed, std::size_t layer, const SkinPoint& point,
                  std::uint32_t cloth) {
    const TriangleTree& tree = posed.tree(layer);
    const TreeTriangle& corners = tree.corners(cloth);
    const Vec3 normal = unit_normal_of(corners);
    const double height = glm::dot(point.position - corners[0], normal);
    const Vec3 up = height < 0 ? -normal : normal;
    if (!(glm::dot(up, point.normal) >= kLeastIslandSlant)) {
        return false;
    }
    const Vec3 foot = point.position - height * normal;
    const Vec3 across = unit_or_zero(corners[1] - corners[0]);
    const double step = kShoreStep * posed.figure().scale;
    const auto has_shore = [&](const Vec3& way) {
        for (int steps = 1; steps <= kShoreSteps; ++steps) {
            const Vec3 from = foot + way * (steps * step);
            const double reach = (steps + 1) * step;
            const std::vector<LineHit> hits = tree.line_hits(from, up, -reach, reach);
            if (hits.empty()) {
                return false;
            }
            const double top = std::ranges::max(hits, {}, &LineHit::along).along;
            if (is_in_the_open(posed, from + up * top, up, point.face)) {
                return true;
            }
        }
        return false;
    };
    for (int spoke = 0; spoke < kShoreSpokes; ++spoke) {
        const double angle = 2 * kPi * spoke / kShoreSpokes;
        if (!has_shore(across * std::cos(angle) + glm::cross(up, across) * std::sin(angle))) {
            return false;
        }
    }
    return true;
}

}  // namespace haft
