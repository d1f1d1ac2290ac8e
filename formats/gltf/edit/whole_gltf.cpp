#include "formats/gltf/edit/whole_gltf.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "core/error.h"
#include "core/figure_text.h"
#include "core/files.h"
#include "core/model_fault.h"
#include "formats/gltf/container.h"
#include "formats/gltf/edit/content.h"
#include "formats/gltf/edit/edits.h"
#include "formats/gltf/expand.h"

namespace haft::formats {
namespace {

constexpr const char* kTextureTransform = "KHR_texture_transform";

std::string bytes_at_uri(const std::string& uri, const ReferenceScope& scope) {
    std::optional<std::string> bytes = decode_data_uri(uri);
    return bytes ? std::move(*bytes) : read_file(file_of_uri(scope, uri));
}

const char* image_media_type(std::string_view bytes) {
    if (bytes.starts_with("\x89PNG")) {
        return "image/png";
    }
    if (bytes.starts_with("\xff\xd8")) {
        return "image/jpeg";
    }
    if (bytes.starts_with("RIFF")) {
        return "image/webp";
    }
    if (bytes.starts_with("\xabKTX")) {
        return "image/ktx2";
    }
    throw ModelFault("one of its images is not PNG, JPEG, WebP or KTX2");
}

/// Takes the choice of UVs out of a reference to a texture, and returns it.
GltfJson take_uv_choice(GltfJson& reference) {
    GltfJson choice = {{"set", reference.value("texCoord", 0)}};
    reference.erase("texCoord");
    if (reference.contains("extensions") && reference["extensions"].contains(kTextureTransform)) {
        choice["transform"] = reference["extensions"][kTextureTransform];
        reference.erase("extensions");
    }
    return choice;
}

void keep_textures_on(const GltfJson& uvs, GltfJson& object) {
    for (auto member = object.begin(); member != object.end();) {
        if (member->is_object() && member.key().ends_with("Texture")) {
            if (take_uv_choice(*member) != uvs) {
                member = object.erase(member);
                continue;
            }
        } else if (member->is_object() && member.key() != "extras") {
            keep_textures_on(uvs, *member);
        }
        ++member;
    }
}

/// Adds `offset` to each `key` of an object, or of an object at any depth inside it.
void renumber(GltfJson& object, const std::string& key, std::size_t offset) {
    for (auto member = object.begin(); member != object.end(); ++member) {
        if (member.key() == key && member->is_number_unsigned()) {
            *member = member->get<std::size_t>() + offset;
        } else if (member->is_object() && member.key() != "extras") {
            renumber(*member, key, offset);
        }
    }
}

bool draws_on_any(const GltfJson& texture, const std::set<std::size_t>& images) {
    return (texture.contains("source") && images.contains(texture["source"].get<std::size_t>())) ||
           std::any_of(texture.begin(), texture.end(), [&](const GltfJson& inner) {
               return inner.is_object() && draws_on_any(inner, images);
           });
}

/// Takes out of a material each map that needs one of these images.
void drop_maps_of(const std::set<std::size_t>& images, const GltfJson& textures, GltfJson& object) {
    for (auto member = object.begin(); member != object.end();) {
        if (member->is_object() && member.key().ends_with("Texture") &&
            draws_on_any(textures.at(member->at("index").get<std::size_t>()), images)) {
            member = object.erase(member);
            continue;
        }
        if (member->is_object() && member.key() != "extras") {
            drop_maps_of(images, textures, *member);
        }
        ++member;
    }
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): the JSON library's own constructor, making a null.
struct WholeGltf::Content : GltfContent {
    std::filesystem::path path;

    void take_in_buffers(const std::string& embedded, const ReferenceScope& scope) {
        std::vector<std::string> buffers;
        std::string_view unclaimed = embedded;
        for (const GltfJson& buffer : gltf_list(json, "buffers")) {
            const std::string uri = buffer.value("uri", "");
            buffers.push_back(uri.empty() ? std::string(std::exchange(unclaimed, {}))
                                          : bytes_at_uri(uri, scope));
        }
        expand_gltf(json, buffers);
        std::vector<std::size_t> starts;
        starts.reserve(buffers.size());
        for (const std::string& buffer : buffers) {
            starts.push_back(append(buffer));
        }
        for (std::size_t at = 0; json.contains("bufferViews") && at < json["bufferViews"].size();
             ++at) {
            GltfJson& view = json["bufferViews"][at];
            const auto buffer = view.at("buffer").get<std::size_t>();
            if (buffer >= starts.size()) {
                throw ModelFault("a buffer view has no buffer");
            }
            view["byteOffset"] = starts[buffer] + view.value("byteOffset", std::size_t{0});
            view["buffer"] = 0;
        }
    }

