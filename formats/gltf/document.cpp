#include "formats/gltf/document.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <sstream>

#include <tbb/parallel_invoke.h>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/file_marks.h"
#include "core/files.h"
#include "formats/gltf/container.h"
#include "formats/gltf/expand.h"

namespace haft::formats {
namespace {

// tinygltf recurses through extras, so deeper nesting would end the stack.
constexpr int kDeepestGltfJson = 256;

std::size_t json_string_end(std::string_view json, std::size_t opening) {
    std::size_t at = opening + 1;
    while (at < json.size() && json[at] != '"') {
        at += json[at] == '\\' ? 2 : 1;
    }
    return at;
}

struct GltfLists {
    std::map<std::string, nlohmann::json> files;
    std::string_view animations;  ///< Still in the JSON, with its brackets.
};

/// Empties the top-level `buffers` and `images` and returns them, without parsing the rest.
/// tinygltf mangles their file names and reads every image, so we load them ourselves.
GltfLists take_gltf_lists(std::string& json) {
    GltfLists lists;
    std::string_view key;
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t at = 0; at < json.size(); ++at) {
        const char letter = json[at];
        if (letter == '"') {
            const std::size_t end = json_string_end(json, at);
            key = depth == 1 ? std::string_view(json).substr(at + 1, end - at - 1) : key;
            at = end;
        } else if (letter == '[' || letter == '{') {
            start = ++depth == 2 ? at : start;
            if (depth > kDeepestGltfJson) {
                throw ModelFault(
                    fmt::format("its JSON is nested too deeply, past the limit of {} levels",
                                kDeepestGltfJson));
            }
        } else if ((letter == ']' || letter == '}') && --depth == 1) {
            if (key == "animations") {
                lists.animations = std::string_view(json).substr(start, at + 1 - start);
            } else if (key == "buffers" || key == "images") {
                lists.files[std::string(key)] = nlohmann::json::parse(&json[start], &json[at + 1]);
                std::replace_if(
                    &json[start + 1], &json[at], [](char old) { return old != '\n'; }, ' ');
            }
        }
    }
    if (depth > 0) {
        throw ModelFault("the file is cut short, in the middle of its JSON");
    }
    return lists;
}

/// The first of tinygltf's complaints that is not about a property that glTF makes optional.
std::string first_real_complaint(const std::string& complaints) {
    std::istringstream lines(complaints);
    for (std::string line; std::getline(lines, line);) {
        if (!line.empty() && !line.starts_with("'inverseBindMatrices' property is missing") &&
            !line.starts_with("'node' property is missing") &&
            !line.starts_with("`node` field is missing")) {
            line.erase(0, line.starts_with("[json.") ? line.find("] ") + 2 : 0);
            line.erase(std::min(line.find("; last read"), line.size()));
            return line.substr(0, line.find_last_not_of(". ") + 1);
        }
    }
    return "";
}

struct LoadedGltf {
    tinygltf::Model gltf;
    std::string complaint;
    bool valid = false;
};

LoadedGltf load_gltf_json(std::string_view json) {
    LoadedGltf result;
    tinygltf::TinyGLTF loader;
    loader.SetStoreOriginalJSONForExtrasAndExtensions(true);
    std::string complaints;
    std::string remarks;
    const bool loaded = loader.LoadASCIIFromString(&result.gltf, &complaints, &remarks, json.data(),
                                                   static_cast<unsigned>(json.size()), "");
    result.complaint = first_real_complaint(complaints);
    // It can report success after dropping a primitive, so any complaint counts.
    result.valid = loaded && result.complaint.empty();
    return result;
}

/// Loads `animations`, a part of `json` that is often half of it, beside the rest.
LoadedGltf load_gltf_in_halves(std::string_view json, std::string_view animations) {
    if (!animations.empty()) {
        const auto start = static_cast<std::size_t>(animations.data() - json.data());
        LoadedGltf rest;
        LoadedGltf clips;
        tbb::parallel_invoke(
            [&] {
                clips = load_gltf_json(
                    fmt::format(R"({{"asset":{{"version":"2.0"}},"animations":{}}})", animations));
            },
            [&] {
                rest = load_gltf_json(fmt::format("{}[]{}", json.substr(0, start),
                                                  json.substr(start + animations.size())));
            });
        if (rest.valid && clips.valid) {
            rest.gltf.animations = std::move(clips.gltf.animations);
            return rest;
        }
    }
    return load_gltf_json(json);  // Whole, so that a complaint gives the file's own line.
}

void refuse_unknown_extensions(const tinygltf::Model& gltf, const std::filesystem::path& path) {
    constexpr std::array<std::string_view, 16> kKnown = {"KHR_draco_mesh_compression",
                                                         "EXT_meshopt_compression",
                                                         "KHR_meshopt_compression",
                                                         "KHR_mesh_quantization",
                                                         "KHR_materials_",
                                                         "KHR_texture_",
                                                         "EXT_texture_",
                                                         "KHR_lights_punctual",
                                                         "MSFT_texture_dds",
                                                         "EXT_mesh_gpu_instancing",
                                                         "KHR_node_visibility",
                                                         "KHR_animation_pointer",
                                                         "KHR_xmp_json_ld",
                                                         "VRMC_node_constraint",
                                                         "VRMC_vrm",
                                                         "VRMC_materials_"};
    for (const std::string& name : gltf.extensionsRequired) {
        if (std::ranges::none_of(kKnown, [&](auto start) { return name.starts_with(start); })) {
            throw InputError({path.string()},
                             fmt::format("it requires the extension {}, which haft does not read; "
                                         "export it without that",
                                         name));
        }
    }
}

/// The JSON library casts a real number to a size or an index unchecked, which is undefined where
/// it does not fit. `counts` says that `json` stands where glTF has such a number.
template <typename Json>
void require_whole_gltf_counts(const Json& json, const std::string& key, bool counts = false) {
    constexpr std::array<std::string_view, 9> kCounts = {
        "attributes", "buffer",        "bufferView", "byteLength", "byteOffset",
        "byteStride", "componentType", "count",      "indices"};
    if (json.is_structured()) {
        for (const auto& member : json.items()) {
            const std::string& name = json.is_object() ? member.key() : key;
            if (name != "extras") {
                require_whole_gltf_counts(
                    member.value(), name,
                    key == "attributes" || std::ranges::count(kCounts, name) > 0);
            }
        }
    } else if (counts && json.is_number_float()) {
        const auto number = json.template get<double>();
        if (number < 0 || number > std::numeric_limits<int>::max() ||
            number != std::floor(number)) {
            throw ModelFault(
                fmt::format("it has {} for \"{}\", which is no size or index", number, key));
        }
    }
}

std::string load_gltf_buffer(const nlohmann::json& buffer, const std::filesystem::path& path,
                             const ReferenceScope& scope, GltfChunks& chunks,
                             std::vector<std::filesystem::path>& files) {
    const std::string uri = buffer.value("uri", "");
    std::string name = "an embedded buffer";
    std::optional<std::string> bytes = decode_data_uri(uri);
    if (uri.empty()) {
        bytes = std::exchange(chunks.binary, std::nullopt);
    } else if (!bytes) {
        files.push_back(file_of_uri(scope, uri));
        name = fmt::format("its buffer \"{}\"", uri);
        if (std::error_code ignored; !exists(files.back(), ignored)) {
            throw InputError({path.string()}, name + " is missing; put it beside the model");
        }
        bytes = read_file(files.back());
        if (is_lfs_pointer(*bytes)) {
            throw InputError({path.string()}, name + " is a Git LFS pointer; run `git lfs pull`");
        }
    }
    if (!bytes) {
        return "";  // A placeholder for an extension. Any view into it is refused when read.
    }
    const auto length = buffer.at("byteLength").get<std::size_t>();
    if (bytes->size() < length) {
        throw ModelFault(
            fmt::format("{} is cut short, at {} bytes of {}", name, bytes->size(), length));
    }
    return std::move(*bytes);
}

/// tinygltf drops a channel that has no node, so those of KHR_animation_pointer are put back.
void add_pointer_channels(std::string_view animations, tinygltf::Model& gltf) {
    if (animations.find("KHR_animation_pointer") == std::string_view::npos) {
        return;
    }
    const nlohmann::json::json_pointer path("/target/extensions/KHR_animation_pointer/pointer");
    const nlohmann::json list = nlohmann::json::parse(animations);
    for (std::size_t at = 0; at < gltf.animations.size(); ++at) {
        for (const nlohmann::json& source :
             list.at(at).value("channels", nlohmann::json::array())) {
            if (source.contains(path)) {
                tinygltf::AnimationChannel& channel = gltf.animations[at].channels.emplace_back();
                channel.sampler =
                    source.at("sampler").is_number_integer() ? source.at("sampler").get<int>() : -1;
                channel.target_path = source.at(path).get<std::string>();
            }
        }
    }
}

/// Whether `expand_gltf` has work to do. Most files are spared its second parse.
bool needs_gltf_expansion(const LoadedGltf& loaded) {
    return loaded.complaint.ends_with("invalid bufferView") ||
           std::ranges::any_of(
               loaded.gltf.bufferViews,
               [](const tinygltf::BufferView& view) { return !view.extensions.empty(); }) ||
           std::ranges::any_of(loaded.gltf.accessors, [](const tinygltf::Accessor& accessor) {
               return accessor.bufferView == -1 && !accessor.sparse.isSparse;
           });
}

}  // namespace

