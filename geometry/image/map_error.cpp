#include "geometry/image/map_error.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "geometry/math/simd.h"

namespace haft {
namespace {

constexpr int kErrorTile = 16;

/// Up to four texels.
struct TexelLanes {
    simd::Vec3x4 color;
    simd::Float4 alpha;
};

inline TexelLanes texel_lanes(const Rgba8* texels, int count) {
    static_assert(std::endian::native == std::endian::little);
    const auto word = [&](int at) {
        return std::bit_cast<std::int32_t>(texels[at < count ? at : 0]);
    };
    const simd::Int4 words{word(0), word(1), word(2), word(3)};
    const auto channel = [&](int at) { return simd::as_floats((words >> (8 * at)) & 255); };
    return {{channel(0), channel(1), channel(2)}, channel(3)};
}

inline simd::Float4 squared_errors(const TexelLanes& a, const TexelLanes& b, MapKind kind) {
    if (kind == MapKind::kNormal) {
        // The chord between the two unit normals, which at these sizes is their angle.
        const simd::Vec3x4 first = a.color + simd::splat(-127.5F);
        const simd::Vec3x4 second = b.color + simd::splat(-127.5F);
        const simd::Float4 cosine =
            dot(first, second) / simd::sqrt(dot(first, first) * dot(second, second));
        return simd::positive(2.0F - 2.0F * cosine) * static_cast<float>(degrees(1) * degrees(1));
    }
    const simd::Vec3x4 off = a.color - b.color;
    if (kind != MapKind::kColor) {
        return dot(off, off) / 3.0F;
    }
    // Luma and chroma are JPEG's.
    const simd::Float4 luma = 0.299F * off.x + 0.587F * off.y + 0.114F * off.z;
    const simd::Float4 blue = 0.564F * (off.z - luma);
    const simd::Float4 red = 0.713F * (off.x - luma);
    const simd::Float4 alpha = a.alpha - b.alpha;
    return luma * luma + (blue * blue + red * red) / 4.0F + alpha * alpha;
}

}  // namespace

MapKind kind_of_map(TextureMap Material::*map) {
    if (map == &Material::color_map || map == &Material::emissive_map) {
        return MapKind::kColor;
    }
    return map == &Material::normal_map ? MapKind::kNormal : MapKind::kData;
}

double map_error(const Texture& first, const Texture& second, MapKind kind,
                 std::span<const std::uint8_t> shown) {
    std::vector<double> tiles;
    for (int top = 0; top < first.height; top += kErrorTile) {
        for (int left = 0; left < first.width; left += kErrorTile) {
            simd::Float4 sums{};
            simd::Float4 counts{};
            const int right = std::min(left + kErrorTile, first.width);
            for (int row = top; row < std::min(top + kErrorTile, first.height); ++row) {
                for (int column = left; column < right; column += simd::kWidth) {
                    const std::size_t at = static_cast<std::size_t>(row) * first.width + column;
                    const int count = right - column;
                    const auto weight = [&](int lane) {
                        return lane < count && (shown.empty() || shown[at + lane] != 0) ? 1 : 0;
                    };
                    const simd::Float4 weights =
                        simd::as_floats(simd::Int4{weight(0), weight(1), weight(2), weight(3)});
                    counts += weights;
                    sums += weights * squared_errors(texel_lanes(&first.texels[at], count),
                                                     texel_lanes(&second.texels[at], count), kind);
                }
            }
            if (simd::sum(counts) > 0) {
                tiles.push_back(static_cast<double>(simd::sum(sums)) / simd::sum(counts));
            }
        }
    }
    std::ranges::sort(tiles, std::greater());
    tiles.resize(tiles.size() / 10 + 1);
    return std::sqrt(std::accumulate(tiles.begin(), tiles.end(), 0.0) /
                     static_cast<double>(tiles.size()));
}

}  // namespace haft
