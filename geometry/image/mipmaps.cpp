#include "geometry/image/mipmaps.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>

namespace haft {
namespace {

/// Between sRGB bytes and whole numbers that are proportional to light.
class SrgbScale {
public:
    SrgbScale() {
        for (std::size_t byte = 0; byte < lights_.size(); ++byte) {
            const double stored = static_cast<double>(byte) / 255;
            lights_[byte] = static_cast<int>(std::lround(kFull * linear_from_srgb(stored)));
        }
        for (int level = 0; level <= kFull; ++level) {
            const double light = 1.0 * level / kFull;
            bytes_[level] = static_cast<std::uint8_t>(std::lround(255 * srgb_from_linear(light)));
        }
    }

    [[nodiscard]] Rgba8 mean(const Rgba8& a, const Rgba8& b, const Rgba8& c, const Rgba8& d) const {
        const auto channel = [&](int at) {
            return bytes_[(lights_[a[at]] + lights_[b[at]] + lights_[c[at]] + lights_[d[at]] + 2) /
                          4];
        };
        return {channel(0), channel(1), channel(2),
                static_cast<std::uint8_t>((a[3] + b[3] + c[3] + d[3] + 2) / 4)};
    }

private:
    static constexpr int kFull = 255 * 32;  // Fine enough to tell the darkest bytes apart.

    std::array<int, 256> lights_{};
    std::array<std::uint8_t, kFull + 1> bytes_{};
};

// Every other channel of a word has room beside it for the sum.
Rgba8 mean_of_bytes(const std::array<Rgba8, 4>& texels) {
    constexpr std::uint32_t kEveryOther = 0x00FF00FF;
    const auto [a, b, c, d] = std::bit_cast<std::array<std::uint32_t, 4>>(texels);
    const auto mean = [](std::uint32_t w, std::uint32_t x, std::uint32_t y, std::uint32_t z) {
        return ((w & kEveryOther) + (x & kEveryOther) + (y & kEveryOther) + (z & kEveryOther) +
                0x00020002) >>
                   2U &
               kEveryOther;
    };
    return std::bit_cast<Rgba8>(mean(a, b, c, d) | mean(a >> 8U, b >> 8U, c >> 8U, d >> 8U) << 8U);
}

}  // namespace

Texture halved_texture(const Texture& whole, TexelCoding coding) {
    static const SrgbScale srgb;
    Texture half{(whole.width + 1) / 2, (whole.height + 1) / 2};
    half.texels.resize(static_cast<std::size_t>(half.width) * half.height);
    Rgba8* next_texel = half.texels.data();
    const auto row = [&](int y) {
        return &whole.texels[static_cast<std::size_t>(std::min(y, whole.height - 1)) * whole.width];
    };
    for (int y = 0; y < whole.height; y += 2) {
        const Rgba8* upper = row(y);
        const Rgba8* lower = row(y + 1);
        for (int x = 0; x < whole.width; x += 2) {
            const int next = std::min(x + 1, whole.width - 1);
            *next_texel++ = coding == TexelCoding::kSrgb
                                ? srgb.mean(upper[x], upper[next], lower[x], lower[next])
                                : mean_of_bytes({upper[x], upper[next], lower[x], lower[next]});
        }
    }
    return half;
}

Mipmaps::Mipmaps(Texture texture, const TextureMap& map, TexelCoding texel_coding)
    : wrap_u(map.wrap_u), wrap_v(map.wrap_v), nearest(map.nearest), coding(texel_coding) {
    levels.push_back(std::move(texture));
    while (levels.back().texels.size() > 1) {
        levels.push_back(halved_texture(levels.back(), coding));
    }
}

}  // namespace haft
