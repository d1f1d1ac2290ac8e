#include "formats/gltf/edit/split.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/files.h"
#include "core/names.h"
#include "formats/gltf/edit/edits.h"
#include "formats/gltf/edit/whole_gltf.h"
#include "formats/gltf/reader.h"
#include "formats/gltf/write/model_writer.h"
#include "formats/import/hidden_meshes.h"
#include "formats/import/normalise.h"

namespace haft::formats {
namespace {

struct SplitSource {
    const Model& model;
    const GltfContent& content;
    GltfOrigins origins;

    [[nodiscard]] const GltfJson& node(int index) const {
        return content.json.at("nodes").at(origins.nodes[index]);
    }
    [[nodiscard]] const GltfJson& mesh(int index) const {
        return content.json.at("meshes").at(node(index).at("mesh").get<std::size_t>());
    }
};

/// The primitive with only the triangles whose mark is `wanted`, or null where there is none.
GltfJson marked_triangles(const SplitSource& source, const PrimitiveSubset& subset, bool wanted,
                          GltfContent& into) {
    const Primitive& primitive = source.model.primitives[subset.primitive];
    if (source.node(primitive.node)
            .contains(GltfJson::json_pointer("/extensions/EXT_mesh_gpu_instancing"))) {
        throw ModelFault(
            fmt::format("\"{}\" is drawn as GPU instances, which cannot be split apart",
                        source.model.nodes[primitive.node].name));
    }
    std::vector<Triangle> triangles;
    for (std::size_t at = 0; at < subset.taken.size(); ++at) {
        if (subset.taken[at] == wanted) {
            triangles.push_back(primitive.mesh.triangles[at]);
        }
    }
    const GltfJson& whole = source.mesh(primitive.node)
                                .at("primitives")
                                .at(source.origins.primitives[subset.primitive]);
    return triangles.empty() ? GltfJson() : primitive_subset(into, whole, triangles);
}

/// Each clip with only the channels that `keep` passes, and may edit, and only their samplers.
template <typename Keep>
GltfJson filtered_animations(const GltfJson& json, const Keep& keep) {
    GltfJson animations = GltfJson::array();
    for (GltfJson& animation : gltf_list(json, "animations")) {
        GltfJson channels = GltfJson::array();
        for (GltfJson& channel : animation.at("channels")) {
            if (keep(channel.at("target"))) {
                channels.push_back(channel);
            }
        }
        if (channels.size() < animation["channels"].size()) {
            GltfJson samplers = GltfJson::array();
            for (GltfJson& channel : channels) {
                samplers.push_back(animation.at("samplers").at(channel["sampler"].get<int>()));
                channel["sampler"] = samplers.size() - 1;
            }
            animation["samplers"] = std::move(samplers);
            animation["channels"] = std::move(channels);
        }
        if (!animation["channels"].empty()) {
            animations.push_back(std::move(animation));
        }
    }
    return animations;
}

int morphed_node(const GltfJson& target) {
    return target.value("path", "") == "weights" ? target.value("node", kNone) : kNone;
}

GltfJson part_mesh(const SplitSource& source, const SplitMesh& taken, GltfContent& into) {
    GltfJson mesh = source.mesh(taken.node);
    if (!taken.subsets.empty()) {
        mesh["primitives"] = GltfJson::array();
        for (const PrimitiveSubset& subset : taken.subsets) {
            mesh["primitives"].push_back(marked_triangles(source, subset, true, into));
        }
    }
    for (GltfJson& primitive : mesh["primitives"]) {
        GltfJson& attributes = primitive.at("attributes");
        for (auto member = attributes.begin(); member != attributes.end();) {
            const bool skins =
                member.key().starts_with("JOINTS_") || member.key().starts_with("WEIGHTS_");
            member = skins ? attributes.erase(member) : std::next(member);
        }
    }
    return mesh;
}

/// Adds `node`, inside a bare node for each earlier step of its placement, to the scene.
void place_part_node(GltfJson node, std::span<const Transform> placement, GltfJson& json) {
    for (std::size_t step = placement.size(); step-- > 0;) {
        const Quat rotation = placement[step].rotation;
        node["translation"] = gltf_array(placement[step].translation);
        node["rotation"] = {rotation.x, rotation.y, rotation.z, rotation.w};
        node["scale"] = gltf_array(placement[step].scale);
        json["nodes"].push_back(std::move(node));
        node = GltfJson::object();
        node["children"].push_back(json["nodes"].size() - 1);
    }
    json["scenes"][0]["nodes"].push_back(json["nodes"].size() - 1);
}

// A part has other indices, so an extension that may hold some would point at the wrong things.
void drop_unfollowed_extensions(GltfJson& value) {
    if (value.is_object() && value.contains("extensions")) {
        GltfJson& extensions = value["extensions"];
        for (auto member = extensions.begin(); member != extensions.end();) {
            member =
                survives_renumbering(member.key()) ? std::next(member) : extensions.erase(member);
        }
        if (extensions.empty()) {
            value.erase("extensions");
        }
    }
    if (value.is_structured()) {
        for (auto member = value.begin(); member != value.end(); ++member) {
            if (value.is_array() || member.key() != "extras") {
                drop_unfollowed_extensions(*member);
            }
        }
    }
}

void declare_only_present_extensions(GltfJson& json) {
    std::set<std::string> present = {"KHR_mesh_quantization"};  // It has no object of its own.
    gather_extension_names(json, present);
    for (const char* list : {"extensionsUsed", "extensionsRequired"}) {
        GltfJson names = GltfJson::array();
        for (const GltfJson& name : gltf_list(json, list)) {
            if (present.contains(name.get<std::string>())) {
                names.push_back(name);
            }
        }
        json[list] = std::move(names);
    }
}

std::string part_glb(const SplitSource& source, const SplitPart& part) {
    GltfContent content = source.content;
    for (const char* list : {"nodes", "meshes", "scenes", "skins", "cameras"}) {
        content.json[list] = GltfJson::array();
    }
    content.json["scene"] = 0;
    std::map<int, std::size_t> renumbered;
    for (const SplitMesh& taken : part.meshes) {
        GltfJson node = source.node(taken.node);
        for (const char* key : {"children", "skin", "camera", "matrix"}) {
            node.erase(key);
        }
        node["name"] = part.meshes.size() == 1 ? part.name : source.model.nodes[taken.node].name;
        node["mesh"] = content.json["meshes"].size();
        GltfJson mesh = part_mesh(source, taken, content);
        content.json["meshes"].push_back(std::move(mesh));
        renumbered[source.origins.nodes[taken.node]] = content.json["nodes"].size();
        place_part_node(std::move(node), taken.placement, content.json);
    }
    content.json["animations"] = filtered_animations(source.content.json, [&](GltfJson& target) {
        const auto found = renumbered.find(morphed_node(target));
        if (found != renumbered.end()) {
            target["node"] = found->second;
        }
        return found != renumbered.end();
    });
    drop_unfollowed_extensions(content.json);
    for (const char* list :
         {"materials", "textures", "images", "samplers", "accessors", "bufferViews"}) {
        drop_unused(content, list);
    }
    repack_views(content);
    declare_only_present_extensions(content.json);
    drop_empty_lists(content.json);
    return content.glb();
}

/// The primitives that are left of a node's mesh once every part has taken its triangles.
GltfJson primitives_left(const SplitSource& source, int node, std::span<const SplitPart> parts,
                         GltfContent& body) {
    std::map<int, std::vector<bool>> taken;
    for (const SplitPart& part : parts) {
        for (const SplitMesh& mesh : part.meshes) {
            if (mesh.node != node) {
                continue;
            }
            if (mesh.subsets.empty()) {
                return GltfJson::array();
            }
            for (const PrimitiveSubset& subset : mesh.subsets) {
                std::vector<bool>& all =
                    taken.emplace(subset.primitive, subset.taken).first->second;
                std::transform(all.begin(), all.end(), subset.taken.begin(), all.begin(),
                               std::logical_or());
            }
        }
    }
    GltfJson left = source.mesh(node).at("primitives");
    for (const auto& [primitive, marks] : taken) {
        left[source.origins.primitives[primitive]] =
            marked_triangles(source, {primitive, marks}, false, body);
    }
    left.erase(std::remove(left.begin(), left.end(), GltfJson()), left.end());
    return left;
}

// Edits the mesh itself if no other node draws it, as an extension may refer to it by index.
void set_node_primitives(GltfJson& json, std::size_t node, GltfJson primitives) {
    auto mesh = json["nodes"][node]["mesh"].get<int>();
    if (std::count_if(json["nodes"].begin(), json["nodes"].end(), [&](const GltfJson& other) {
            return other.value("mesh", kNone) == mesh;
        }) > 1) {
        json["meshes"].push_back(GltfJson(json["meshes"][mesh]));
        mesh = static_cast<int>(json["meshes"].size()) - 1;
        json["nodes"][node]["mesh"] = mesh;
    }
    json["meshes"][mesh]["primitives"] = std::move(primitives);
}

std::string bare_body_glb(const SplitSource& source, std::span<const SplitPart> parts,
                          Warnings& warnings) {
    GltfContent body = source.content;
    std::set<int> touched;
    for (const SplitPart& part : parts) {
        for (const SplitMesh& mesh : part.meshes) {
            touched.insert(mesh.node);
        }
    }
    std::set<std::size_t> emptied;
    for (const int node : touched) {
        const auto index = static_cast<std::size_t>(source.origins.nodes[node]);
        if (GltfJson left = primitives_left(source, node, parts, body); !left.empty()) {
            set_node_primitives(body.json, index, std::move(left));
            continue;
        }
        for (const char* key : {"mesh", "skin", "weights"}) {
            body.json["nodes"][index].erase(key);
        }
        emptied.insert(index);
    }
    body.json["animations"] = filtered_animations(source.content.json, [&](const GltfJson& target) {
        return !emptied.contains(static_cast<std::size_t>(morphed_node(target)));
    });
    if (body.json["animations"].size() < source.model.clips.size()) {
        warnings.push_back({Where(), "clips that only morph a part are now in its file alone"});
    }
    const GltfJson used = gltf_list(body.json, "extensionsUsed");
    if (std::all_of(used.begin(), used.end(),
                    [](const GltfJson& name) { return survives_renumbering(name); })) {
        drop_bare_nodes(body.json, emptied);
        for (const char* list : {"meshes", "accessors", "bufferViews"}) {
            drop_unused(body, list);
        }
        repack_views(body);
    }
    drop_empty_lists(body.json);
    return body.glb();
}

ImportedModel read_with_any_textures(const std::filesystem::path& path, const Folders& allowed,
                                     std::optional<double> unit) {
    try {
        return read_model(
            path, {.metres_per_unit = unit, .allowed_folders = allowed, .whole_materials = true});
    } catch (const InputError& error) {
        ImportedModel plain =
            read_model(path, {.metres_per_unit = unit, .allowed_folders = allowed});
        plain.warnings.push_back({error.where(), error.message()});
        return plain;
    }
}

/// Collision meshes and levels of detail stay in the file, where their names hide them again.
std::string converted_glb(Model model) {
    std::ranges::move(model.hidden_primitives, std::back_inserter(model.primitives));
    const std::vector<bool> by_name = hidden_by_name(model);
    std::erase_if(model.primitives, [&](const Primitive& primitive) {
        return model.nodes[primitive.node].hidden && !by_name[primitive.node];
    });
    return model_glb(model, model.notice);
}

}  // namespace

JoinedModel read_joined_model(const std::filesystem::path& path, const Folders& allowed,
                              std::optional<double> metres_per_unit) {
    const std::string extension = path.extension().string();
    for (const char* glob : {".[gG][lL][bB]", ".[gG][lL][tT][fF]", ".[vV][rR][mM]"}) {
        if (glob_matches(glob, extension)) {
            return {read_model(path, {.allowed_folders = allowed}), path, read_file(path), allowed};
        }
    }
    ImportedModel imported = read_with_any_textures(path, allowed, metres_per_unit);
    std::string glb = converted_glb(std::move(imported.model));
    ImportedModel converted = read_gltf(glb, path, {});
    normalise(converted);
    imported.model = std::move(converted.model);
    return {std::move(imported), path, std::move(glb), {}, true};
}

std::string glb_without(const Model& model, const GltfContent& content, const GltfOrigins& origins,
                        std::vector<SplitMesh> taken) {
    const SplitPart part{.meshes = std::move(taken)};
    Warnings of_parts;
    return bare_body_glb({model, content, origins}, {&part, 1}, of_parts);
}

SplitGlbs split_glbs(const JoinedModel& joined, const std::vector<SplitPart>& parts) try {
    const WholeGltf whole(joined.gltf, joined.path, joined.allowed);
    const SplitSource source{joined.imported.model, whole.content(),
                             gltf_origins(joined.gltf, joined.path, joined.allowed)};
    SplitGlbs glbs;
    if (joined.converted) {
        glbs.warnings.push_back(
            {Where{joined.path.string()},
             "it was converted to glTF, with its skin, clips, materials and textures; export it as "
             "GLB to keep everything else"});
    }
    glbs.body = bare_body_glb(source, parts, glbs.warnings);
    glbs.parts.reserve(parts.size());
    for (const SplitPart& part : parts) {
        glbs.parts.push_back(part_glb(source, part));
    }
    return glbs;
} catch (const GltfJson::exception&) {
    throw InputError({joined.path.string()}, "it is not valid glTF; export it again");
} catch (const ModelFault& fault) {
    throw InputError({joined.path.string()}, fault.what());
}

}  // namespace haft::formats
