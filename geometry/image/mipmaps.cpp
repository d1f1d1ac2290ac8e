#include "geometry/image/mipmaps.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

namespace haft {
namespace {

// A patch seen at a slant is long and thin. One blurred read would smear it, so it takes several.
constexpr double kMostPatchReads = 6;

/// Between stored bytes and whole numbers that are proportional to light.
class TexelScale {
public:
    explicit TexelScale(TexelCoding coding) {
        const bool srgb = coding == TexelCoding::kSrgb;
        for (std::size_t byte = 0; byte < lights_.size(); ++byte) {
            const double stored = static_cast<double>(byte) / 255;
            lights_[byte] =
                static_cast<int>(std::lround(kFull * (srgb ? linear_from_srgb(stored) : stored)));
        }
        for (int level = 0; level <= kFull; ++level) {
            const double light = 1.0 * level / kFull;
            bytes_[level] = static_cast<std::uint8_t>(
                std::lround(255 * (srgb ? srgb_from_linear(light) : light)));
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

// Interpolates a table, as a picture needs this for every pixel. It is within 1e-7 of the curve.
Vec4 decoded_by_table(Vec4 color) {
    constexpr int kSteps = 255 * 16;
    static const std::array<double, kSteps + 2> table = [] {
        std::array<double, kSteps + 2> lights{};
        for (int step = 0; step < std::ssize(lights); ++step) {
            lights[step] = linear_from_srgb(1.0 * step / kSteps);
        }
        return lights;
    }();
    for (int channel = 0; channel < 3; ++channel) {
        const double at = std::clamp(color[channel], 0.0, 1.0) * kSteps;
        const int step = static_cast<int>(at);
        color[channel] = table[step] + (at - step) * (table[step + 1] - table[step]);
    }
    return color;
}

}  // namespace

Texture halved_texture(const Texture& whole, TexelCoding coding) {
    static const TexelScale linear(TexelCoding::kLinear);
    static const TexelScale srgb(TexelCoding::kSrgb);
    const TexelScale& scale = coding == TexelCoding::kSrgb ? srgb : linear;
    Texture half{(whole.width + 1) / 2, (whole.height + 1) / 2};
    half.texels.reserve(static_cast<std::size_t>(half.width) * half.height);
    const auto row = [&](int y) {
        return &whole.texels[static_cast<std::size_t>(std::min(y, whole.height - 1)) * whole.width];
    };
    for (int y = 0; y < whole.height; y += 2) {
        const Rgba8* upper = row(y);
        const Rgba8* lower = row(y + 1);
        for (int x = 0; x < whole.width; x += 2) {
            const int next = std::min(x + 1, whole.width - 1);
            half.texels.push_back(scale.mean(upper[x], upper[next], lower[x], lower[next]));
        }
    }
    return half;
}

Mipmaps::Mipmaps(Texture texture, TextureMap map, TexelCoding coding)
    : map_(std::move(map)), coding_(coding) {
    levels_.push_back(std::move(texture));
    while (levels_.back().texels.size() > 1) {
        levels_.push_back(halved_texture(levels_.back(), coding));
    }
}

Vec4 Mipmaps::at_level(const Vec2& uv, double level) const {
    const auto finer = static_cast<std::size_t>(level);
    const double fraction = level - static_cast<double>(finer);
    const Vec4 value = sample_texture(levels_[finer], map_, uv);
    return fraction > 0 ? glm::mix(value, sample_texture(levels_[finer + 1], map_, uv), fraction)
                        : value;
}

Vec4 Mipmaps::mean(const TexturePatch& patch) const {
    const Vec2 size(levels_.front().width, levels_.front().height);
    const double across = glm::length(patch.per_x * size);
    const double down = glm::length(patch.per_y * size);
    Vec4 sum(0);
    if (!std::isfinite(across + down + patch.uv.x + patch.uv.y)) {
        sum = sample_texture(levels_.back(), map_, Vec2(0.5));
    } else if (across <= 1 && down <= 1) {
        sum = sample_texture(levels_.front(), map_, patch.uv);
    } else {
        const double longer = std::max(across, down);
        const double shorter = std::max(1.0, std::min(across, down));
        const double reads = std::clamp(std::round(longer / shorter), 1.0, kMostPatchReads);
        const double level = std::min(std::log2(std::max(shorter, longer / reads)),
                                      static_cast<double>(levels_.size() - 1));
        const Vec2& along = across > down ? patch.per_x : patch.per_y;
        for (int read = 0; read < reads; ++read) {
            sum += at_level(patch.uv + along * ((read + 0.5) / reads - 0.5), level) / reads;
        }
    }
    return coding_ == TexelCoding::kSrgb ? decoded_by_table(sum) : sum;
}

}  // namespace haft
