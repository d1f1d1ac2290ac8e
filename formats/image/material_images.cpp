#include "formats/image/material_images.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <vector>

#include "core/parallel.h"
#include "formats/image/map_encoding.h"
#include "formats/image/texture.h"
#include "geometry/mesh/material_maps.h"

namespace haft::formats {
namespace {

// An artist's own PNG is not given up for less than this.
constexpr std::size_t kLeastBytesSaved = 16000;

std::shared_ptr<const std::string> shipped_image(const TextureMap& map, MapKind kind,
                                                 TextureFormat format) {
    // Every texel of pixel art is seen by itself.
    format = map.nearest ? TextureFormat::kPng : format;
    if (map.image && (format == TextureFormat::kPng || !map.image->starts_with("\x89PNG") ||
                      map.image->size() < kLeastBytesSaved)) {
        return map.image;
    }
    auto image = std::make_shared<const std::string>(encode_map(*map.texture, kind, format));
    return map.image && image->size() + kLeastBytesSaved > map.image->size() ? map.image : image;
}

}  // namespace

void decode_images(std::span<Material* const> materials) {
    struct Distinct {
        const Material* first_user;
        std::vector<TextureMap*> users;
    };
    std::vector<Distinct> distinct;
    std::map<std::string_view, std::size_t> numbers;
    for (Material* material : materials) {
        for (const auto member : kMaterialMaps) {
            if (TextureMap& map = material->*member; map.image) {
                const auto [number, is_new] = numbers.emplace(*map.image, distinct.size());
                if (is_new) {
                    distinct.push_back({material});
                }
                distinct[number->second].users.push_back(&map);
            }
        }
    }
    for_each_index(distinct.size(), [&](std::size_t at) {
        const auto texture = std::make_shared<const Texture>(
            decode_texture(*distinct[at].users.front()->image, distinct[at].first_user->name));
        for (TextureMap* map : distinct[at].users) {
            map->texture = texture;
        }
    });
}

void encode_images(std::span<Material* const> materials, TextureFormat format) {
    struct Distinct {
        MapKind kind;
        std::vector<TextureMap*> users;
    };
    std::vector<Distinct> distinct;
    for (Material* material : materials) {
        for (const auto member : kMaterialMaps) {
            TextureMap& map = material->*member;
            if (!map.texture) {
                continue;
            }
            auto same = std::ranges::find_if(distinct, [&](const Distinct& one) {
                return one.users.front()->texture == map.texture && one.kind == kind_of_map(member);
            });
            if (same == distinct.end()) {
                same = distinct.insert(same, {kind_of_map(member)});
            }
            same->users.push_back(&map);
        }
    }
    for_each_index(distinct.size(), [&](std::size_t at) {
        const auto image = shipped_image(*distinct[at].users.front(), distinct[at].kind, format);
        for (TextureMap* map : distinct[at].users) {
            map->image = image;
            map->texture = nullptr;
        }
    });
}

}  // namespace haft::formats
