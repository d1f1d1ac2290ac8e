#pragma once

#include <glm/ext/quaternion_common.hpp>

#include <cmath>
#include <span>

#include "geometry/math/math.h"

namespace haft {

[[nodiscard]] inline Vec3 unit_or_zero(const Vec3& vector) {
    const double length = glm::length(vector);
    return length > 0 && std::isfinite(length) ? vector / length : Vec3(0);
}

/// In radians, from 0 to pi. Unlike an arc cosine, it stays exact for small angles.
[[nodiscard]] inline double angle_between(const Vec3& one, const Vec3& other) {
    return std::atan2(glm::length(glm::cross(one, other)), glm::dot(one, other));
}

[[nodiscard]] inline double degrees_between(const Vec3& one, const Vec3& other) {
    return degrees(angle_between(one, other));
}

/// The least turn from one rotation to the other, in radians.
[[nodiscard]] inline double angle_between(const Quat& one, const Quat& other) {
    const Quat change = one * glm::conjugate(other);
    return 2 * std::atan2(glm::length(Vec3(change.x, change.y, change.z)), std::abs(change.w));
}

/// The direction in which points spread most about `middle`, in the plane of the unit axes `u`
/// and `v`.
[[nodiscard]] inline Vec3 broadest_in_plane(std::span<const Vec3> points, const Vec3& middle,
                                            const Vec3& u, const Vec3& v) {
    Vec2 doubled(0);
    for (const Vec3& point : points) {
        const Vec2 offset(glm::dot(point - middle, u), glm::dot(point - middle, v));
        doubled += Vec2(offset.x * offset.x - offset.y * offset.y, 2 * offset.x * offset.y);
    }
    const double angle = std::atan2(doubled.y, doubled.x) / 2;
    return u * std::cos(angle) + v * std::sin(angle);
}

}  // namespace haft
