#include "validate/penetration/through/piercing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "validate/penetration/through/enclosure.h"

namespace haft::validate {
namespace {

// Gear lies in straps and layers of cloth as a matter of course. Something thinner than the
// thickest of those is a limb only if it is also narrow, in proportion to its thickness.
constexpr float kThickestLayer = 0.015F;
constexpr float kThinnestLimb = 0.005F;
constexpr float kWidestThinLimb = 2.5F;
// The length of the skin's mean normal along a curve. Normals cancel round a limb, and round a
// patch of its skin they mostly agree.
constexpr float kGirdlingFacing = 0.3F;
constexpr float kPatchFacing = 0.5F;
// Cosines between the skin's normals where a piece goes in and comes out. In a round limb, the
// first lets a spike be 0.6 of the radius off the axis, and the second half of it.
constexpr float kOppositeSides = -0.3F;
constexpr float kPlainlyOppositeSides = -0.5F;
// Normals this near their mean are less than a right angle apart.
constexpr float kOneSidedCosine = 0.71F;

/// The curve of one patch of contact.
struct Curve {
    Float3 centre{0};
    float least_radius = 1e30F;
    float most_radius = 0;
    Float3 axis{0};              ///< The unit normal of the plane that it lies closest to, or zero.
    Float3 facing{0};            ///< The mean of the skin's unit normals.
    glm::mat3 piece_normals{0};  ///< The mean of their outer products.
    int piece_shell = 0;
    std::vector<std::array<Float3, 2>> lines;

    [[nodiscard]] float reach_along(const Float3& direction) const {
        float reach = -1e30F;
        for (const auto& [from, to] : lines) {
            reach = std::max({reach, glm::dot(from, direction), glm::dot(to, direction)});
        }
        return reach;
    }
};

Curve curve_of(const FacePairs& pairs, std::span<const int> patch) {
    Curve curve;
    curve.piece_shell =
        pairs.interval().sides[kItemSide]->tree->block_of(pairs[patch[0]].ids[kItemSide]).shell;
    float total = 0;
    for (const int pair : patch) {
        const auto [from, to] = curve.lines.emplace_back(pairs.line_of(pair));
        const float length = glm::distance(from, to) + 1e-9F;
        const Float3 normal = pairs[pair].faces[kItemSide].normal(0);
        total += length;
        curve.centre += length * (from + to) / 2.0F;
        curve.facing += length * pairs[pair].faces[kOtherSide].normal(0);
        curve.piece_normals += length * glm::outerProduct(normal, normal);
    }
    curve.centre /= total;
    curve.facing /= total;
    curve.piece_normals /= total;
    for (const auto& [from, to] : curve.lines) {
        const Float3 start = from - curve.centre;
        const Float3 step = to - from;
        const float nearest = -glm::dot(start, step) / std::max(glm::dot(step, step), 1e-20F);
        curve.least_radius = std::min(curve.least_radius,
                                      glm::length(start + std::clamp(nearest, 0.0F, 1.0F) * step));
        curve.most_radius =
            std::max({curve.most_radius, glm::length(start), glm::length(start + step)});
        const Float3 area = glm::cross(start, step);
        curve.axis += glm::dot(area, curve.axis) < 0 ? -area : area;
    }
    curve.axis /= std::max(glm::length(curve.axis), 1e-20F);
    return curve;
}

class LimbTest {
public:
    LimbTest(const Kernels& kernels, TimeInterval& instant, int shell)
        : kernels_(kernels), instant_(instant), shell_(shell) {}

    // A plate across a limb. The rim of a bracer also goes round the arm, but leaves its middle
    // free, and a bracer that is modelled as one closed block goes on along the arm.
    [[nodiscard]] bool severs(const Curve& curve) const {
        const float radius = curve.least_radius;
        const auto goes_on = [&](float sign) {
            return is_inside(kItemSide, curve.piece_shell,
                             curve.centre + sign * radius * curve.axis);
        };
        const bool is_limb =
            2 * radius >= kThickestLayer ||
            (2 * radius >= kThinnestLimb && curve.most_radius < kWidestThinLimb * radius);
        return glm::length(curve.facing) < kGirdlingFacing && is_limb &&
               is_inside(kOtherSide, shell_, curve.centre) &&
               distance_to_piece(curve, curve.centre) < radius / 4 && !goes_on(1) && !goes_on(-1);
    }

