#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace haft {

/// The `item_scale`, to two figures, for a figure so many world units tall that holds items of
/// these lengths. It takes the items as metres and the figure as a person, as long as the median
/// item then comes to between 35% and 65% of the figure, and the longest to at most 130%.
[[nodiscard]] inline double suitable_item_scale(double figure, std::vector<double> lengths) {
    constexpr double kPersonMetres = 1.75;
    std::sort(lengths.begin(), lengths.end());
    const double median = lengths[lengths.size() / 2];
    const double scale =
        figure *
        std::min(std::clamp(1 / kPersonMetres, 0.35 / median, 0.65 / median), 1.3 / lengths.back());
    const double tens = std::pow(10, 1 - std::floor(std::log10(scale)));
    return std::round(scale * tens) / tens;
}

}  // namespace haft
