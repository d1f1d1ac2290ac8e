#include "asset/pairing/fit.h"

#include <algorithm>
#include <cmath>

#include "geometry/math/transform.h"

namespace haft {

Mat4 socket_from_item(const Fit& fit, const std::optional<Fist>& item,
                      const std::optional<Fist>& holder) {
    constexpr Vec3 kPalm{0, 0, 1};
    constexpr Vec3 kHaft{1, 0, 0};
    constexpr Vec3 kKnuckles{0, 1, 0};
    const Fist from = item && holder ? *item : Fist{.width = 1};
    const Fist to = item && holder ? *holder : Fist{.width = 1};

    const double scale =
        std::clamp(to.width / from.width * fit.multiplier, fit.smallest, fit.largest);
    const Mat4 turn = rotation_matrix(kKnuckles, radians(fit.turn[2])) *
                      rotation_matrix(kHaft, radians(fit.turn[1])) *
                      rotation_matrix(kPalm, radians(fit.turn[0]));
    const Vec3 nudge = fit.nudge[0] * kPalm + fit.nudge[1] * kHaft + fit.nudge[2] * kKnuckles;
    return translation_matrix(to.middle * kHaft + nudge) * turn * scale_matrix(Vec3(scale)) *
           translation_matrix(-from.middle * kHaft);
}

Mat4 socket_from_piece(const Fit& fit) {
    return socket_from_item({fit.multiplier, 0, kInfinity, fit.nudge, fit.turn}, std::nullopt,
                            std::nullopt);
}

Fit fit_of_piece(const Mat4& matrix) {
    const double scale = axis_scales(matrix).x;
    const Mat3 axes = Mat3(matrix) / scale;
    // The turn is about z, then x, then y. With x at a right angle the other two are one.
    const double level = std::hypot(axes[0].y, axes[1].y);
    const bool locked = level < 1e-6;
    const Vec3 turn(locked ? 0 : std::atan2(axes[0].y, axes[1].y), std::atan2(-axes[2].y, level),
                    locked ? std::atan2(-axes[0].z, axes[0].x) : std::atan2(axes[2].x, axes[2].z));
    const auto rounded = [](const Vec3& value, double steps) {
        return glm::round(value * steps) / steps + 0.0;
    };
    const int decimals = std::max(3 - static_cast<int>(std::floor(std::log10(scale))), 0);
    return {.multiplier = rounded(Vec3(scale), std::pow(10.0, decimals)).x,
            .nudge = rounded({matrix[3].z, matrix[3].x, matrix[3].y}, 1e4),
            .turn = rounded(turn * degrees(1), 100)};
}

}  // namespace haft
