#include "formats/gltf/weights.h"

#include <set>

#include "formats/gltf/container.h"
#include "formats/gltf/write/glb_builder.h"
#include "formats/image/texture.h"

namespace haft::formats {
namespace {

std::size_t decoded_image_bytes(std::string_view image) {
    const Vec2 size = image_size(image);
    return static_cast<std::size_t>(4 * size.x * size.y);
}

// The value of every member called `key`, at any depth.
void gather_indices(const GltfJson& json, const char* key, std::set<std::size_t>& found) {
    if (json.contains(key)) {
        found.insert(json[key].get<std::size_t>());
    }
    for (const GltfJson& child : json) {
        if (child.is_structured()) {
            gather_indices(child, key, found);
        }
    }
}

}  // namespace

FileWeight weigh_file(const std::string& bytes) {
    if (!bytes.starts_with(kGlbMagic)) {
        return {bytes.starts_with("\x89PNG") ? decoded_image_bytes(bytes) : bytes.size()};
    }
    const GltfChunks chunks = gltf_chunks(bytes);
    GltfJson json = GltfJson::parse(chunks.json);
    const auto view_of = [&](const GltfJson& owner) {
        const GltfJson& view = json["bufferViews"][owner["bufferView"].get<std::size_t>()];
        return std::string_view(*chunks.binary)
            .substr(view.value("byteOffset", 0U), view["byteLength"]);
    };
    FileWeight weight{bytes.size()};
    std::set<std::size_t> counted_images;
    for (const GltfJson& material : json.value("materials", GltfJson())) {
        std::set<std::size_t> textures;
        std::set<std::size_t> images;
        gather_indices(material, "index", textures);
        for (const std::size_t texture : textures) {
            gather_indices(json["textures"][texture], "source", images);
        }
        FileShare share{"the maps of \"" + material.value("name", "") + '"'};
        for (const std::size_t image : images) {
            if (counted_images.insert(image).second) {
                const std::string_view encoded = view_of(json["images"][image]);
                share.bytes += encoded.size();
                weight.decoded += decoded_image_bytes(encoded) - encoded.size();
            }
        }
        weight.shares.push_back(share);
    }
    for (const GltfJson& mesh : json.value("meshes", GltfJson())) {
        FileShare& share =
            weight.shares.emplace_back(FileShare{"the mesh \"" + mesh.value("name", "") + '"'});
        for (const GltfJson& primitive : mesh["primitives"]) {
            share.bytes +=
                view_of(json["accessors"][primitive["indices"].get<std::size_t>()]).size();
            for (const GltfJson& accessor : primitive["attributes"]) {
                share.bytes += view_of(json["accessors"][accessor.get<std::size_t>()]).size();
            }
        }
    }
    return weight;
}

}  // namespace haft::formats
