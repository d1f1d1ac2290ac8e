#pragma once

#include <span>
#include <vector>

#include "bake/texture/unwrap/charts.h"

namespace haft::bake {

/// The texels around each chart that carry its pattern on, so that filtering meets no other.
constexpr int kChartBorder = 4;

struct PackedChart {
    int left = 0;  ///< Of its rectangle with its border, in texels. Rectangles may overlap.
    int top = 0;
    int quarter_turns = 0;  ///< Clockwise, from 0 to 3.
    double texels_per_metre = 0;
};

struct Packing {
    int width = 0;
    int height = 0;
    std::vector<PackedChart> charts;
};

/// Where a corner of one of a chart's `flats` lies, in texels from the image's top left.
[[nodiscard]] Vec2 packed_texel(const Chart& chart, const PackedChart& packed, const Vec2& flat);

/// Lays the charts out as large as they fit in `size` by `size` texels, or in a longer, lower image
/// of that area. The image grows where the borders alone need more.
[[nodiscard]] Packing pack_charts(std::span<const Chart> charts, std::span<const ChartGroup> groups,
                                  int size);

}  // namespace haft::bake
