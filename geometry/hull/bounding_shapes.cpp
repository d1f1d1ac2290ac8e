#include "geometry/hull/bounding_shapes.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include <glm/matrix.hpp>

#include "geometry/hull/convex_hull.h"

namespace haft {
namespace {

// Both are fractions of the points' longest side.
constexpr double kBoundingMargin = 2e-4;
constexpr double kHullSnugness = 1e-3;  // A corner nearer than this to the true hull is not cut.

double margin_around(const Box& box) {
    return kBoundingMargin * std::max(box.longest_side(), 10 * kMillimetre);
}

// The centre of the smallest circle about the axis is approached by the method of Badoiu and
// Clarkson. Then each end moves in as far as its cap allows.
Capsule capsule_along(std::span<const Vec3> points, const Vec3& axis, double widened) {
    const auto across = [&](const Vec3& point) { return point - axis * glm::dot(point, axis); };
    Vec3 centre = across(points.front());
    double radius = 0;
    constexpr int kSteps = 200;
    for (int step = 1; step <= kSteps; ++step) {
        const Vec3 farthest = across(std::ranges::max(points, {}, [&](const Vec3& point) {
            return glm::dot(across(point) - centre, across(point) - centre);
        }));
        radius = glm::distance(farthest, centre) * widened;
        centre += step < kSteps ? (farthest - centre) / (step + 1.0) : Vec3(0);
    }
    double from = kInfinity;
    double to = -kInfinity;
    for (const Vec3& point : points) {
        const Vec3 off = across(point) - centre;
        const double cap = std::sqrt(std::max(0.0, radius * radius - glm::dot(off, off)));
        from = std::min(from, glm::dot(point, axis) + cap);
        to = std::max(to, glm::dot(point, axis) - cap);
    }
    if (from > to) {
        from = to = (from + to) / 2;
    }
    return {centre + axis * from, centre + axis * to, radius};
}

// By power iteration on the covariance.
Vec3 axis_of_most_spread(std::span<const Vec3> points, Vec3 axis) {
    const Vec3 centre = bounds(points).centre();
    Mat3 moments(1e-18);
    for (const Vec3& point : points) {
        moments += glm::outerProduct(point - centre, point - centre);
    }
    for (int step = 0; step < 30; ++step) {
        axis = glm::normalize(moments * axis);
    }
    return axis;
}

// Planes about the origin, each as its normal over its distance, are the points of a dual hull
// whose facets are the corners that the planes enclose.
std::vector<Vec3> corners_within(std::span<const Vec3> planes, double merged) {
    std::vector<Vec3> corners;
    for (const Vec4& facet : convex_hull(planes).planes) {
        const Vec3 corner = Vec3(facet) / facet.w;
        if (std::ranges::none_of(corners, [&](const Vec3& other) {
                return glm::distance(corner, other) < merged;
            })) {
            corners.push_back(corner);
        }
    }
    return corners;
}

}  // namespace

Capsule bounding_capsule(std::span<const Vec3> points) {
    const auto volume = [](const Capsule& one) {
        return one.radius * one.radius * (glm::distance(one.from, one.to) + one.radius * 4 / 3);
    };
    const auto farthest_from = [&](const Vec3& from) {
        return std::ranges::max(points, {},
                                [&](const Vec3& one) { return glm::distance(one, from); });
    };
    const Vec3 end = farthest_from(points.front());
    const Vec3 longest = glm::normalize(end - farthest_from(end) + 1e-12);
    Capsule best{.radius = kInfinity};
    for (const Vec3& axis : {Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1), longest,
                             axis_of_most_spread(points, longest)}) {
        // A wider one can be much shorter, where its caps meet corners.
        for (const double widened : {1.0, 1.05, 1.2}) {
            const Capsule tried = capsule_along(points, axis, widened);
            best = volume(tried) < 0.999 * volume(best) ? tried : best;
        }
    }
    best.radius += margin_around(bounds(points));
    return best;
}

// Starts from the bounding box, and cuts off its worst corner with a plane of the true hull until
// there would be too many corners. So unlike a hull of fewer points, it never cuts into the item.
Mesh bounding_hull(std::span<const Vec3> points, std::size_t max_vertices) {
    const double margin = margin_around(bounds(points));
    Vec3 centre(0);
    for (const Vec3& point : points) {
        centre += point / static_cast<double>(points.size());
    }
    std::vector<Vec3> padded;
    for (const Vec3& point : points) {
        for (int axis = 0; axis < 6; ++axis) {
            padded.emplace_back(point - centre)[axis / 2] += axis % 2 == 0 ? margin : -margin;
        }
    }
    const Box box = bounds(padded);
    std::vector<Vec3> planes;
    for (int axis = 0; axis < 3; ++axis) {
        planes.emplace_back(0)[axis] = 1 / box.min[axis];
        planes.emplace_back(0)[axis] = 1 / box.max[axis];
    }
    const std::vector<Vec4> facets = convex_hull(padded).planes;
    std::vector<Vec3> corners = corners_within(planes, margin / 10);
    for (std::size_t cuts = 0; cuts < 4 * max_vertices; ++cuts) {
        double worst = kHullSnugness * margin / kBoundingMargin;
        const Vec4* cut = nullptr;
        for (const Vec4& facet : facets) {
            for (const Vec3& corner : corners) {
                if (const double beyond = glm::dot(Vec3(facet), corner) - facet.w; beyond > worst) {
                    worst = beyond;
                    cut = &facet;
                }
            }
        }
        if (cut == nullptr) {
            break;
        }
        planes.push_back(Vec3(*cut) / cut->w);
        std::vector<Vec3> fewer = corners_within(planes, margin / 10);
        if (fewer.size() > max_vertices) {
            break;
        }
        corners = std::move(fewer);
    }
    Mesh hull;
    std::map<std::uint32_t, std::uint32_t> numbers;
    for (Triangle triangle : convex_hull(corners).triangles) {
        for (std::uint32_t& vertex : triangle) {
            const auto [number, is_new] = numbers.emplace(vertex, numbers.size());
            if (is_new) {
                hull.positions.push_back(corners[vertex] + centre);
            }
            vertex = number->second;
        }
        hull.triangles.push_back(triangle);
    }
    return hull;
}

}  // namespace haft
