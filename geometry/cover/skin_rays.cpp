#include "geometry/cover/skin_rays.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "geometry/math/direction.h"

namespace haft {
namespace {

constexpr double kOffTheSkin = 2e-6;  // So that a line does not meet the face that it starts from.
constexpr double kSightLength = 8;
constexpr double kCreaseWidth = 0.03;
constexpr int kSightBands = 8;
constexpr double kDeepestCloth = 0.25;

// Cosines. Skin is not seen from under 12 degrees. Cloth that is steeper than the other two to a
// line is the wall of a rim, or a disc across a limb.
constexpr double kLeastSightSlant = 0.2;
constexpr double kLeastNormalSlant = 0.5;
constexpr double kLeastCoreSlant = 0.7;

// Cloth belongs under a point that is no further from it than this many times the nearest skin,
// plus the slack.
constexpr double kOwnClothRatio = 1.5;
constexpr double kOwnClothSlack = 0.005;

// A Fibonacci spiral.
const std::array<Vec3, SkinRays::kSightLines>& sight_lines() {
    static const auto all = [] {
        std::array<Vec3, SkinRays::kSightLines> made;
        for (std::size_t at = 0; at < made.size(); ++at) {
            const auto index = static_cast<double>(at);
            const double height = 1 - (2 * index + 1) / static_cast<double>(made.size());
            const double angle = index * kPi * (3 - std::sqrt(5.0));
            const double across = std::sqrt(1 - height * height);
            made[at] = {across * std::cos(angle), height, across * std::sin(angle)};
        }
        // Back and forth in bands, so that what blocks one line is likely to block the next.
        std::ranges::sort(made, {}, [](const Vec3& line) {
            const auto band = static_cast<int>(std::acos(line.y) * kSightBands / kPi);
            return std::pair(band, std::atan2(line.z, line.x) * (band % 2 == 0 ? 1 : -1));
        });
        return made;
    }();
    return all;
}

// How far along a line the nearest triangle is that faces it by at least `slant`.
std::optional<double> nearest_facing(PosedFigure& posed, std::size_t layer, const Vec3& from,
                                     const Vec3& direction, double length, double slant) {
    std::optional<double> nearest;
    for (const auto& [hit, along] : posed.tree(layer).line_hits(from, direction, 0, length)) {
        const Vec3 normal = unit_normal_of(posed.corners(layer, hit.triangle));
        if (std::abs(glm::dot(normal, direction)) >= slant) {
            nearest = std::min(nearest.value_or(kInfinity), along);
        }
    }
    return nearest;
}

}  // namespace

std::optional<Vec3> peak_over(const TreeTriangle& face, const TreeTriangle& cloth) {
    const Vec3 normal = glm::cross(face[1] - face[0], face[2] - face[0]);
    const auto height = [&](const Vec3& point) { return glm::dot(point - face[0], normal); };
    const Vec3 heights(height(cloth[0]), height(cloth[1]), height(cloth[2]));
    if (!(std::min(std::min(heights.x, heights.y), heights.z) < 0 &&
          std::max(std::max(heights.x, heights.y), heights.z) >= 0)) {
        return std::nullopt;
    }
    const Vec3 across = glm::cross(cloth[1] - cloth[0], cloth[2] - cloth[0]);
    const Vec3 sides = across * Mat3(face[0] - cloth[0], face[1] - cloth[0], face[2] - cloth[0]);
    if (std::min(std::min(sides.x, sides.y), sides.z) > 0 ||
        std::max(std::max(sides.x, sides.y), sides.z) < 0) {
        return std::nullopt;
    }
    // Sutherland and Hodgman's clipping, to the prism over the face.
    std::array<Vec3, 12> polygon{cloth[0], cloth[1], cloth[2]};
    std::size_t count = 3;
    for (std::size_t edge = 0; edge < 3; ++edge) {
        const Vec3 inward = glm::cross(normal, face[(edge + 1) % 3] - face[edge]);
        const std::array<Vec3, 12> before = polygon;
        const std::size_t corners = std::exchange(count, 0);
        for (std::size_t at = 0; at < corners; ++at) {
            const Vec3& next = before[(at + 1) % corners];
            const double from = glm::dot(before[at] - face[edge], inward);
            const double to = glm::dot(next - face[edge], inward);
            if (from >= 0) {
                polygon[count++] = before[at];
            }
            if ((from >= 0) != (to >= 0)) {
                polygon[count++] = glm::mix(before[at], next, from / (from - to));
            }
        }
    }
    if (count == 0) {
        return std::nullopt;
    }
    const auto [lowest, highest] = std::ranges::minmax(std::span(polygon).first(count), {}, height);
    if (!(height(lowest) < 0 && height(highest) >= 0)) {
        return std::nullopt;
    }
    return lowest - normal * (height(lowest) / glm::dot(normal, normal));
}

bool SkinRays::is_crossed(std::size_t layer, const TreeTriangle& face) {
    const TriangleTree& cloth = posed_.tree(layer);
    cloth.find_in_box(bounds(face), found_);
    return std::ranges::any_of(found_, [&](std::uint32_t triangle) {
        return peak_over(face, cloth.corners(triangle)).has_value();
    });
}

bool SkinRays::is_under(std::size_t layer, const SkinPoint& point, double reach) {
    return posed_.may_meet(layer, point.position, point.normal, reach) &&
           posed_.tree(layer).any_hit(point.position, point.normal, 0, reach).has_value();
}

bool SkinRays::is_over(std::size_t layer, const SkinPoint& point) {
    const double scale = posed_.figure().scale;
    const std::optional<double> along = nearest_facing(posed_, layer, point.position, -point.normal,
                                                       kDeepestCloth * scale, kLeastNormalSlant);
    if (!along || !stays_inside(point, -point.normal, *along)) {
        return false;
    }
    const double rival = (*along - kOwnClothSlack * scale) / kOwnClothRatio;
    return rival <= 0 ||
           posed_.tree(kSkinLayer)
                   .nearest(point.position - *along * point.normal, point.face, rival * rival)
                   .squared_distance > rival * rival;
}

std::optional<double> SkinRays::way_to_core(std::size_t layer, const SkinPoint& point) {
    const Vec3 way = posed_.core_near(point.face, point.position) - point.position;
    const Vec3 direction = unit_or_zero(way);
    if (direction == Vec3(0)) {
        return std::nullopt;
    }
    return nearest_facing(posed_, layer, point.position, direction, glm::length(way),
                          kLeastCoreSlant);
}

bool SkinRays::stays_inside(const SkinPoint& point, const Vec3& direction, double length) {
    const std::vector<SkinFace>& faces = posed_.figure().faces;
    if (faces[point.face].sheet || glm::dot(direction, point.normal) >= 0) {
        return false;
    }
    if (length <= kOffTheSkin) {
        return true;
    }
    std::vector<LineHit> hits =
        posed_.tree(kSkinLayer).line_hits(point.position, direction, kOffTheSkin, length);
    std::ranges::sort(hits, {}, &LineHit::along);
    int winding = 1;
    int last_step = 0;
    double last_along = 0;
    for (const auto& [hit, along] : hits) {
        if (faces[hit.triangle].sheet) {
            continue;
        }
        const Vec3 normal = unit_normal_of(posed_.corners(kSkinLayer, hit.triangle));
        const int step = glm::dot(normal, direction) > 0 ? -1 : 1;
        // A line through an edge meets both of its faces.
        winding += step == last_step && along - last_along < 1e-9 ? 0 : step;
        if (winding == 0) {
            return false;
        }
        last_step = step;
        last_along = along;
    }
    return true;
}

bool SkinRays::is_blocked(const Vec3& from, std::size_t line, std::span<const std::size_t> layers) {
    const Vec3& direction = sight_lines()[line];
    for (const Blocker& known : {blockers_[line], latest_}) {
        if (std::ranges::count(layers, known.layer) != 0) {
            const std::optional<LineHit> hit =
                line_through_triangle(posed_.corners(known.layer, known.triangle), from, direction);
            if (hit && hit->along >= kOffTheSkin) {
                return true;
            }
        }
    }
    const auto blocks = [&](std::size_t layer, double length) {
        if (!posed_.may_meet(layer, from, direction, length)) {
            return false;
        }
        const TriangleTree& tree = posed_.tree(layer);
        const std::optional<std::uint32_t> hit = tree.any_hit(from, direction, kOffTheSkin, length);
        if (hit) {
            latest_ = blockers_[line] = {layer, tree.given_number(*hit)};
        }
        return hit.has_value();
    };
    const std::size_t likely = blockers_[line].layer;
    const double scale = posed_.figure().scale;
    if (std::ranges::count(layers, likely) != 0 && blocks(likely, kSightLength * scale)) {
        return true;
    }
    // A short line costs far less to rule out.
    return std::ranges::any_of(std::array{kCreaseWidth, kSightLength}, [&](double length) {
        return std::ranges::any_of(layers, [&](std::size_t layer) {
            return layer != likely && blocks(layer, length * scale);
        });
    });
}

std::vector<Vec3> SkinRays::open_lines(const SkinPoint& point, std::span<const std::size_t> layers,
                                       std::size_t most) {
    std::vector<Vec3> open;
    const std::size_t first = first_line_;
    for (std::size_t step = 0; step < kSightLines && open.size() < most; ++step) {
        const std::size_t line = (first + step) % kSightLines;
        if (glm::dot(sight_lines()[line], point.normal) >= kLeastSightSlant &&
            !is_blocked(point.position, line, layers)) {
            first_line_ = open.empty() ? line : first_line_;
            open.push_back(sight_lines()[line]);
        }
    }
    return open;
}

}  // namespace haft
