#include "geometry/image/texture.h"

#include <algorithm>
#include <cmath>

namespace haft {
namespace {

std::size_t wrapped_texel(double index, int size, TextureWrap wrap) {
    if (wrap == TextureWrap::kRepeat) {
        index -= size * std::floor(index / size);
    } else if (wrap == TextureWrap::kMirror) {
        index -= 2.0 * size * std::floor(index / (2.0 * size));
        index = std::min(index, 2.0 * size - 1 - index);
    }
    return index > 0 ? static_cast<std::size_t>(std::min(index, size - 1.0)) : 0;
}

struct TexelPair {
    std::size_t first = 0;
    std::size_t next = 0;
    double fraction = 0;  // Of the way to the next.
};

TexelPair texels_about(double at, int size, TextureWrap wrap) {
    if (at >= 0 && at < size - 1) {
        const int first = static_cast<int>(at);
        return {static_cast<std::size_t>(first), static_cast<std::size_t>(first) + 1, at - first};
    }
    const double first = std::floor(at);
    return {wrapped_texel(first, size, wrap), wrapped_texel(first + 1, size, wrap), at - first};
}

}  // namespace

Vec4 sample_texture(const Texture& texture, const TextureMap& map, const Vec2& uv) {
    const Vec2 at = uv * Vec2(texture.width, texture.height) - (map.nearest ? 0 : 0.5);
    const TexelPair across = texels_about(at.x, texture.width, map.wrap_u);
    const TexelPair down = texels_about(at.y, texture.height, map.wrap_v);
    const Rgba8* const upper = &texture.texels[down.first * texture.width];
    const Rgba8* const lower = &texture.texels[down.next * texture.width];
    Vec4 value(0);
    for (int channel = 0; channel < 4; ++channel) {
        const auto along = [&](const Rgba8* row) {
            const int first = row[across.first][channel];
            return first + across.fraction * (row[across.next][channel] - first);
        };
        const double above = along(upper);
        value[channel] = map.nearest ? upper[across.first][channel]
                                     : above + down.fraction * (along(lower) - above);
    }
    return value / 255.0;
}

// The curve, here and below, is that of IEC 61966-2-1.
double linear_from_srgb(double value) {
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

double srgb_from_linear(double value) {
    return value <= 0.0031308 ? value * 12.92 : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
}

Vec4 decode_srgb_color(Vec4 color) {
    for (int channel = 0; channel < 3; ++channel) {
        color[channel] = linear_from_srgb(color[channel]);
    }
    return color;
}

}  // namespace haft