GltfDocument parse_gltf(std::string bytes, const std::filesystem::path& path,
                        const ReferenceScope& scope) try {
    GltfChunks chunks = gltf_chunks(std::move(bytes));
    GltfLists lists = take_gltf_lists(chunks.json);
    // glTF 1.0 keeps its lists by name, and often states no version.
    if (lists.files["buffers"].is_object() && !lists.files["buffers"].empty()) {
        throw ModelFault::whole(kFirstGltfFault);
    }
    for (const auto& [name, list] : lists.files) {
        require_whole_gltf_counts(list, name);
    }
    LoadedGltf loaded = load_gltf_in_halves(chunks.json, lists.animations);
    refuse_unknown_extensions(loaded.gltf, path);
    GltfDocument document;
    const bool expand = needs_gltf_expansion(loaded);
    if (expand || (loaded.valid && loaded.gltf.asset.version.starts_with("2."))) {
        for (const nlohmann::json& buffer : lists.files["buffers"]) {
            document.buffers.push_back(
                load_gltf_buffer(buffer, path, scope, chunks, document.files));
        }
    }
    if (expand) {
        GltfJson json = GltfJson::parse(chunks.json);
        for (const char* list : {"accessors", "bufferViews", "meshes"}) {
            if (json.contains(list)) {
                require_whole_gltf_counts(json[list], list);
            }
        }
        expand_gltf(json, document.buffers);
        loaded = load_gltf_json(json.dump());
    }
    document.gltf = std::move(loaded.gltf);
    if (!loaded.valid) {
        throw ModelFault(fmt::format("it is not valid glTF ({})", loaded.complaint));
    }
    if (!document.gltf.asset.version.starts_with("2.")) {
        throw ModelFault(fmt::format("it is glTF {}, not 2", document.gltf.asset.version));
    }
    add_pointer_channels(lists.animations, document.gltf);
    for (const nlohmann::json& image : lists.files["images"]) {
        document.images.push_back(
            {image.value("name", ""), image.value("uri", ""), image.value("bufferView", -1)});
    }
    return document;
} catch (const nlohmann::json::exception&) {
    throw ModelFault(
        "its buffers, images, animation pointers or compressed data are not valid glTF");
}

}  // namespace haft::formats