    void leave_out_missing_images(const ReferenceScope& scope, GltfReading& reading) {
        const GltfJson images = gltf_list(json, "images");
        std::set<std::size_t> missing;
        for (std::size_t at = 0; at < images.size(); ++at) {
            const std::string uri = images[at].value("uri", "");
            if (uri.empty() || decode_data_uri(uri)) {
                continue;
            }
            const std::filesystem::path file = file_of_uri(scope, uri);
            if (std::error_code absent; exists(file, absent)) {
                reading.files.push_back(file);
            } else {
                reading.missed.push_back(file);
                missing.insert(at);
            }
        }
        if (missing.empty()) {
            return;
        }
        reading.warnings.push_back(
            {Where{path.string()},
             fmt::format("its copy goes without {} that cannot be found, such as {}",
                         counted(missing.size(), "image"),
                         images[*missing.begin()]["uri"].get<std::string>())});
        const GltfJson textures = gltf_list(json, "textures");
        for (GltfJson& material : json["materials"]) {
            drop_maps_of(missing, textures, material);
        }
        for (const char* list : {"textures", "images", "samplers"}) {
            drop_unused(*this, list);
        }
        drop_empty_lists(json);
    }

    void take_in_images(const ReferenceScope& scope) {
        // Adding a key moves the others, so the list is edited apart.
        GltfJson images = gltf_list(json, "images");
        for (GltfJson& image : images) {
            if (image.contains("uri")) {
                const std::string bytes = bytes_at_uri(image["uri"], scope);
                image.erase("uri");
                image["mimeType"] = image_media_type(bytes);
                image["bufferView"] = add_view(bytes);
            }
        }
        if (!images.empty()) {
            json["images"] = std::move(images);
        }
    }
};

WholeGltf::WholeGltf(std::string bytes, const std::filesystem::path& path, const Folders& allowed,
                     GltfReading* reading) try
    : content_(std::make_unique<Content>()) {
    const GltfChunks chunks = gltf_chunks(std::move(bytes));
    content_->json = GltfJson::parse(chunks.json);
    content_->path = path;
    const ReferenceScope scope(path, allowed);
    content_->take_in_buffers(chunks.binary.value_or(""), scope);
    if (reading != nullptr) {
        content_->leave_out_missing_images(scope, *reading);
    }
    content_->take_in_images(scope);
} catch (const GltfJson::exception&) {
    throw InputError({path.string()}, "it is not valid glTF; export it again");
} catch (const ModelFault& fault) {
    throw InputError({path.string()}, fault.what());
}

WholeGltf::~WholeGltf() = default;

void WholeGltf::restore_materials(const WholeGltf& source) try {
    const Content& from = *source.content_;
    GltfJson& json = content_->json;
    // The source's go after those that the document has.
    const std::size_t images = gltf_list(json, "images").size();
    const std::size_t samplers = gltf_list(json, "samplers").size();
    const std::size_t textures = gltf_list(json, "textures").size();
    std::size_t index = 0;
    for (GltfJson& material : gltf_list(from.json, "materials")) {
        GltfJson base = material.value("pbrMetallicRoughness", GltfJson::object())
                            .value("baseColorTexture", GltfJson::object());
        keep_textures_on(take_uv_choice(base), material);
        renumber(material, "index", textures);
        json["materials"][index++] = std::move(material);
    }
    for (GltfJson& image : gltf_list(from.json, "images")) {
        image["bufferView"] = content_->add_view(from.view_bytes(image.at("bufferView")));
        json["images"].push_back(std::move(image));
    }
    for (GltfJson& sampler : gltf_list(from.json, "samplers")) {
        json["samplers"].push_back(std::move(sampler));
    }
    for (GltfJson& texture : gltf_list(from.json, "textures")) {
        renumber(texture, "source", images);
        renumber(texture, "sampler", samplers);
        json["textures"].push_back(std::move(texture));
    }
    std::set<std::string> used;
    for (const char* list : {"materials", "textures", "samplers", "images"}) {
        gather_extension_names(gltf_list(json, list), used);
    }
    for (const std::string& name : used) {
        GltfJson& names = json["extensionsUsed"];
        if (std::find(names.begin(), names.end(), name) == names.end()) {
            names.push_back(name);
        }
    }
    for (const GltfJson& name : gltf_list(from.json, "extensionsRequired")) {
        if (used.contains(name.get<std::string>())) {
            json["extensionsRequired"].push_back(name);
        }
    }
} catch (const GltfJson::exception&) {
    throw InputError({source.content_->path.string()}, "its materials are not valid glTF");
} catch (const ModelFault& fault) {
    throw InputError({source.content_->path.string()}, fault.what());
}

const GltfContent& WholeGltf::content() const {
    return *content_;
}

std::string WholeGltf::glb() const {
    return content_->glb();
}

}  // namespace haft::formats
