#include "bake/texture/unwrap/packing.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "bake/texture/unwrap/sheet.h"

namespace haft::bake {
namespace {

constexpr int kWidestLongAtlas = 4096;  // Every device takes this much.
constexpr double kLongAtlasGain = 1.1;  // In density, for a longer image to be chosen.
constexpr double kDensityPrecision = 1.02;
// The search resumes where the last chart fitted, until charts have shrunk to this fraction.
constexpr double kShrunkToSearchAfresh = 0.85;

// One image that charts are laid in, on a grid of cells that are a few texels wide.
class ChartSheet {
public:
    ChartSheet(int width, int height)
        : cell_(std::clamp(std::min(width, height) / 256, 1, kChartBorder)),
          cells_(width / cell_, height / cell_, 2 * kChartBorder / cell_) {}

    // Of the four rotations, takes the one whose bottom edge ends highest.
    std::optional<PackedChart> lay(const Chart& chart, double density, int first_top) {
        std::optional<SheetPosition> best;
        Footprint best_shape;
        int best_turns = 0;
        int bottom = std::numeric_limits<int>::max();
        for (const int turns : {0, 2, 1, 3}) {
            const double height = (turns % 2 == 0 ? chart.size.y : chart.size.x) * density;
            if (best && first_top + height >= bottom * cell_) {
                continue;
            }
            Footprint shape = footprint(chart, {0, 0, turns, density});
            if (const auto position =
                    cells_.find_room(shape, first_top / cell_, bottom - 1 - shape.height)) {
                best = position;
                best_turns = turns;
                bottom = position->top + shape.height;
                best_shape = std::move(shape);
            }
        }
        if (!best) {
            return std::nullopt;
        }
        cells_.take(best_shape, *best);
        return PackedChart{best->left * cell_, best->top * cell_, best_turns, density};
    }

private:
    [[nodiscard]] Footprint footprint(const Chart& chart, const PackedChart& packed) const {
        const double cell = cell_;
        std::vector<FlatCorners> triangles = chart.flats;
        for (FlatCorners& corners : triangles) {
            for (Vec2& corner : corners) {
                corner = packed_texel(chart, packed, corner) / cell;
            }
        }
        return footprint_of(triangles, kChartBorder / cell);
    }

    int cell_;
    CellSheet cells_;
};

struct DensePacking {
    Packing packing;
    double shared_density = 0;
};

// A group's density is its weight times one that all share.
class ChartPacker {
public:
    ChartPacker(std::span<const Chart> charts, std::span<const ChartGroup> groups)
        : charts_(charts), groups_(groups) {
        for (const Chart& chart : charts) {
            const ChartGroup& group = groups[chart.group];
            longest_ = std::max(longest_, chart.size.x * group.weight);
            for (const auto& [a, b, c] : chart.flats) {
                const double area = ((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2;
                area_ += std::abs(area) * group.weight * group.weight;
            }
        }
    }

    // At this shared density the charts would leave no waste, or the longest would span the image.
    [[nodiscard]] double density_bound(int width, int height) const {
        if (longest_ == 0) {
            return 1;
        }
        const double spanning = (width - 2 * kChartBorder) / longest_;
        return area_ > 0 ? std::min(spanning, std::sqrt(1.0 * width * height / area_)) : spanning;
    }

    // The densest packing from `least` up.
    [[nodiscard]] std::optional<DensePacking> densest(int width, int height, double least) const {
        double most = density_bound(width, height);
        std::optional<Packing> best =
            least > most ? std::nullopt : at_density(width, height, least);
        if (!best) {
            return std::nullopt;
        }
        while (longest_ > 0 && most > least * kDensityPrecision) {
            const double middle = std::sqrt(least * most);
            std::optional<Packing> tried = at_density(width, height, middle);
            (tried ? least : most) = middle;
            if (tried) {
                best = std::move(tried);
            }
        }
        return DensePacking{std::move(*best), least};
    }

private:
    [[nodiscard]] double density_of(const Chart& chart, double shared) const {
        return shared * groups_[chart.group].weight;
    }

    [[nodiscard]] std::optional<Packing> at_density(int width, int height, double shared) const {
        std::vector<std::pair<double, std::size_t>> largest_first;
        for (std::size_t at = 0; at < charts_.size(); ++at) {
            const Vec2 texels =
                charts_[at].size * density_of(charts_[at], shared) + 2.0 * kChartBorder;
            if (texels.x > width + 1) {
                return std::nullopt;
            }
            largest_first.emplace_back(texels.x * texels.y, at);
        }
        std::ranges::stable_sort(largest_first, std::greater(),
                                 [](const auto& entry) { return entry.first; });
        ChartSheet sheet(width, height);
        Packing packing{width, height, std::vector<PackedChart>(charts_.size())};
        double afresh_under = kInfinity;
        int first_top = 0;
        for (const auto& [area, at] : largest_first) {
            if (area < afresh_under) {
                afresh_under = area * kShrunkToSearchAfresh;
                first_top = 0;
            }
            const double density = density_of(charts_[at], shared);
            std::optional<PackedChart> packed = sheet.lay(charts_[at], density, first_top);
            if (!packed && first_top > 0) {
                packed = sheet.lay(charts_[at], density, 0);
            }
            if (!packed) {
                return std::nullopt;
            }
            packing.charts[at] = *packed;
            first_top = packed->top;
        }
        return packing;
    }

    std::span<const Chart> charts_;
    std::span<const ChartGroup> groups_;
    double area_ = 0;  // Of the charts, after their weights.
    double longest_ = 0;
};

}  // namespace

Vec2 packed_texel(const Chart& chart, const PackedChart& packed, const Vec2& flat) {
    const Vec2 rest = chart.size - flat;
    const std::array<Vec2, 4> rotated{Vec2(flat.x, rest.y), Vec2(flat.y, flat.x),
                                      Vec2(rest.x, flat.y), Vec2(rest.y, rest.x)};
    return Vec2(packed.left + kChartBorder, packed.top + kChartBorder) +
           rotated[packed.quarter_turns] * packed.texels_per_metre;
}

Packing pack_charts(std::span<const Chart> charts, std::span<const ChartGroup> groups, int size) {
    const ChartPacker packer(charts, groups);
    // Thinner than this, the charts would be mostly border.
    const double least = packer.density_bound(size, size) / 4;
    std::optional<DensePacking> best = packer.densest(size, size, least);
    // A long image is for blades and hafts, not for broad faces.
    const bool square =
        std::ranges::any_of(groups, [](const ChartGroup& one) { return one.facing.has_value(); });
    for (int stretch = 2; !square && stretch <= 4 && size * stretch <= kWidestLongAtlas;
         stretch *= 2) {
        if (auto longer = packer.densest(size * stretch, size / stretch,
                                         best ? best->shared_density * kLongAtlasGain : least);
            longer && (!best || longer->shared_density > best->shared_density)) {
            best = std::move(longer);
        }
    }
    for (int width = size, height = size; !best;) {
        (width == height ? width : height) *= 2;
        best = packer.densest(width, height, least);
    }
    return std::move(best->packing);
}

}  // namespace haft::bake
