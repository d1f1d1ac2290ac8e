#pragma once

#include <array>
#include <span>

#include "geometry/sweep/floats.h"

namespace haft {

constexpr int kMostBlended = 8;

/// A weighted mean of several bounds on one function, each given at a prism's corners.
struct Blend {
    float peak = 0;  ///< Its greatest corner, and so a bound over the whole prism.
    std::array<float, kMostBlended> weights{};
    Floats where{};  ///< Weights on the corners for the place where the least bound is greatest.
};

/// The mean with the lowest peak. Where two faces are equally near, each alone overstates the depth
/// by about the prism's size, and their mean is exact.
[[nodiscard]] Blend best_blend(std::span<const Floats> bounds, bool instant);

}  // namespace haft
