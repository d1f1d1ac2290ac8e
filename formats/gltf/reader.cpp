#include "formats/gltf/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include <glm/gtc/type_ptr.hpp>

#include "formats/gltf/extensions.h"
#include "formats/gltf/materials.h"
#include "formats/gltf/primitives.h"
#include "formats/gltf/visibility.h"
#include "formats/import/hidden_meshes.h"
#include "formats/import/limits.h"
#include "formats/import/materials.h"
#include "formats/import/normalise.h"

namespace haft::formats {
namespace {

/// The file's nodes that we keep, parents first.
struct GltfNodeOrder {
    std::vector<int> parent;  ///< By the file's index, as is `kept_as`.
    std::vector<int> kept_as;
    std::vector<int> kept;
    std::size_t in_scene = 0;  ///< The rest are there only as joints.

    void keep_tree(const tinygltf::Model& gltf, int node) {
        while (parent[node] != kNone) {
            node = parent[node];
        }
        std::vector<int> pending = {node};
        while (!pending.empty()) {
            const int next = pending.back();
            pending.pop_back();
            if (kept_as[next] == kNone) {
                kept_as[next] = static_cast<int>(kept.size());
                kept.push_back(next);
                const std::vector<int>& children = gltf.nodes[next].children;
                pending.insert(pending.end(), children.rbegin(), children.rend());
            }
        }
    }
};

int checked_node(const tinygltf::Model& gltf, int node) {
    static_cast<void>(gltf_element(gltf.nodes, node, "node"));
    return node;
}

std::vector<int> gltf_parents(const tinygltf::Model& gltf) {
    const auto count = static_cast<int>(gltf.nodes.size());
    std::vector<int> parent(count, kNone);
    for (int node = 0; node < count; ++node) {
        for (const int child : gltf.nodes[node].children) {
            if (parent[checked_node(gltf, child)] != kNone) {
                throw ModelFault(fmt::format("node {} has two parents", child));
            }
            parent[child] = node;
        }
    }
    std::vector<int> reached_from(count, kNone);
    for (int start = 0; start < count; ++start) {
        int node = start;
        for (; node != kNone && reached_from[node] == kNone; node = parent[node]) {
            reached_from[node] = start;
        }
        if (node != kNone && reached_from[node] == start) {
            throw ModelFault(fmt::format("node {} is its own ancestor", node));
        }
    }
    return parent;
}

GltfNodeOrder order_gltf_nodes(const tinygltf::Model& gltf) {
    kModelNodeLimit.require(static_cast<double>(gltf.nodes.size()));
    GltfNodeOrder order{gltf_parents(gltf), std::vector<int>(gltf.nodes.size(), kNone)};
    if (gltf.scenes.empty()) {
        for (int node = 0; node < static_cast<int>(gltf.nodes.size()); ++node) {
            order.keep_tree(gltf, node);
        }
    } else {
        for (const int root :
             gltf_element(gltf.scenes, std::max(gltf.defaultScene, 0), "scene").nodes) {
            order.keep_tree(gltf, checked_node(gltf, root));
        }
    }
    order.in_scene = order.kept.size();
    for (std::size_t index = 0; index < order.in_scene; ++index) {
        if (const int skin = gltf.nodes[order.kept[index]].skin; skin != kNone) {
            for (const int joint : gltf_element(gltf.skins, skin, "skin").joints) {
                order.keep_tree(gltf, checked_node(gltf, joint));
            }
        }
    }
    return order;
}

double declared_count(const tinygltf::Model& gltf, int accessor) {
    return static_cast<double>(gltf_element(gltf.accessors, accessor, "accessor").count);
}

/// Goes by the counts that the file declares, each instance of a mesh anew, before any is
/// allocated.
void require_gltf_limits(const tinygltf::Model& gltf, const GltfNodeOrder& order) {
    std::vector<double> levels(gltf.nodes.size(), 1);
    double triangles = 0;
    double vertices = 0;
    for (const int node : order.kept) {
        levels[node] += order.parent[node] == kNone ? 0 : levels[order.parent[node]];
        kModelNestingLimit.require(levels[node]);
        if (gltf.nodes[node].mesh == kNone) {
            continue;
        }
        const double copies = declared_instances(gltf, gltf.nodes[node]);
        for (const auto& part :
             gltf_element(gltf.meshes, gltf.nodes[node].mesh, "mesh").primitives) {
            if (part.mode >= TINYGLTF_MODE_TRIANGLES && part.attributes.contains("POSITION")) {
                const double points = declared_count(gltf, part.attributes.at("POSITION"));
                const double corners =
                    part.indices == kNone ? points : declared_count(gltf, part.indices);
                triangles +=
                    copies * (part.mode == TINYGLTF_MODE_TRIANGLES ? corners / 3 : corners - 2);
                vertices += copies * points * static_cast<double>(1 + part.targets.size());
            }
        }
        kModelTriangleLimit.require(triangles);
        kModelVertexLimit.require(vertices);
    }
    double keys = 0;
    for (const tinygltf::Animation& animation : gltf.animations) {
        for (const tinygltf::AnimationChannel& channel : animation.channels) {
            keys += declared_count(
                gltf, gltf_element(animation.samplers, channel.sampler, "sampler").output);
        }
    }
    kModelKeyLimit.require(keys);
}

Transform gltf_transform(const tinygltf::Node& node, const std::string& name) {
    const auto has = [&](const std::vector<double>& numbers, std::size_t size) {
        if (!numbers.empty() && numbers.size() != size) {
            throw ModelFault(fmt::format("node \"{}\" has a malformed transform", name));
        }
        return !numbers.empty();
    };
    if (has(node.matrix, 16)) {
        return decompose(glm::make_mat4(node.matrix.data()));
    }
    Transform transform;
    if (has(node.translation, 3)) {
        transform.translation = glm::make_vec3(node.translation.data());
    }
    if (const auto& xyzw = node.rotation; has(xyzw, 4)) {
        transform.rotation = Quat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]);
    }
    if (has(node.scale, 3)) {
        transform.scale = glm::make_vec3(node.scale.data());
    }
    return transform;
}

