#pragma once

#include <span>

#include "geometry/math/math.h"

namespace haft::bake::refit {

/// The rotation and scale about their centres that best take one set of points to another.
struct Similarity {
    Vec3 from{0};
    Vec3 to{0};
    Mat3 rotation{1};
    double scale = 1;

    [[nodiscard]] Vec3 operator()(const Vec3& point) const {
        return to + rotation * (point - from) * scale;
    }
};

/// By least squares. Of rotations that fit equally well, as for points on a line, it takes a small
/// one. There must be a point.
[[nodiscard]] Similarity fit_similarity(std::span<const Vec3> from, std::span<const Vec3> to);

}  // namespace haft::bake::refit
