#pragma once

#include <glm/ext/quaternion_common.hpp>

#include <cmath>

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

/// The least turn from one rotation to the other, in radians.
[[nodiscard]] inline double angle_between(const Quat& one, const Quat& other) {
    const Quat change = one * glm::conjugate(other);
    return 2 * std::atan2(glm::length(Vec3(change.x, change.y, change.z)), std::abs(change.w));
}

}  // namespace haft