Node read_gltf_node(const tinygltf::Model& gltf, const GltfNodeOrder& order, int index) {
    const tinygltf::Node& source = gltf.nodes[index];
    Node node;
    node.name = source.name.empty() ? fmt::format("node_{}", index) : source.name;
    node.parent = order.parent[index] == kNone ? kNone : order.kept_as[order.parent[index]];
    node.rest = gltf_transform(source, node.name);
    node.extras = source.extras_json_string;
    if (source.mesh != kNone) {
        const tinygltf::Mesh& mesh = gltf_element(gltf.meshes, source.mesh, "mesh");
        std::size_t targets = 0;
        for (const tinygltf::Primitive& primitive : mesh.primitives) {
            targets = std::max(targets, primitive.targets.size());
        }
        node.morph_weights = source.weights.empty() ? mesh.weights : source.weights;
        node.morph_weights.resize(targets);
        node.morph_names = morph_target_names(mesh, targets);
    }
    return node;
}

Skin read_gltf_skin(const GltfDocument& document, const GltfNodeOrder& order, int index) {
    const tinygltf::Skin& source = document.gltf.skins[index];
    Skin skin;
    skin.joints.reserve(source.joints.size());
    for (const int joint : source.joints) {
        skin.joints.push_back(order.kept_as[joint]);
    }
    skin.joint_from_mesh.resize(skin.joints.size(), Mat4(1));
    if (skin.joints.empty()) {
        throw ModelFault(fmt::format("skin {} has no joints", index));
    }
    if (source.inverseBindMatrices != kNone) {
        const std::vector<double> numbers = gltf_numbers(document, source.inverseBindMatrices, 16);
        if (numbers.size() < 16 * skin.joints.size()) {
            throw ModelFault(fmt::format("skin {} has fewer bind matrices than joints", index));
        }
        for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
            skin.joint_from_mesh[joint] = glm::make_mat4(&numbers[16 * joint]);
        }
    }
    return skin;
}

