#include "formats/gltf/write/material_writer.h"

#include <algorithm>
#include <cmath>

namespace haft::formats {
namespace {

constexpr const char* kWebpTextures = "EXT_texture_webp";

constexpr int kGltfNearest = 9728;
constexpr int kGltfLinear = 9729;
constexpr int kGltfLinearMipmapLinear = 9987;
constexpr int kGltfClamp = 33071;
constexpr int kGltfMirror = 33648;
constexpr int kGltfRepeat = 10497;

int gltf_wrap_code(TextureWrap wrap) {
    if (wrap == TextureWrap::kClamp) {
        return kGltfClamp;
    }
    return wrap == TextureWrap::kMirror ? kGltfMirror : kGltfRepeat;
}

GltfJson texture_transform_json(const Mat3& image_from_uv) {
    const Vec2 u(image_from_uv[0]);
    const double rotation = std::atan2(-u.y, u.x);
    const Vec2 v_direction(std::sin(rotation), std::cos(rotation));
    return {{"offset", {image_from_uv[2].x, image_from_uv[2].y}},
            {"rotation", rotation + 0.0},
            {"scale", {glm::length(u), glm::dot(Vec2(image_from_uv[1]), v_direction)}}};
}

GltfJson mythril_film() {
    return {{"iridescenceFactor", 0.35},
            {"iridescenceIor", 1.5},
            {"iridescenceThicknessMinimum", 120},
            {"iridescenceThicknessMaximum", 420}};
}

}  // namespace

GltfJson MaterialWriter::texture_info(const TextureMap& map) {
    const std::string& bytes = *map.image;
    const bool is_webp = bytes.starts_with("RIFF");
    const auto [image, is_new] = images_.emplace(bytes, 0);
    if (is_new) {
        const int view = glb_.add_view(std::as_bytes(std::span(bytes)), ViewTarget::kData);
        const char* type = bytes.starts_with("\x89PNG") ? "image/png" : "image/jpeg";
        image->second =
            glb_.add("images", {{"bufferView", view}, {"mimeType", is_webp ? "image/webp" : type}});
    }
    const int sampler =
        glb_.add_once("samplers", {{"magFilter", map.nearest ? kGltfNearest : kGltfLinear},
                                   {"minFilter", kGltfLinearMipmapLinear},
                                   {"wrapS", gltf_wrap_code(map.wrap_u)},
                                   {"wrapT", gltf_wrap_code(map.wrap_v)}});
    GltfJson texture = {{"source", image->second}};
    if (is_webp) {
        // It is required, since a second image to fall back on would undo the saving.
        glb_.use_extension(kWebpTextures);
        glb_.add_once("extensionsRequired", kWebpTextures);
        texture = {{"extensions", {{kWebpTextures, texture}}}};
    }
    texture["sampler"] = sampler;
    GltfJson info = {{"index", glb_.add_once("textures", std::move(texture))}};
    if (map.on_second_uvs) {
        info["texCoord"] = 1;
    }
    if (map.image_from_uv != Mat3(1)) {
        glb_.use_extension("KHR_texture_transform");
        info["extensions"]["KHR_texture_transform"] = texture_transform_json(map.image_from_uv);
    }
    return info;
}

GltfJson MaterialWriter::json(const Material& material) {
    const auto put_map = [&](GltfJson& holder, const char* key, const TextureMap& map) {
        if (map.image) {
            holder[key] = texture_info(map);
        }
    };
    GltfJson pbr = GltfJson::object();
    if (const Vec4 color = glm::clamp(material.base_color, 0.0, 1.0); color != Vec4(1)) {
        pbr["baseColorFactor"] = {color.r, color.g, color.b, color.a};
    }
    pbr["metallicFactor"] = std::clamp(material.metallic, 0.0, 1.0);
    pbr["roughnessFactor"] = std::clamp(material.roughness, 0.0, 1.0);
    put_map(pbr, "baseColorTexture", material.color_map);
    put_map(pbr, "metallicRoughnessTexture", material.surface_map);

    GltfJson json = {{"name", material.name}, {"pbrMetallicRoughness", std::move(pbr)}};
    put_map(json, "normalTexture", material.normal_map);
    if (material.normal_map.image && material.normal_scale != 1) {
        json["normalTexture"]["scale"] = material.normal_scale;
    }
    put_map(json, "occlusionTexture", material.occlusion_map);
    if (material.occlusion_map.image && material.occlusion_strength != 1) {
        json["occlusionTexture"]["strength"] = std::clamp(material.occlusion_strength, 0.0, 1.0);
    }
    if (material.alpha_mode != AlphaMode::kOpaque) {
        json["alphaMode"] = material.alpha_mode == AlphaMode::kMask ? "MASK" : "BLEND";
    }
    if (material.alpha_mode == AlphaMode::kMask) {
        json["alphaCutoff"] = material.alpha_cutoff;
    }
    if (material.double_sided) {
        json["doubleSided"] = true;
    }
    const auto extend = [&](const char* name, GltfJson value) {
        glb_.use_extension(name);
        json["extensions"][name] = std::move(value);
    };
    if (material.emissive != Vec3(0)) {
        json["emissiveFactor"] = gltf_array(glm::clamp(material.emissive, 0.0, 1.0));
        put_map(json, "emissiveTexture", material.emissive_map);
        if (material.emissive_strength != 1) {
            extend("KHR_materials_emissive_strength",
                   {{"emissiveStrength", material.emissive_strength}});
        }
    }
    if (material.iridescent) {
        GltfJson film = mythril_film();
        put_map(film, "iridescenceTexture", material.film_map);
        extend("KHR_materials_iridescence", std::move(film));
    }
    return json;
}

}  // namespace haft::formats
