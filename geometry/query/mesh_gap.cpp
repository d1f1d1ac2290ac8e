#include "geometry/query/mesh_gap.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "geometry/query/point_tree.h"

namespace haft {
namespace {

// A triangle that could be nearer by no more than this is not measured again.
constexpr double kGapRounding = 1e-7;

Vec3 point_at_weights(const TreeTriangle& corners, const Vec3& weights) {
    return corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z;
}

Vec3 weights_on_edge(int edge, double fraction) {
    Vec3 weights(0);
    weights[edge] = 1 - fraction;
    weights[(edge + 1) % 3] = fraction;
    return weights;
}

// Of the point in a triangle's plane that lies under `point`. Not numbers where it has no area.
Vec3 weights_under(const TreeTriangle& corners, const Vec3& point) {
    const auto& [a, b, c] = corners;
    const Vec3 normal = glm::cross(b - a, c - a);
    return Vec3(glm::dot(glm::cross(b - point, c - point), normal),
                glm::dot(glm::cross(c - point, a - point), normal),
                glm::dot(glm::cross(a - point, b - point), normal)) /
           glm::dot(normal, normal);
}

// Calls `offer` with the weights of pairs of points, among which is the nearest pair: two edges, a
// corner over a face, or an edge through a face.
template <typename Offer>
void offer_near_points(const TreeTriangle& one, const TreeTriangle& other, const Offer& offer) {
    const Vec3 normal = glm::cross(other[1] - other[0], other[2] - other[0]);
    for (int edge = 0; edge < 3; ++edge) {
        const Vec3& from = one[edge];
        const Vec3& to = one[(edge + 1) % 3];
        const double start = glm::dot(from - other[0], normal);
        const double end = glm::dot(to - other[0], normal);
        for (const double fraction : {0.0, start * end < 0 ? start / (start - end) : 1.0}) {
            const Vec3 weights = weights_under(other, glm::mix(from, to, fraction));
            if (glm::all(glm::greaterThanEqual(weights, Vec3(0)))) {
                offer(weights_on_edge(edge, fraction), weights);
            }
        }
        for (int far = 0; far < 3; ++far) {
            const Vec3& first = other[far];
            const Vec3& last = other[(far + 1) % 3];
            const Vec3 square = glm::cross(glm::cross(to - from, last - first), last - first);
            const double slope = glm::dot(to - from, square);
            const double guess =
                slope == 0 ? 0 : std::clamp(glm::dot(first - from, square) / slope, 0.0, 1.0);
            const double there = nearest_fraction(first, last, glm::mix(from, to, guess));
            offer(weights_on_edge(edge, nearest_fraction(from, to, glm::mix(first, last, there))),
                  weights_on_edge(far, there));
        }
    }
}

// By the winding number, from solid angles as Van Oosterom and Strackee give them.
bool winds_around(std::span<const Vec3> positions, std::span<const Triangle> triangles,
                  const Vec3& point) {
    double angle = 0;
    for (const Triangle& triangle : triangles) {
        const Vec3 a = glm::normalize(positions[triangle[0]] - point);
        const Vec3 b = glm::normalize(positions[triangle[1]] - point);
        const Vec3 c = glm::normalize(positions[triangle[2]] - point);
        angle += 2 * std::atan2(glm::dot(a, glm::cross(b, c)),
                                1 + glm::dot(a, b) + glm::dot(b, c) + glm::dot(c, a));
    }
    return std::abs(angle) > 3 * kPi;
}

}  // namespace

MeshGap::MeshGap(const Mesh& still, std::vector<Triangle> moving)
    : still_(still),
      tree_(still.positions, still.triangles),
      box_(bounds(still.positions)),
      moving_(std::move(moving)),
      known_(moving_.size()) {
    for (std::uint32_t index = 0; index < tree_.size(); ++index) {
        balls_.push_back(ball_of(tree_.corners(index)));
    }
}

MeshGap::Ball MeshGap::ball_of(const TreeTriangle& corners) {
    Ball ball{(corners[0] + corners[1] + corners[2]) / 3.0};
    for (const Vec3& corner : corners) {
        ball.radius = std::max(ball.radius, glm::distance(corner, ball.centre));
    }
    return ball;
}

void MeshGap::measure(std::uint32_t index, const TreeTriangle& corners, Nearest& best) {
    const Ball ball = ball_of(corners);
    Clearance& known = known_[index] = {
        corners,
        glm::distance(ball.centre, glm::clamp(ball.centre, box_.min, box_.max)) - ball.radius};
    if (!(known.at_least < best.distance)) {
        return;
    }
    const double of_centre = std::sqrt(tree_.nearest(ball.centre).squared_distance);
    known.at_least = of_centre - ball.radius;
    if (known.at_least >= best.distance) {
        return;
    }
    known.at_least = std::min(of_centre + kGapRounding, best.distance);
    for (std::uint32_t other = 0; other < balls_.size(); ++other) {
        const Vec3 apart = balls_[other].centre - ball.centre;
        const double reach = known.at_least + ball.radius + balls_[other].radius;
        if (glm::dot(apart, apart) > reach * reach) {
            continue;
        }
        const TreeTriangle& fixed = tree_.corners(other);
        if (std::sqrt(squared_distance_to(fixed, ball.centre)) - ball.radius > known.at_least) {
            continue;
        }
        const auto offer = [&](const Vec3& on_moving, const Vec3& on_fixed) {
            const Vec3 point = point_at_weights(fixed, on_fixed);
            const double distance = glm::distance(point, point_at_weights(corners, on_moving));
            known.at_least = std::min(known.at_least, distance);
            if (distance < best.distance) {
                best = {distance, point, {index, on_moving}};
            }
        };
        offer_near_points(corners, fixed, offer);
        offer_near_points(fixed, corners,
                          [&](const Vec3& first, const Vec3& second) { offer(second, first); });
    }
}

MeshGap::Nearest MeshGap::nearest(std::span<const Vec3> moving_positions, double near_enough) {
    const auto corners_of = [&](std::uint32_t index) {
        const auto [a, b, c] = moving_[index];
        return TreeTriangle{moving_positions[a], moving_positions[b], moving_positions[c]};
    };
    // A good first guess spares most triangles an exact measure.
    const auto to_box = [&](std::uint32_t index) {
        const Vec3& point = moving_positions[moving_[index][0]];
        const Vec3 apart = point - glm::clamp(point, box_.min, box_.max);
        return glm::dot(apart, apart);
    };
    std::uint32_t guess = last_;
    for (std::uint32_t index = 0; index < moving_.size(); index += 4) {
        guess = to_box(index) < to_box(guess) ? index : guess;
    }
    Nearest best;
    measure(last_, corners_of(last_), best);
    measure(guess, corners_of(guess), best);
    for (std::uint32_t index = 0;
         index < moving_.size() && best.distance > near_enough + kGapRounding; ++index) {
        const TreeTriangle corners = corners_of(index);
        double moved = 0;
        for (std::size_t at = 0; at < 3; ++at) {
            const Vec3 step = corners[at] - known_[index].corners[at];
            moved = std::max(moved, glm::dot(step, step));
        }
        if (known_[index].at_least - std::sqrt(moved) < best.distance - kGapRounding) {
            measure(index, corners, best);
        }
    }
    last_ = best.on_moving.triangle;
    return best;
}

bool MeshGap::is_nested(std::span<const Vec3> moving_positions, const Nearest& found) const {
    const auto [a, b, c] = moving_[found.on_moving.triangle];
    const Vec3 point = point_at_weights(
        {moving_positions[a], moving_positions[b], moving_positions[c]}, found.on_moving.weights);
    const Box moving_box = bounds(moving_positions);
    const auto is_in = [](const Box& box, const Vec3& at) {
        return at == glm::clamp(at, box.min, box.max);
    };
    return (is_in(box_, point) && winds_around(still_.positions, still_.triangles, point)) ||
           (is_in(moving_box, box_.min) && is_in(moving_box, box_.max) &&
            winds_around(moving_positions, moving_, found.on_still));
}

}  // namespace haft
