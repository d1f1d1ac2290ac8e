#include "geometry/image/texture_filter.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

namespace haft {
namespace {

// A patch seen at a slant is long and thin. One blurred read would smear it, so it takes several.
constexpr float kMostPatchReads = 6;
// The nearest level is read, so this many of its texels span a patch at the most.
constexpr float kMostTexelsInPatch = 1.42F;
constexpr int kTexelSteps = 256;  // Between two texels, and so between two bytes of a blend.
constexpr int kSrgbSteps = 255 * 4;

using ChannelPairs [[gnu::vector_size(16)]] = std::uint16_t;

// From 0 to 1.
[[gnu::always_inline]] inline simd::Float4 wrapped_uvs(simd::Float4 value, TextureWrap wrap) {
    const auto fraction = [](simd::Float4 whole) {
        constexpr float kFarthestTile = 1e6;
        whole =
            simd::min(simd::max(whole, simd::splat(-kFarthestTile)), simd::splat(kFarthestTile));
        const simd::Float4 rest = whole - simd::as_floats(simd::truncated(whole));
        return rest - simd::as_floats(rest < 0.0F);
    };
    if (wrap == TextureWrap::kClamp) {
        return simd::saturate(value);
    }
    if (wrap == TextureWrap::kRepeat) {
        return fraction(value);
    }
    const simd::Float4 twice = 2.0F * fraction(value * 0.5F);
    return simd::min(twice, 2.0F - twice);
}

struct TexelPairs {
    simd::Int4 first;
    simd::Int4 next;
    ChannelPairs steps;  // Of the way to the next.
};

[[gnu::always_inline]] inline TexelPairs texel_pairs(simd::Float4 value, int size, TextureWrap wrap,
                                                     bool nearest) {
    const simd::Float4 at = wrapped_uvs(value, wrap) * static_cast<float>(size);
    if (nearest) {
        const simd::Int4 texel = simd::truncated(at);
        return {texel + (texel == size), texel + (texel == size), ChannelPairs{}};
    }
    const simd::Int4 fixed = simd::truncated(at * float{kTexelSteps} + (kTexelSteps + 1) / 2.0F);
    const simd::Int4 next = fixed >> 8;
    const simd::Int4 steps = fixed & (kTexelSteps - 1);
    const int past_end = wrap == TextureWrap::kRepeat ? size : 1;
    return {next - 1 + ((next == 0) & past_end), next - ((next == size) & past_end),
            reinterpret_cast<ChannelPairs>(steps | steps << 16)};
}

const std::array<float, kSrgbSteps + 1>& srgb_lights() {
    static const auto table = [] {
        std::array<float, kSrgbSteps + 1> lights{};
        for (int step = 0; step <= kSrgbSteps; ++step) {
            lights[step] = static_cast<float>(linear_from_srgb(1.0 * step / kSrgbSteps));
        }
        return lights;
    }();
    return table;
}

}  // namespace

/// Stored bytes times kTexelSteps.
struct TextureFilter::Channels {
    simd::Int4 red;
    simd::Int4 green;
    simd::Int4 blue;
    simd::Int4 alpha;
};

TextureFilter::TextureFilter(const Mipmaps& mipmaps, const glm::vec2& per_x, const glm::vec2& per_y)
    : mipmaps_(&mipmaps), level_(mipmaps.levels.data()) {
    const glm::vec2 size(level_->width, level_->height);
    const float across = glm::length(per_x * size);
    const float down = glm::length(per_y * size);
    if (!std::isfinite(across + down)) {
        level_ = &mipmaps.levels.back();
        return;
    }
    const float longer = std::max(across, down);
    const float shorter = std::max(1.0F, std::min(across, down));
    reads_ = static_cast<int>(std::clamp(longer / shorter + 0.5F, 1.0F, kMostPatchReads));
    stride_ = (across > down ? per_x : per_y) / static_cast<float>(reads_);
    float texels = std::max(shorter, longer / static_cast<float>(reads_));
    while (texels > kMostTexelsInPatch && level_ != &mipmaps.levels.back()) {
        texels /= 2;
        ++level_;
    }
}

// Red with blue, and green with alpha, are blended as the two halves of a lane.
[[gnu::always_inline]] inline TextureFilter::Channels TextureFilter::read(simd::Float4 u,
                                                                          simd::Float4 v) const {
    static_assert(std::endian::native == std::endian::little);
    const TexelPairs across = texel_pairs(u, level_->width, mipmaps_->wrap_u, mipmaps_->nearest);
    const TexelPairs down = texel_pairs(v, level_->height, mipmaps_->wrap_v, mipmaps_->nearest);
    const auto gathered = [texels = level_->texels.data()](simd::Int4 at) {
        const auto word = [&](int lane) {
            return std::bit_cast<std::int32_t>(texels[static_cast<std::uint32_t>(at[lane])]);
        };
        return reinterpret_cast<ChannelPairs>(simd::Int4{word(0), word(1), word(2), word(3)});
    };
    const auto blend = [](ChannelPairs first, ChannelPairs next, ChannelPairs steps) {
        return (first << 8) + (next - first) * steps;
    };
    const auto along = [&](simd::Int4 row) {
        const simd::Int4 start = row * level_->width;
        const ChannelPairs first = gathered(start + across.first);
        const ChannelPairs next = gathered(start + across.next);
        return std::pair((blend(first & 255, next & 255, across.steps) + 128) >> 8,
                         (blend(first >> 8, next >> 8, across.steps) + 128) >> 8);
    };
    const auto upper = along(down.first);
    const auto lower = along(down.next);
    const auto even = reinterpret_cast<simd::Int4>(blend(upper.first, lower.first, down.steps));
    const auto odd = reinterpret_cast<simd::Int4>(blend(upper.second, lower.second, down.steps));
    return {even & 0xFFFF, odd & 0xFFFF, (even >> 16) & 0xFFFF, (odd >> 16) & 0xFFFF};
}

[[gnu::always_inline]] inline TextureFilter::Channels TextureFilter::sums(simd::Float4 u,
                                                                          simd::Float4 v) const {
    Channels sum{};
    for (int at = 0; at < reads_; ++at) {
        const glm::vec2 offset = stride_ * (static_cast<float>(2 * at + 1 - reads_) / 2);
        const Channels one = read(u + offset.x, v + offset.y);
        sum = {sum.red + one.red, sum.green + one.green, sum.blue + one.blue,
               sum.alpha + one.alpha};
    }
    return sum;
}

void TextureFilter::read_colors(const simd::Float4* u, const simd::Float4* v,
                                std::span<simd::Vec3x4> colors) const {
    const auto full = static_cast<float>(255 * kTexelSteps * reads_);
    for (simd::Vec3x4& color : colors) {
        const Channels sum = sums(*u++, *v++);
        color = {simd::as_floats(sum.red) / full, simd::as_floats(sum.green) / full,
                 simd::as_floats(sum.blue) / full};
    }
    if (mipmaps_->coding == TexelCoding::kLinear) {
        return;
    }
    const auto decoded = [&lights = srgb_lights()](simd::Float4 value) {
        const simd::Int4 at = simd::truncated(value * float{kSrgbSteps} + 0.5F);
        return simd::Float4{lights[at[0]], lights[at[1]], lights[at[2]], lights[at[3]]};
    };
    for (simd::Vec3x4& color : colors) {
        color = {decoded(color.x), decoded(color.y), decoded(color.z)};
    }
}

simd::Float4 TextureFilter::alpha(simd::Float4 u, simd::Float4 v) const {
    return simd::as_floats(sums(u, v).alpha) / static_cast<float>(255 * kTexelSteps * reads_);
}

}  // namespace haft
