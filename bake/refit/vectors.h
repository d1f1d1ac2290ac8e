#pragma once

#include <cmath>

#include "geometry/math/direction.h"

namespace haft::bake::refit {

/// Two unit vectors that make a right-handed frame with a unit `axis`, which comes last.
[[nodiscard]] inline Mat3 frame_about(const Vec3& axis) {
    const Vec3 x =
        glm::normalize(glm::cross(std::abs(axis.x) < 0.7 ? Vec3(1, 0, 0) : Vec3(0, 1, 0), axis));
    return {x, glm::cross(axis, x), axis};
}

/// The identity stands in where there is no inverse, as for a bone that is scaled to nothing.
[[nodiscard]] inline Mat4 inverse_or_identity(const Mat4& matrix) {
    return std::isnormal(glm::determinant(matrix)) ? glm::inverse(matrix) : Mat4(1);
}

}  // namespace haft::bake::refit
