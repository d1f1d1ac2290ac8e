#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/mesh/loft.h"
#include "geometry/mesh/model.h"

namespace haft::test {

/// The weight of "knee" at a height. The rest is that of "hip".
inline double knee_weight(double y) {
    return std::clamp((y - 0.4) / 0.2, 0.0, 1.0);
}

/// An upright tube of twelve sides that faces outward, with a ring every 25 mm. It is skinned to
/// "hip" at the origin and "knee" at y = 0.5.
inline Model limb_tube(double radius, double from, double to, Ends ends) {
    std::vector<Ring> rings;
    for (int ring = 0; ring <= std::lround((to - from) / 0.025); ++ring) {
        rings.emplace_back();
        for (int side = 0; side < 12; ++side) {
            const double angle = side * std::numbers::pi / 6;
            rings.back().emplace_back(radius * std::sin(angle), from + ring * 0.025,
                                      radius * std::cos(angle));
        }
    }
    Primitive tube{.node = 2, .mesh = loft(rings, ends), .skin = 0, .influences_per_vertex = 2};
    for (Triangle& triangle : tube.mesh.triangles) {
        const Vec3 outward = tube.mesh.positions[triangle[0]] - Vec3(0, (from + to) / 2, 0);
        if (glm::dot(area_normal(tube.mesh.positions, triangle), outward) < 0) {
            std::swap(triangle[1], triangle[2]);
        }
    }
    for (const Vec3& position : tube.mesh.positions) {
        const auto knee = static_cast<float>(knee_weight(position.y));
        tube.influences.insert(tube.influences.end(), {{0, 1 - knee}, {1, knee}});
    }
    return {.nodes = {{"hip"}, {"knee", 0, {.translation = {0, 0.5, 0}}}, {"tube"}},
            .primitives = {tube},
            .skins = {{{0, 1}, {Mat4(1), translation_matrix({0, -0.5, 0})}}}};
}

inline constexpr double kLimbBend = 0.5;

/// A limb 1 m long and 0.1 m thick. In "bend", its knee turns by kLimbBend about z in 1 s.
inline Model bare_limb() {
    Model limb = limb_tube(0.05, 0, 1, Ends::kCapped);
    const Quat end = rotation_about({0, 0, 1}, kLimbBend);
    limb.clips = {{"bend",
                   1,
                   {{.node = 1,
                     .property = Property::kRotation,
                     .times = {0, 1},
                     .values = {{0, 0, 0, 1}, {end.x, end.y, end.z, end.w}}}}}};
    return limb;
}

/// A sleeve 5 mm clear of that limb, from y = 0.1 to 0.9.
inline Model limb_sleeve() {
    return limb_tube(0.055, 0.1, 0.9, Ends::kOpen);
}

/// Where a point with a limb's weights is at the end of "bend".
inline Vec3 bent_with_limb(const Vec3& point) {
    const Vec3 knee(0, 0.5, 0);
    return glm::mix(point,
                    knee + transform_point(rotation_matrix({0, 0, 1}, kLimbBend), point - knee),
                    knee_weight(point.y));
}

}  // namespace haft::test
