#include "geometry/image/map_error.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

namespace haft {
namespace {

constexpr int kErrorTile = 16;

// Luma and chroma are JPEG's.
float squared_color_error(const Rgba8& a, const Rgba8& b) {
    const glm::vec4 off(a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]);
    const float luma = 0.299F * off.r + 0.587F * off.g + 0.114F * off.b;
    const float blue = 0.564F * (off.b - luma);
    const float red = 0.713F * (off.r - luma);
    return luma * luma + (blue * blue + red * red) / 4 + off.a * off.a;
}

// The chord between the two unit normals, which at these sizes is their angle.
float squared_normal_error(const Rgba8& a, const Rgba8& b) {
    const glm::vec3 first = glm::vec3(a[0], a[1], a[2]) - 127.5F;
    const glm::vec3 second = glm::vec3(b[0], b[1], b[2]) - 127.5F;
    const float cosine =
        glm::dot(first, second) / std::sqrt(glm::dot(first, first) * glm::dot(second, second));
    return std::max(0.0F, 2 - 2 * cosine) * static_cast<float>(degrees(1) * degrees(1));
}

float squared_data_error(const Rgba8& a, const Rgba8& b) {
    const glm::vec3 off(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
    return glm::dot(off, off) / 3;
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
            float sum = 0;
            int count = 0;
            for (int row = top; row < std::min(top + kErrorTile, first.height); ++row) {
                const std::size_t start = static_cast<std::size_t>(row) * first.width + left;
                const std::size_t end = start + std::min(kErrorTile, first.width - left);
                for (std::size_t at = start; at < end; ++at) {
                    const Rgba8& a = first.texels[at];
                    const Rgba8& b = second.texels[at];
                    if (shown.empty() || shown[at] != 0) {
                        ++count;
                        sum += kind == MapKind::kColor    ? squared_color_error(a, b)
                               : kind == MapKind::kNormal ? squared_normal_error(a, b)
                                                          : squared_data_error(a, b);
                    }
                }
            }
            if (count > 0) {
                tiles.push_back(static_cast<double>(sum) / count);
            }
        }
    }
    std::ranges::sort(tiles, std::greater());
    tiles.resize(tiles.size() / 10 + 1);
    return std::sqrt(std::accumulate(tiles.begin(), tiles.end(), 0.0) /
                     static_cast<double>(tiles.size()));
}

}  // namespace haft
