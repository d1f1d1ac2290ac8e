#include "bake/finish/packing.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#define STB_RECT_PACK_IMPLEMENTATION
#include <stb/stb_rect_pack.h>

namespace haft {
namespace {

struct ChartPacker {
    std::span<const Chart> charts;
    std::span<const ChartGroup> groups;

    [[nodiscard]] double density_of(const Chart& chart, double shared) const {
        const ChartGroup& group = groups[chart.group];
        return group.texels_per_metre > 0 ? group.texels_per_metre : shared * group.weight;
    }

    // One at a time, since the library's own sort leaves the order of equals to the C library.
    [[nodiscard]] std::optional<Packing> at_density(int width, int height, double shared) const {
        std::vector<std::pair<Vec2, std::size_t>> sizes;
        for (std::size_t at = 0; at < charts.size(); ++at) {
            const Vec2 texels = glm::ceil(charts[at].size * density_of(charts[at], shared) - 1e-6);
            sizes.emplace_back(glm::max(texels, 1.0) + 2.0 * kChartBorder, at);
        }
        std::ranges::stable_sort(sizes, std::greater(), [](const auto& entry) {
            return std::pair(entry.first.y, entry.first.x);
        });
        std::vector<stbrp_node> nodes(width);
        stbrp_context skyline;
        stbrp_init_target(&skyline, width, height, nodes.data(), width);
        Packing packing{width, height, std::vector<PackedChart>(charts.size())};
        for (const auto& [size, at] : sizes) {
            if (size.x > width) {
                return std::nullopt;
            }
            stbrp_rect place{.w = static_cast<int>(size.x), .h = static_cast<int>(size.y)};
            const bool upright = stbrp_pack_rects(&skyline, &place, 1) == 0;
            if (upright) {
                std::swap(place.w, place.h);
                if (stbrp_pack_rects(&skyline, &place, 1) == 0) {
                    return std::nullopt;
                }
            }
            packing.charts[at] = {place.x, place.y, upright, density_of(charts[at], shared)};
        }
        return packing;
    }

    // The shared density at which the charts that use it would fill `texels` with no waste.
    [[nodiscard]] double density_filling(double texels) const {
        double area = 0;
        for (const Chart& chart : charts) {
            if (const ChartGroup& group = groups[chart.group]; group.texels_per_metre == 0) {
                area += chart.size.x * chart.size.y * group.weight * group.weight;
            }
        }
        return area > 0 ? std::sqrt(texels / area) : 1;
    }

    // The densest packing from `least` up, and its density.
    [[nodiscard]] std::pair<double, std::optional<Packing>> densest(int width, int height,
                                                                    double least) const {
        std::optional<Packing> best = at_density(width, height, least);
        double most = density_filling(static_cast<double>(width) * height);
        while (best && most > least * 1.01) {
            const double middle = std::sqrt(least * most);
            std::optional<Packing> tried = at_density(width, height, middle);
            (tried ? least : most) = middle;
            if (tried) {
                best = std::move(tried);
            }
        }
        return {best ? least : 0, std::move(best)};
    }
};

}  // namespace

Packing pack_charts(std::span<const Chart> charts, std::span<const ChartGroup> groups, int size) {
    const ChartPacker packer{charts, groups};
    // Thinner than this, the charts would be mostly border.
    const double least = packer.density_filling(static_cast<double>(size) * size) / 4;
    const auto [square_density, square] = packer.densest(size, size, least);
    const auto [long_density, long_one] = packer.densest(2 * size, size / 2, least);
    if (long_one && long_density > 1.15 * square_density) {
        return *long_one;
    }
    std::optional<Packing> packing = square;
    for (int width = size, height = size; !packing;) {
        (width == height ? width : height) *= 2;
        packing = packer.densest(width, height, least).second;
    }
    return *packing;
}

}  // namespace haft
