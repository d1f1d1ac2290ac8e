#include "bake/finish/charts.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "geometry/shells.h"

namespace haft {
namespace {

// A texel is then stretched by at most 1.6, or by 4 on the steep sides of a face.
constexpr double kLeastChartCosine = 0.62;
constexpr double kLeastFacingCosine = 0.25;
// The test for overlap costs the square of this.
constexpr std::size_t kMostChartTriangles = 8192;

struct FlatTriangle {
    std::array<Vec2, 3> corners;
    Vec2 least;
    Vec2 most;
};

FlatTriangle flat_triangle(const Mesh& mesh, std::uint32_t triangle, const Chart& chart) {
    FlatTriangle flat{{}, Vec2(kInfinity), Vec2(-kInfinity)};
    for (std::size_t corner = 0; corner < 3; ++corner) {
        const Vec3& point = mesh.positions[mesh.triangles[triangle][corner]];
        flat.corners[corner] = {glm::dot(point, chart.right), glm::dot(point, chart.up)};
        flat.least = glm::min(flat.least, flat.corners[corner]);
        flat.most = glm::max(flat.most, flat.corners[corner]);
    }
    return flat;
}

// Whether a side of `one`, which runs anticlockwise, has all of `other` beyond it.
bool side_separates(const FlatTriangle& one, const FlatTriangle& other) {
    for (std::size_t corner = 0; corner < 3; ++corner) {
        const Vec2 from = one.corners[corner];
        const Vec2 side = one.corners[(corner + 1) % 3] - from;
        const double touching = 1e-9 * glm::dot(side, side);
        if (std::ranges::all_of(other.corners, [&](const Vec2& point) {
                return side.x * (point.y - from.y) - side.y * (point.x - from.x) <= touching;
            })) {
            return true;
        }
    }
    return false;
}

bool flat_triangles_overlap(const FlatTriangle& one, const FlatTriangle& other) {
    return one.least.x < other.most.x && other.least.x < one.most.x && one.least.y < other.most.y &&
           other.least.y < one.most.y && !side_separates(one, other) && !side_separates(other, one);
}

// Each triangle's neighbours across edges that two triangles run opposite ways.
std::vector<std::vector<std::uint32_t>> chart_neighbours(const Mesh& mesh, bool cut_hard_edges) {
    std::vector<std::uint32_t> place(mesh.positions.size());
    std::iota(place.begin(), place.end(), 0U);
    if (!cut_hard_edges) {
        place = weld(mesh.positions);
    }
    using Side = std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>;
    std::vector<Side> sides;
    for (std::uint32_t at = 0; at < mesh.triangles.size(); ++at) {
        const Triangle& triangle = mesh.triangles[at];
        for (std::size_t corner = 0; corner < 3; ++corner) {
            sides.emplace_back(place[triangle[corner]], place[triangle[(corner + 1) % 3]], at);
        }
    }
    std::ranges::sort(sides);
    std::vector<std::vector<std::uint32_t>> neighbours(mesh.triangles.size());
    for (const auto& [from, to, triangle] : sides) {
        const auto twin = std::ranges::lower_bound(sides, Side(to, from, 0));
        if (twin != sides.end() && std::get<0>(*twin) == to && std::get<1>(*twin) == from) {
            neighbours[triangle].push_back(std::get<2>(*twin));
        }
    }
    return neighbours;
}

Chart turned_chart(const Chart& chart, double angle, std::span<const Vec3> points) {
    Chart turned{.group = chart.group, .facing = chart.facing};
    turned.right = chart.right * std::cos(angle) + chart.up * std::sin(angle);
    turned.up = glm::cross(chart.facing, turned.right);
    Vec2 most(-kInfinity);
    turned.least = Vec2(kInfinity);
    for (const Vec3& point : points) {
        const Vec2 flat(glm::dot(point, turned.right), glm::dot(point, turned.up));
        turned.least = glm::min(turned.least, flat);
        most = glm::max(most, flat);
    }
    turned.size = most - turned.least;
    return turned;
}

Chart tightest_chart(const Mesh& mesh, Chart chart) {
    std::vector<Vec3> points;
    for (const std::uint32_t triangle : chart.triangles) {
        for (const std::uint32_t vertex : mesh.triangles[triangle]) {
            points.push_back(mesh.positions[vertex]);
        }
    }
    Chart best = turned_chart(chart, 0, points);
    for (const double step : {radians(5), radians(0.5), radians(0.05)}) {
        const Chart middle = best;
        for (int turn = -9; turn <= 9; ++turn) {
            const Chart tried = turned_chart(middle, turn * step, points);
            if (tried.size.x * tried.size.y < best.size.x * best.size.y * (1 - 1e-9)) {
                best = tried;
            }
        }
    }
    if (best.size.y > best.size.x) {
        best = turned_chart(best, kPi / 2, points);
    }
    best.triangles = std::move(chart.triangles);
    return best;
}

class ChartGrower {
public:
    ChartGrower(const Mesh& mesh, const ChartSettings& settings)
        : mesh_(mesh),
          settings_(settings),
          neighbours_(chart_neighbours(mesh, settings.cut_hard_edges)),
          taken_(mesh.triangles.size()) {}