    // A spike. Its faces run along the line between the two curves, which tells it from a helmet
    // that an ear sticks out of at each side.
    [[nodiscard]] bool skewers(const Curve& in, const Curve& out) {
        const float length = glm::distance(in.centre, out.centre);
        const float in_facing = glm::length(in.facing);
        const float out_facing = glm::length(out.facing);
        if (length < kThinnestLimb || std::min(in_facing, out_facing) < kPatchFacing) {
            return false;
        }
        const Float3 along = (out.centre - in.centre) / length;
        const float cosine = glm::dot(in.facing, out.facing) / (in_facing * out_facing);
        const auto runs_along = [&along](const Curve& curve) {
            return glm::dot(along, curve.piece_normals * along) < 0.25F;
        };
        if (cosine > kOppositeSides || !runs_along(in) || !runs_along(out) ||
            glm::dot(in.facing, along) * glm::dot(out.facing, along) > -0.05F) {
            return false;
        }
        // The piece must follow the line, and not curve round under the skin as the rim of a plate
        // does. An open spike has no inside, and its surface is a radius away from its axis.
        const Float3 middle = (in.centre + out.centre) / 2.0F;
        const float depth = distance_to(kOtherSide, shell_, middle);
        const bool is_open = !is_solid(shell_of(kItemSide, in.piece_shell).solidity);
        const float reach = depth / 4 + (is_open ? std::max(in.least_radius, out.least_radius) : 0);
        const Float3 across = glm::normalize(out.facing / out_facing - in.facing / in_facing);
        // A pauldron that is sunk in a shoulder leaves a curve that wraps round to the other's
        // side.
        if (in.reach_along(across) > -out.reach_along(-across)) {
            return false;
        }
        const float thickness = length * std::abs(glm::dot(along, across));
        if ((2 * depth < kThickestLayer && !is_thin_limb(middle, across, thickness)) ||
            std::min(distance_to_piece(in, middle), distance_to_piece(out, middle)) > reach) {
            return false;
        }
        if (is_inside(kOtherSide, shell_, middle)) {
            // A plate that sinks part of the way also leaves a curve at each side.
            const bool is_plate = in.least_radius < in.most_radius / 4;
            return !is_plate || cosine < kPlainlyOppositeSides;
        }
        return cosine < kPlainlyOppositeSides && is_in_hollow(middle);
    }

private:
    [[nodiscard]] const TreeShell& shell_of(int side, int shell) const {
        return instant_.sides[side]->tree->shells[shell];
    }

    [[nodiscard]] bool is_inside(int side, int shell, const Float3& point) const {
        return is_solid(shell_of(side, shell).solidity) &&
               kernels_.inside(*instant_.sides[side], shell_of(side, shell).root, point);
    }

    [[nodiscard]] float distance_to(int side, int shell, const Float3& point) const {
        return kernels_.nearest(*instant_.sides[side], shell_of(side, shell).root, point, nullptr)
            .distance;
    }

    [[nodiscard]] float distance_to_piece(const Curve& curve, const Float3& point) const {
        return is_inside(kItemSide, curve.piece_shell, point)
                   ? 0
                   : distance_to(kItemSide, curve.piece_shell, point);
    }

    // Whether the solid soon ends at both sides of a point, in some direction along its skin.
    [[nodiscard]] bool is_thin_limb(const Float3& point, const Float3& across,
                                    float thickness) const {
        if (thickness < kThinnestLimb || thickness > kThickestLayer + kThinnestLimb ||
            !is_inside(kOtherSide, shell_, point)) {
            return false;
        }
        const Float3 x = glm::normalize(
            glm::cross(across, std::abs(across.x) < 0.9F ? Float3(1, 0, 0) : Float3(0, 1, 0)));
        const Float3 y = glm::cross(across, x);
        return std::ranges::any_of(std::array{x, y, x + y, x - y}, [&](const Float3& direction) {
            const Float3 aside = kWidestThinLimb * thickness / 2 * glm::normalize(direction);
            return !is_inside(kOtherSide, shell_, point + aside) &&
                   !is_inside(kOtherSide, shell_, point - aside);
        });
    }

    // A sleeve with no arm in it is a limb too.
    [[nodiscard]] bool is_in_hollow(const Float3& point) {
        if (!shell_of(kOtherSide, shell_).is_wall) {
            return false;
        }
        if (!wall_) {
            wall_.emplace(kernels_, *instant_.sides[kOtherSide], std::array{shell_}, nullptr);
        }
        return wall_->surrounds(point);
    }

    const Kernels& kernels_;
    TimeInterval& instant_;
    int shell_;
    std::optional<Wall> wall_;
};

}  // namespace

bool may_pierce(const FacePairs& pairs, std::span<const int> crossing) {
    std::vector<Float3> normals;
    Float3 least(1);
    Float3 most(-1);
    for (const int pair : crossing) {
        for (int end = 0; end < 2; ++end) {
            if (const Float3 normal = pairs[pair].faces[kOtherSide].normal(end);
                normal != Float3(0)) {
                normals.push_back(normal);
                least = glm::min(least, normal);
                most = glm::max(most, normal);
            }
        }
    }
    const Float3 middle = least + most;
    const float bound = kOneSidedCosine * glm::length(middle);
    return std::ranges::any_of(
        normals, [&](const Float3& normal) { return glm::dot(normal, middle) <= bound; });
}

std::vector<Piercing> find_piercings(const Kernels& kernels, const FacePairs& pairs,
                                     std::span<const std::vector<int>> patches, int shell) {
    LimbTest limb(kernels, pairs.interval(), shell);
    std::vector<Curve> curves;
    std::vector<Piercing> piercings;
    for (std::size_t out = 0; out < patches.size(); ++out) {
        curves.push_back(curve_of(pairs, patches[out]));
        if (limb.severs(curves[out])) {
            piercings.push_back({out, out});
        }
        for (std::size_t in = 0; in < out; ++in) {
            if (limb.skewers(curves[in], curves[out])) {
                piercings.push_back({in, out});
            }
        }
    }
    return piercings;
}

}  // namespace haft::validate
