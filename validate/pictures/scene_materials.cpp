#include "validate/pictures/scene_materials.h"

#include "validate/pictures/staging.h"

#include "asset/pairing/posing.h"
#include "geometry/mesh/material_maps.h"

namespace haft::validate {

std::shared_ptr<const Mipmaps> SceneMaterials::mipmaps(const TextureMap& map, TexelCoding coding) {
    // The renderer has one set of UVs. An item's other maps reach it through its atlas.
    if (!map.texture || !reads_plain_uvs(map)) {
        return nullptr;
    }
    const MapKey key{map.texture, map.wrap_u, map.wrap_v, map.nearest, coding};
    if (const auto known = maps_.find(key); known != maps_.end()) {
        return known->second;
    }
    return maps_[key] = std::make_shared<const Mipmaps>(*map.texture, map, coding);
}

std::shared_ptr<const SceneMaterial> SceneMaterials::scene_material(const Material& material) {
    return std::make_shared<const SceneMaterial>(
        SceneMaterial{material, mipmaps(material.color_map, TexelCoding::kSrgb),
                      mipmaps(material.normal_map, TexelCoding::kLinear),
                      mipmaps(material.surface_map, TexelCoding::kLinear),
                      mipmaps(material.occlusion_map, TexelCoding::kLinear),
                      mipmaps(material.emissive_map, TexelCoding::kSrgb)});
}

SceneMesh SceneMaterials::item_mesh(const BakedItem& item, const Mat4& world_from_item) {
    if (!item.finish) {
        return item_scene_mesh(item, world_from_item);
    }
    return {.mesh = transformed(item.finish->mesh, world_from_item),
            .material = scene_material(item.finish->looks.front().material)};
}

SceneMesh SceneMaterials::item_mesh(const Attachment& attachment, const Pose& pose) {
    const BakedItem& item = *attachment.item;
    SceneMesh shown{.mesh = posed_mesh(attachment, shipped_mesh(item), pose)};
    if (item.finish) {
        shown.material = scene_material(item.finish->looks.front().material);
    } else if (!attachment.skinning) {
        shown.shading = Shading::kMetal;
    }
    return shown;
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
            material = scene_material(model.materials[primitive.material]);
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

}  // namespace haft::validate
