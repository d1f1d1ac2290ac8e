#pragma once

#include <vector>

#include "geometry/math/math.h"

namespace haft::bake {

/// A value for each pixel of a rectangle, row by row from the top left.
struct PixelField {
    Vec2 first{0};  ///< The centre of the top left pixel.
    int width = 0;
    int height = 0;
    std::vector<double> values;

    [[nodiscard]] double& at(int x, int y) {
        return values[static_cast<std::size_t>(y) * width + x];
    }
    [[nodiscard]] double at(int x, int y) const {
        return values[static_cast<std::size_t>(y) * width + x];
    }
};

/// Replaces the value at each p by the least, over all q, of the value at q plus |p - q|^2.
void lower_envelope(PixelField& field);

/// The distance from each of `pixels` to the nearest that is not one of them, with a border of 0.
[[nodiscard]] PixelField depth_field(const std::vector<Vec2>& pixels);

}  // namespace haft::bake