    [[nodiscard]] bool taken(std::uint32_t triangle) const { return taken_[triangle]; }

    [[nodiscard]] Chart grow_from(std::uint32_t seed) {
        Chart chart{.group = group_of(seed), .triangles = {seed}};
        const std::optional<Vec3>& facing = settings_.groups[chart.group].facing;
        const bool faces = facing && leans_toward(seed, *facing, kLeastFacingCosine);
        const Vec3 normal = area_normal(mesh_.positions, mesh_.triangles[seed]);
        if (faces || std::isnormal(glm::dot(normal, normal))) {
            chart.facing = faces ? *facing : glm::normalize(normal);
        }
        const Vec3 aside = std::abs(chart.facing.y) < 0.9 ? Vec3(0, 1, 0) : Vec3(0, 0, 1);
        chart.right = glm::normalize(glm::cross(aside, chart.facing));
        chart.up = glm::cross(chart.facing, chart.right);

        taken_[seed] = true;
        std::vector<FlatTriangle> flats{flat_triangle(mesh_, seed, chart)};
        for (std::size_t at = 0; at < flats.size() && flats.size() < kMostChartTriangles; ++at) {
            for (const std::uint32_t next : neighbours_[chart.triangles[at]]) {
                if (taken_[next] || group_of(next) != chart.group ||
                    !leans_toward(next, chart.facing,
                                  faces ? kLeastFacingCosine : kLeastChartCosine)) {
                    continue;
                }
                const FlatTriangle flat = flat_triangle(mesh_, next, chart);
                if (std::ranges::none_of(flats, [&](const FlatTriangle& laid) {
                        return flat_triangles_overlap(flat, laid);
                    })) {
                    taken_[next] = true;
                    chart.triangles.push_back(next);
                    flats.push_back(flat);
                }
            }
        }
        return tightest_chart(mesh_, std::move(chart));
    }

private:
    [[nodiscard]] std::uint32_t group_of(std::uint32_t triangle) const {
        return settings_.group_of_triangle.empty() ? 0 : settings_.group_of_triangle[triangle];
    }

    [[nodiscard]] bool leans_toward(std::uint32_t triangle, const Vec3& way, double cosine) const {
        const Vec3 normal = area_normal(mesh_.positions, mesh_.triangles[triangle]);
        return glm::dot(normal, way) >= cosine * glm::length(normal);
    }

    const Mesh& mesh_;
    const ChartSettings& settings_;
    std::vector<std::vector<std::uint32_t>> neighbours_;
    std::vector<bool> taken_;
};

}  // namespace

std::vector<Chart> cut_charts(const Mesh& mesh, const ChartSettings& settings) {
    std::vector<std::pair<double, std::uint32_t>> largest_first;
    for (std::uint32_t at = 0; at < mesh.triangles.size(); ++at) {
        largest_first.emplace_back(-glm::length(area_normal(mesh.positions, mesh.triangles[at])),
                                   at);
    }
    std::ranges::sort(largest_first);
    ChartGrower grower(mesh, settings);
    std::vector<Chart> charts;
    for (const auto& [area, seed] : largest_first) {
        if (!grower.taken(seed)) {
            charts.push_back(grower.grow_from(seed));
        }
    }
    return charts;
}

}  // namespace haft
