#include "bake/texture/map_sizes.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <optional>

#include "geometry/image/map_error.h"
#include "geometry/image/mipmaps.h"
#include "geometry/mesh/material_maps.h"

namespace haft::bake {
namespace {

// Encoding adds an error of its own, so these are about half of what it may.
constexpr double kHalvingErrorLevels = 2;
constexpr double kHalvingErrorDegrees = 0.4;
constexpr int kSmallestHalvedMap = 32;
constexpr std::size_t kMostWholeSurfaceTexels = std::size_t{512} * 512;
constexpr std::size_t kLightestFoldedImage =
    200;  // In bytes. A kept image under it weighs nothing.

// The value that every shown texel has in these channels, to within one level.
std::optional<Vec4> flat_value(const TextureMap& map, std::span<const std::uint8_t> shown,
                               int first_channel, int end_channel) {
    if (map.image && map.image->size() < kLightestFoldedImage) {
        return std::nullopt;
    }
    const Rgba8* first = nullptr;
    for (std::size_t at = 0; map.texture && at < map.texture->texels.size(); ++at) {
        if (shown.size() == map.texture->texels.size() && shown[at] == 0) {
            continue;
        }
        const Rgba8& texel = map.texture->texels[at];
        first = first == nullptr ? &texel : first;
        for (int channel = first_channel; channel < end_channel; ++channel) {
            if (std::abs(texel[channel] - (*first)[channel]) > 1) {
                return std::nullopt;
            }
        }
    }
    if (first == nullptr) {
        return std::nullopt;
    }
    return Vec4((*first)[0], (*first)[1], (*first)[2], (*first)[3]) / 255.0;
}

Texture halved_map(const Texture& texture, TextureMap Material::*map) {
    return halved_texture(
        texture, kind_of_map(map) == MapKind::kColor ? TexelCoding::kSrgb : TexelCoding::kLinear);
}

// As bilinear filtering shows it at twice the size.
Texture doubled_texture(const Texture& half) {
    Texture whole{2 * half.width, 2 * half.height, std::vector<Rgba8>(4 * half.texels.size())};
    const auto other = [](int at, int count) {
        return std::clamp(at / 2 + (at % 2 == 0 ? -1 : 1), 0, count - 1);
    };
    Rgba8* texel = whole.texels.data();
    for (int y = 0; y < whole.height; ++y) {
        const Rgba8* near = &half.texels[static_cast<std::size_t>(y / 2) * half.width];
        const Rgba8* far =
            &half.texels[static_cast<std::size_t>(other(y, half.height)) * half.width];
        for (int x = 0; x < whole.width; ++x, ++texel) {
            const int beside = other(x, half.width);
            for (int channel = 0; channel < 4; ++channel) {
                (*texel)[channel] = (9 * near[x / 2][channel] + 3 * near[beside][channel] +
                                     3 * far[x / 2][channel] + far[beside][channel] + 8) /
                                    16;
            }
        }
    }
    return whole;
}

// Most maps are full of detail, and a band across the middle says so at little cost.
bool may_be_halved(const Texture& whole, TextureMap Material::*map,
                   std::span<const std::uint8_t> shown, double limit) {
    const auto first = static_cast<std::ptrdiff_t>(whole.height / 4) * 2 * whole.width;
    const int count = kSmallestHalvedMap * whole.width;
    const Texture band{whole.width,
                       kSmallestHalvedMap,
                       {whole.texels.begin() + first, whole.texels.begin() + first + count}};
    return map_error(band, doubled_texture(halved_map(band, map)), kind_of_map(map),
                     shown.empty() ? shown : shown.subspan(first, count)) < 2 * limit;
}

}  // namespace

void fold_flat_maps(Material& material, std::span<const std::uint8_t> shown) {
    if (const auto color = flat_value(material.color_map, shown, 0, 4)) {
        material.base_color *= decode_srgb_color(*color);
        material.color_map = {};
    }
    if (const auto surface = flat_value(material.surface_map, shown, 1, 3)) {
        material.roughness *= surface->g;
        material.metallic *= surface->b;
        material.surface_map = {};
    }
    if (const auto open = flat_value(material.occlusion_map, shown, 0, 1); open && open->r > 0.99) {
        material.occlusion_map = {};
    }
    if (const auto normal = flat_value(material.normal_map, shown, 0, 2);
        normal && glm::distance(Vec2(*normal), Vec2(0.5)) < 0.01) {
        material.normal_map = {};
    }
    if (const auto light = flat_value(material.emissive_map, shown, 0, 3)) {
        material.emissive *= Vec3(decode_srgb_color(*light));
        material.emissive_map = {};
    }
    if (const auto film = flat_value(material.film_map, shown, 0, 1)) {
        material.iridescent = film->r > 0.5;
        material.film_map = {};
    }
}

void halve_if_unseen(Material& material, TextureMap Material::*map,
                     std::span<const std::uint8_t> shown) {
    const std::shared_ptr<const Texture> whole = (material.*map).texture;
    if (!whole || std::min(whole->width, whole->height) < 2 * kSmallestHalvedMap) {
        return;
    }
    const MapKind kind = kind_of_map(map);
    const double limit = kind == MapKind::kNormal ? kHalvingErrorDegrees : kHalvingErrorLevels;
    std::shared_ptr<const Texture> best = whole;
    if (may_be_halved(*whole, map, shown, limit)) {
        for (const bool twice : {false, true}) {
            auto half = std::make_shared<const Texture>(halved_map(*best, map));
            const Texture seen = doubled_texture(twice ? doubled_texture(*half) : *half);
            if (map_error(*whole, seen, kind, shown) > limit) {
                break;
            }
            best = half;
        }
    }
    // Fine grain in roughness and metal hardly shows beside that of tone and relief, and packs
    // worst.
    if (kind == MapKind::kData && best == whole && whole->texels.size() > kMostWholeSurfaceTexels) {
        best = std::make_shared<const Texture>(halved_map(*whole, map));
    }
    for (const auto member : kMaterialMaps) {
        if ((material.*member).texture == whole) {
            (material.*member).texture = best;
        }
    }
}

void limit_map_sizes(Material& material, int size) {
    std::map<std::shared_ptr<const Texture>, std::shared_ptr<const Texture>> halves;
    for (const auto member : kMaterialMaps) {
        TextureMap& map = material.*member;
        while (map.texture && std::max(map.texture->width, map.texture->height) > size) {
            std::shared_ptr<const Texture>& half = halves[map.texture];
            if (!half) {
                half = std::make_shared<const Texture>(halved_map(*map.texture, member));
            }
            map.texture = half;
            map.image = nullptr;
        }
    }
}

}  // namespace haft::bake
