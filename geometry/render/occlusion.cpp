#include "geometry/render/occlusion.h"

#include <algorithm>
#include <cmath>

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

/// Two pixels on opposite sides of the one that they may shade.
struct TapPair {
    glm::ivec2 step;
    float per_reach = 0;
};

// `light` is the row's, from its first pixel.
void darken_row(const Visibility& seen, int y, const TapPair& taps, const PixelSpan& span,
                float* light) {
    using simd::load;
    const glm::ivec2 margin = glm::abs(taps.step);
    if (y < margin.y || y >= seen.height - margin.y) {
        return;
    }
    const float* const depths = &seen.depths[static_cast<std::size_t>(y) * seen.width];
    const std::ptrdiff_t offset = std::ptrdiff_t{taps.step.y} * seen.width + taps.step.x;
    const float per_reach = taps.per_reach;
    const auto shade = [&](int x) {
        const auto rise = [&](std::ptrdiff_t to) {
            return simd::min((load(depths + to) - load(depths + x)) * per_reach, simd::splat(1.0F));
        };
        // On a plane, opposite taps rise and fall alike, so only a hollow is left.
        return kDeepestShade / kOcclusionTaps.size() *
               simd::saturate(rise(x + offset) + rise(x - offset));
    };
    const int right = std::min(span.right, seen.width - margin.x);
    int x = std::max(span.left, margin.x);
    for (; x < right - simd::kWidth; x += simd::kWidth) {
        simd::store(light + x, load(light + x) - shade(x));
    }
    if (x < right) {
        const simd::Int4 within = simd::Int4{0, 1, 2, 3} < right - x;
        simd::store(light + x, load(light + x) - simd::select(within, shade(x), simd::Float4{}));
    }
}

}  // namespace

std::vector<float> ambient_light(const Visibility& seen, const VisibleBand& band) {
    const float hundredth = static_cast<float>(std::min(seen.width, seen.height)) / 100;
    std::array<TapPair, kOcclusionTaps.size()> pairs;
    std::ranges::transform(kOcclusionTaps, pairs.begin(), [&](const std::array<float, 2>& tap) {
        const glm::vec2 step = glm::vec2(tap[0], tap[1]) * hundredth;
        return TapPair{glm::round(step), 0.4F / std::max(1.0F, glm::length(step))};
    });
    // Each pixel is the mean of nine, so these rows have a border of one.
    const std::ptrdiff_t stride = seen.width + 2;
    const int rows = band.bottom - band.top;
    std::vector<float> sharp(stride * (rows + 2) + simd::kWidth, 1);
    const auto sharp_row = [&](int y) { return &sharp[stride * (y - band.top + 1) + 1]; };
    for (int y = std::max(band.top - 1, 0); y < std::min(band.bottom + 1, seen.height); ++y) {
        PixelSpan span = seen.solid_spans[y];
        span.add(seen.solid_spans[std::max(y - 1, 0)]);
        span.add(seen.solid_spans[std::min(y + 1, seen.height - 1)]);
        for (const TapPair& taps : pairs) {
            darken_row(seen, y, taps, {span.left - 1, span.right + 1}, sharp_row(y));
        }
    }
    std::vector<float> light(static_cast<std::size_t>(seen.width) * rows + simd::kWidth);
    const auto three = [](const float* at) {
        return simd::load(at - 1) + simd::load(at) + simd::load(at + 1);
    };
    for (int y = band.top; y < band.bottom; ++y) {
        const float* const from = sharp_row(y);
        float* const to = &light[static_cast<std::size_t>(seen.width) * (y - band.top)];
        const PixelSpan span = seen.solid_spans[y];
        for (int x = span.left; x < span.right; x += simd::kWidth) {
            simd::store(
                to + x,
                (three(from + x - stride) + three(from + x) + three(from + x + stride)) / 9.0F);
        }
    }
    return light;
}

}  // namespace haft
