#include "validate/pictures/scene_materials.h"

#include <algorithm>
#include <utility>

#include "formats/import/fault.h"
#include "formats/import/texture.h"
#include "validate/pictures/staging.h"

namespace haft {

SceneMaterials::SceneMaterials(Where where, Warnings& warnings)
    : where_(std::move(where)), warnings_(warnings) {}

std::shared_ptr<const Mipmaps> SceneMaterials::mipmaps(const TextureMap& map, TexelCoding coding,
                                                       const std::string& material) {
    if (!map.image) {
        return nullptr;
    }
    // Pieces that share an atlas come from the cache each with a copy of it.
    const auto same = std::ranges::find_if(
        maps_, [&](const auto& entry) { return *std::get<0>(entry.first) == *map.image; });
    const auto [entry, is_new] =
        maps_.try_emplace({same == maps_.end() ? map.image : std::get<0>(same->first), map.wrap_u,
                           map.wrap_v, map.nearest, coding});
    if (is_new) {
        try {
            entry->second =
                std::make_shared<const Mipmaps>(decode_texture(*map.image, material), map, coding);
        } catch (const ModelFault& fault) {
            warnings_.push_back({where_, fault.what()});
        }
    }
    return entry->second;
}

std::shared_ptr<const SceneMaterial> SceneMaterials::decoded(const Material& material) {
    const std::string& name = material.name;
    return std::make_shared<const SceneMaterial>(
        SceneMaterial{material, mipmaps(material.color_map, TexelCoding::kSrgb, name),
                      mipmaps(material.normal_map, TexelCoding::kLinear, name),
                      mipmaps(material.surface_map, TexelCoding::kLinear, name),
                      mipmaps(material.occlusion_map, TexelCoding::kLinear, name),
                      mipmaps(material.emissive_map, TexelCoding::kSrgb, name)});
}

SceneMesh SceneMaterials::item_mesh(const BakedItem& item, const Mat4& world_from_item) {
    if (!item.finish) {
        return item_scene_mesh(item, world_from_item);
    }
    return {.mesh = transformed(item.finish->mesh, world_from_item),
            .material = decoded(item.finish->looks.front().material)};
}

void SceneMaterials::dress_model(RasterScene& scene, const Model& model) {
    std::vector<std::shared_ptr<const SceneMaterial>> materials(model.materials.size());
    for (std::size_t at = 0; at < model.primitives.size(); ++at) {
        const Primitive& primitive = model.primitives[at];
        if (primitive.material == kNone || primitive.mesh.uvs.empty()) {
            continue;
        }
        std::shared_ptr<const SceneMaterial>& material = materials[primitive.material];
        if (!material) {
            material = decoded(model.materials[primitive.material]);
        }
        if (material->color || material->normal || material->surface || material->emissive) {
            SceneMesh& shown = scene.meshes[at];
            shown.color = Vec3(1);
            shown.material = material;
            if (primitive.skin != kNone) {
                shown.mesh.tangents.clear();  // Posing leaves them as they were bound.
            }
        }
    }
}

}  // namespace haft
