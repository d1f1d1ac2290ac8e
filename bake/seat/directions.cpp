#include "bake/seat/directions.h"

#include <algorithm>
#include <cmath>

#include "geometry/math/direction.h"

namespace haft::bake {
namespace {

constexpr int kCellsAcross = 24;
constexpr int kAxesTried = 500;  // About 9 degrees apart.
constexpr std::size_t kAxesRefined = 4;

std::vector<DirectionCell> cube_map_cells() {
    std::vector<DirectionCell> cells;
    double total = 0;
    for (int face = 0; face < 6; ++face) {
        for (int row = 0; row < kCellsAcross; ++row) {
            for (int column = 0; column < kCellsAcross; ++column) {
                Vec3 point(face % 2 == 0 ? 1 : -1);
                point[(face / 2 + 1) % 3] = (2 * row + 1.0) / kCellsAcross - 1;
                point[(face / 2 + 2) % 3] = (2 * column + 1.0) / kCellsAcross - 1;
                cells.push_back({glm::normalize(point), std::pow(glm::length(point), -3)});
                total += cells.back().share;
            }
        }
    }
    for (DirectionCell& cell : cells) {
        cell.share /= total;
    }
    return cells;
}

}  // namespace

const std::vector<DirectionCell>& direction_cells() {
    static const std::vector<DirectionCell> cells = cube_map_cells();
    return cells;
}

std::size_t cell_toward(const Vec3& vector) {
    const Vec3 size = glm::abs(vector);
    const int lesser = size.y >= size.z ? 1 : 2;
    const int axis = size.x >= size[lesser] ? 0 : lesser;
    if (!(size[axis] > 0)) {
        return 0;
    }
    const auto place = [&](int along) {
        return std::min(static_cast<int>((vector[along % 3] / size[axis] + 1) * kCellsAcross / 2),
                        kCellsAcross - 1);
    };
    const int face = 2 * axis + (vector[axis] < 0 ? 1 : 0);
    return (face * kCellsAcross + place(axis + 1)) * kCellsAcross + place(axis + 2);
}

std::vector<Vec3> spread_directions(int count) {
    std::vector<Vec3> directions;
    for (int at = 0; at < count; ++at) {
        const double z = 1 - (2 * at + 1.0) / count;
        const double around = at * kPi * (3 - std::sqrt(5.0));  // A Fibonacci spiral.
        directions.emplace_back(Vec2(std::cos(around), std::sin(around)) * std::sqrt(1 - z * z), z);
    }
    return directions;
}

Vec3 cheapest_axis(const std::function<double(const Vec3&)>& cost, const Vec3& about,
                   double most_degrees) {
    using Tried = std::pair<double, Vec3>;
    std::vector<Tried> tried{{cost(about), about}};
    for (const Vec3& axis : spread_directions(kAxesTried)) {
        if (degrees_between(axis, about) <= most_degrees) {
            tried.emplace_back(cost(axis), axis);
        }
    }
    std::ranges::stable_sort(tried, {}, &Tried::first);
    tried.resize(std::min(tried.size(), kAxesRefined));
    for (auto& [least, best] : tried) {
        for (int halving = 0; halving < 10; ++halving) {
            const double step = 0.08 * std::pow(0.7, halving);
            for (int move = 0; move < 6; ++move) {
                const Vec3 axis =
                    glm::normalize(best + Mat3(1)[move / 2] * (move % 2 == 0 ? step : -step));
                const double angle = degrees_between(axis, about);
                if (const double found = cost(axis);
                    found < least && std::min(angle, 180 - angle) <= most_degrees) {
                    least = found;
                    best = axis;
                }
            }
        }
    }
    return std::ranges::min(tried, {}, &Tried::first).second;
}

}  // namespace haft::bake
