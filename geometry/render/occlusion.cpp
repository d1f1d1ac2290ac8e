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

// Calls `visit` for every fourth pixel of the solid part of each row, widened by what blurs into
// it. It leaves out `margin` pixels at the picture's sides, and may pass the right one by three.
template <class Visit>
void for_each_four(const Visibility& seen, int width, const glm::ivec2& margin,
                   const Visit& visit) {
    const auto height = static_cast<int>(seen.solid_spans.size());
    for (int y = margin.y; y < height - margin.y; ++y) {
        PixelSpan span = seen.solid_spans[y];
        span.add(seen.solid_spans[std::max(y - 1, 0)]);
        span.add(seen.solid_spans[std::min(y + 1, height - 1)]);
        const int right = std::min(span.right + 1, width - margin.x);
        for (int x = std::max(span.left - 1, margin.x); x < right; x += simd::kWidth) {
            visit(std::ptrdiff_t{y} * width + x, simd::Int4{0, 1, 2, 3} < right - x);
        }
    }
}

}  // namespace

std::vector<float> ambient_light(const Visibility& seen, int width, int height) {
    using simd::Float4;
    using simd::load;
    std::vector<float> light(seen.depths.size(), 1);
    const float* const depths = seen.depths.data();
    const float step = static_cast<float>(std::min(width, height)) / 100;
    for (const auto& [across, down] : kOcclusionTaps) {
        const glm::ivec2 tap(std::lround(across * step), std::lround(down * step));
        const float per_reach = 0.4F / std::max(1.0F, step * std::hypot(across, down));
        const std::ptrdiff_t offset = std::ptrdiff_t{tap.y} * width + tap.x;
        const auto darken = [=, lit = light.data()](std::ptrdiff_t at, simd::Int4 wanted) {
            const auto rise = [&](std::ptrdiff_t to) {
                return simd::min((load(depths + to) - load(depths + at)) * per_reach,
                                 simd::splat(1.0F));
            };
            // On a plane, opposite taps rise and fall alike, so only a hollow is left.
            const Float4 hollow = simd::saturate(rise(at + offset) + rise(at - offset));
            simd::store(lit + at, load(lit + at) - kDeepestShade / kOcclusionTaps.size() *
                                                       simd::select(wanted, hollow, Float4{}));
        };
        for_each_four(seen, width, glm::abs(tap), darken);
    }
    std::vector<float> soft = light;
    const auto soften = [width, sharp = light.data(), to = soft.data()](std::ptrdiff_t at,
                                                                        simd::Int4 wanted) {
        const auto three = [](const float* row) {
            return load(row - 1) + load(row) + load(row + 1);
        };
        const Float4 nine =
            three(sharp + at - width) + three(sharp + at) + three(sharp + at + width);
        simd::store(to + at, simd::select(wanted, nine / 9.0F, load(sharp + at)));
    };
    for_each_four(seen, width, {1, 1}, soften);
    return soft;
}

}  // namespace haft