/// Adds to `origins` each primitive's index in its mesh.
void read_gltf_meshes(const GltfDocument& document, const GltfNodeOrder& order, Model& model,
                      std::vector<int>& origins) {
    std::map<int, int> skins;
    for (int node = 0; node < static_cast<int>(order.in_scene); ++node) {
        const tinygltf::Node& source = document.gltf.nodes[order.kept[node]];
        if (source.mesh == kNone) {
            continue;
        }
        const auto& parts = document.gltf.meshes[source.mesh].primitives;
        for (int part = 0; part < std::ssize(parts); ++part) {
            Primitive primitive = read_gltf_primitive(document, parts[part], source.skin != kNone);
            expand_instances(document, source, primitive);
            primitive.node = node;
            if (!primitive.influences.empty()) {
                const auto [skin, fresh] =
                    skins.emplace(source.skin, static_cast<int>(model.skins.size()));
                if (fresh) {
                    model.skins.push_back(read_gltf_skin(document, order, source.skin));
                }
                primitive.skin = skin->second;
            }
            if (!primitive.mesh.triangles.empty()) {
                model.primitives.push_back(std::move(primitive));
                origins.push_back(part);
            }
        }
    }
}

/// The default scene, with its materials' factors but none of their images.
Model read_gltf_scene(const GltfDocument& document, GltfOrigins& origins) {
    const GltfNodeOrder order = order_gltf_nodes(document.gltf);
    require_gltf_limits(document.gltf, order);
    origins.nodes = order.kept;
    Model model;
    std::vector<bool> visible;
    for (const int node : order.kept) {
        model.nodes.push_back(read_gltf_node(document.gltf, order, node));
        visible.push_back(is_visible_at_rest(document.gltf.nodes[node]));
    }
    for (const tinygltf::Material& material : document.gltf.materials) {
        model.materials.push_back(read_gltf_material(material, model.materials.size()));
    }
    read_gltf_meshes(document, order, model, origins.primitives);
    apply_visibility(visible, read_gltf_clips(document, order.kept_as, model), model);
    for (std::size_t added = origins.nodes.size(); added < model.nodes.size(); ++added) {
        origins.nodes.push_back(order.kept[model.nodes[added].parent]);
    }
    model.constraints = read_node_constraints(document.gltf, order.kept_as);
    read_humanoid(document.gltf, order.kept_as, model);
    model.notice = gltf_notice(document.gltf);
    return model;
}

}  // namespace

ImportedModel read_gltf(std::string bytes, const std::filesystem::path& path,
                        const ImportSettings& settings) {
    const ReferenceScope scope(path, settings.allowed_folders, settings.on_reference);
    const GltfDocument document = parse_gltf(std::move(bytes), path, scope);
    GltfOrigins origins;
    ImportedModel imported{.model = read_gltf_scene(document, origins), .files = document.files};
    Model& model = imported.model;
    if (const double unit = settings.metres_per_unit.value_or(1); unit != 1) {
        add_root(model, {.name = "RootNode", .rest = {.scale = Vec3(unit)}});
    }
    drop_materials_outside(model, settings.dressed_nodes);
    if (settings.texture_colors || settings.whole_materials) {
        GltfTextures textures(document, scope, imported.files);
        if (settings.whole_materials) {
            complete_gltf_materials(document, textures, imported);
        } else {
            for (Primitive& primitive : model.primitives) {
                try {
                    textures.color(primitive);
                } catch (const ModelFault&) {
                    if (!settings.textures_optional) {
                        throw;
                    }
                }
            }
        }
    }
    return imported;
}

GltfOrigins gltf_origins(std::string bytes, const std::filesystem::path& path,
                         const Folders& allowed) {
    const GltfDocument document = parse_gltf(std::move(bytes), path, ReferenceScope(path, allowed));
    GltfOrigins origins;
    const Model model = read_gltf_scene(document, origins);
    const std::vector<bool> by_name = hidden_by_name(model);
    const std::vector<int> of_all = std::exchange(origins.primitives, {});
    for (std::size_t at = 0; at < of_all.size(); ++at) {
        if (const int node = model.primitives[at].node;
            !model.nodes[node].hidden && !by_name[node]) {
            origins.primitives.push_back(of_all[at]);
        }
    }
    return origins;
}

}  // namespace haft::formats
