#pragma once

#include <algorithm>
#include <cmath>

#include "geometry/math/math.h"

namespace haft::bake {

/// The value that a file's float holds.
[[nodiscard]] inline double as_stored_float(double value) {
    // The store keeps GCC 12's vectoriser from dropping the round trip through float.
    const volatile auto narrow = static_cast<float>(value);
    return narrow + 0.0F;
}

[[nodiscard]] inline Vec3 as_stored_floats(const Vec3& value) {
    return {as_stored_float(value.x), as_stored_float(value.y), as_stored_float(value.z)};
}

/// Snapped to a grid on the cube, so that a reader which normalises it again changes nothing.
[[nodiscard]] inline Vec3 canonical_normal(const Vec3& normal) {
    constexpr double kSteps = 16384;
    const double longest = std::max({std::abs(normal.x), std::abs(normal.y), std::abs(normal.z)});
    if (!std::isnormal(longest)) {
        return Vec3(0);
    }
    return as_stored_floats(glm::normalize(glm::floor(normal * (kSteps / longest) + 0.5)));
}

}  // namespace haft::bake
