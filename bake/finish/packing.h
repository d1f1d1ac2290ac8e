#pragma once

#include <span>
#include <vector>

#include "bake/finish/charts.h"

namespace haft {

/// The texels around each chart that carry its pattern on, so that filtering meets no other.
constexpr int kChartBorder = 4;

struct PackedChart {
    int left = 0;  ///< Of its rectangle with its border, in texels.
    int top = 0;
    bool upright = false;  ///< Its longer side runs down the image.
    double texels_per_metre = 0;
};

struct Packing {
    int width = 0;
    int height = 0;
    std::vector<PackedChart> charts;
};

/// Lays the charts out as large as they fit in `size` by `size` texels, or in a longer, lower image
/// of that area. The image grows where fixed densities, or the borders alone, need more.
[[nodiscard]] Packing pack_charts(std::span<const Chart> charts, std::span<const ChartGroup> groups,
                                  int size);

}  // namespace haft
