#include "geometry/render/occlusion.h"

#include <algorithm>
#include <cmath>

#include "geometry/render/samples.h"

namespace haft {
namespace {

// Directions of the pairs of taps, in steps of a hundredth of the picture.
constexpr std::array<std::array<float, 2>, 8> kOcclusionTaps{{{0.35F, 0.1F},
                                                              {-0.15F, 0.45F},
                                                              {0.6F, 0.55F},
                                                              {-0.85F, 0.65F},
                                                              {1.4F, -0.1F},
                                                              {0.2F, 1.8F},
                                                              {1.9F, 1.2F},
                                                              {-1.8F, 2.0F}}};
constexpr float kDeepestShade = 0.85F;

// Each value becomes the mean of itself and those `stride` entries either side.
void soften_shade(std::vector<float>& values, std::size_t stride) {
    const std::vector<float> sharp = values;
    for (std::size_t at = stride; at + stride < values.size(); ++at) {
        values[at] = (sharp[at - stride] + sharp[at] + sharp[at + stride]) / 3;
    }
}

}  // namespace

std::vector<float> ambient_light(std::span<const float> depths, int width, int height) {
    std::vector<float> light(depths.size(), 1);
    const float step = static_cast<float>(std::min(width, height)) / 100;
    for (const auto& [across, down] : kOcclusionTaps) {
        const int dx = static_cast<int>(std::lround(across * step));
        const int dy = static_cast<int>(std::lround(down * step));
        const float per_reach = 0.4F / std::max(1.0F, step * std::hypot(across, down));
        const std::ptrdiff_t offset = std::ptrdiff_t{dy} * width + dx;
        for (int y = std::abs(dy); y < height - std::abs(dy); ++y) {
            const float* row = &depths[static_cast<std::size_t>(y) * width];
            float* lit = &light[static_cast<std::size_t>(y) * width];
            for (int x = std::abs(dx); x < width - std::abs(dx); ++x) {
                // On a plane, opposite taps rise and fall alike, so only a hollow is left.
                const float one = std::min(1.0F, (row[x + offset] - row[x]) * per_reach);
                const float other = std::min(1.0F, (row[x - offset] - row[x]) * per_reach);
                lit[x] -= kDeepestShade / kOcclusionTaps.size() *
                          std::min(1.0F, std::max(0.0F, one + other));
            }
        }
    }
    soften_shade(light, 1);
    soften_shade(light, width);
    return light;
}

}  // namespace haft
