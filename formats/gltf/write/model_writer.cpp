#include "formats/gltf/write/model_writer.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "formats/gltf/write/material_writer.h"
#include "formats/gltf/write/shared_parts.h"

namespace haft::formats {
namespace {

GltfJson node_json(const Node& node) {
    GltfJson json = {{"name", node.name}};
    const Transform& rest = node.rest;
    if (rest.translation != Vec3(0)) {
        json["translation"] = gltf_array(rest.translation);
    }
    if (const Quat rotation = glm::normalize(rest.rotation); rotation != Transform().rotation) {
        json["rotation"] = {rotation.x, rotation.y, rotation.z, rotation.w};
    }
    if (rest.scale != Vec3(1)) {
        json["scale"] = gltf_array(rest.scale);
    }
    if (!node.extras.empty()) {
        json["extras"] = GltfJson::parse(node.extras);
    }
    return json;
}

/// A vertex's influences as glTF wants them: each joint once, and joint 0 where there is no weight.
std::vector<Influence> tidy_influences(const Primitive& primitive, std::size_t vertex,
                                       std::size_t slots, bool sorted) {
    std::vector<Influence> tidy;
    const std::size_t each = primitive.influences_per_vertex;
    for (const Influence& influence :
         std::span(primitive.influences).subspan(vertex * each, each)) {
        if (const auto same = std::ranges::find(tidy, influence.joint, &Influence::joint);
            same != tidy.end()) {
            same->weight += influence.weight;
        } else if (influence.weight > 0) {
            tidy.push_back(influence);
        }
    }
    if (sorted) {
        std::ranges::stable_sort(tidy, std::greater(), &Influence::weight);
    }
    tidy.resize(slots);
    return tidy;
}

void add_joint_sets(GlbBuilder& glb, const Primitive& primitive, const VertexSettings& settings,
                    GltfJson& attributes) {
    const std::size_t sets = (primitive.influences_per_vertex + 3) / 4;
    std::vector<std::vector<std::uint16_t>> joints(sets);
    std::vector<std::vector<float>> weights(sets);
    for (std::size_t vertex = 0; vertex < primitive.mesh.positions.size(); ++vertex) {
        const std::vector<Influence> influences =
            tidy_influences(primitive, vertex, 4 * sets, settings.sort_influences);
        for (std::size_t slot = 0; slot < influences.size(); ++slot) {
            joints[slot / 4].push_back(static_cast<std::uint16_t>(influences[slot].joint));
            weights[slot / 4].push_back(influences[slot].weight);
        }
    }
    for (std::size_t set = 0; set < sets; ++set) {
        const std::string number = std::to_string(set);
        attributes["JOINTS_" + number] = glb.add_shorts(joints[set], 4, ViewTarget::kVertices);
        // Bytes hold a lone weight of 1 exactly.
        attributes["WEIGHTS_" + number] =
            settings.byte_colors && primitive.influences_per_vertex == 1
                ? glb.add_byte_colors(
                      std::vector(primitive.mesh.positions.size(), Vec4(1, 0, 0, 0)))
                : glb.add_floats(weights[set], 4, ViewTarget::kVertices);
    }
}

GltfJson primitive_json(GlbBuilder& glb, const Primitive& primitive,
                        const VertexSettings& settings) {
    const Mesh& mesh = primitive.mesh;
    GltfJson json = glb.primitive(mesh);
    GltfJson& attributes = json["attributes"];
    if (!mesh.colors.empty()) {
        attributes["COLOR_0"] = settings.byte_colors ? glb.add_byte_colors(mesh.colors)
                                                     : glb.add_floats(flat_floats(mesh.colors), 4,
                                                                      ViewTarget::kVertices);
    }
    if (primitive.skin != kNone) {
        add_joint_sets(glb, primitive, settings, attributes);
    }
    if (primitive.material != kNone) {
        json["material"] = primitive.material;
    }
    for (const std::vector<Vec3>& offsets : primitive.morph_targets) {
        json["targets"].push_back(
            {{"POSITION", glb.add_bounded_floats(flat_floats(offsets), 3, ViewTarget::kVertices)}});
    }
    return json;
}

/// Returns, for each of the model's nodes, the glTF nodes that hold its meshes. A glTF node has
/// one skin, so primitives with another go under a child.
std::vector<std::vector<int>> add_model_meshes(GlbBuilder& glb, const Model& model,
                                               const VertexSettings& settings) {
    std::map<std::pair<int, int>, GltfJson> by_node_and_skin;
    std::vector<std::pair<int, int>> order;
    for (const Primitive& primitive : model.primitives) {
        if (!primitive.mesh.triangles.empty()) {
            GltfJson& primitives = by_node_and_skin[{primitive.node, primitive.skin}];
            if (primitives.empty()) {
                order.emplace_back(primitive.node, primitive.skin);
            }
            primitives.push_back(primitive_json(glb, primitive, settings));
        }
    }
    std::vector<std::vector<int>> holders(model.nodes.size());
    for (const auto& [node, skin] : order) {
        GltfJson& primitives = by_node_and_skin[{node, skin}];
        const Node& source = model.nodes[node];
        GltfJson mesh = {{"name", source.name}, {"primitives", std::move(primitives)}};
        if (!source.morph_weights.empty()) {
            mesh["weights"] = source.morph_weights;
        }
        if (!source.morph_names.empty()) {
            mesh["extras"]["targetNames"] = source.morph_names;
        }
        int holder = node;
        if (!holders[node].empty()) {
            holder = glb.add("nodes", {{"name", source.name}});
            glb.json()["nodes"][node]["children"].push_back(holder);
        }
        holders[node].push_back(holder);
        glb.json()["nodes"][holder]["mesh"] = glb.add("meshes", std::move(mesh));
        if (skin != kNone) {
            glb.json()["nodes"][holder]["skin"] = skin;
        }
    }
    return holders;
}

GltfJson skin_json(GlbBuilder& glb, const Skin& skin) {
    std::vector<Vec4> columns;
    for (const Mat4& matrix : skin.joint_from_mesh) {
        for (int column = 0; column < 4; ++column) {
            columns.emplace_back(Vec3(matrix[column]), column == 3 ? 1 : 0);
        }
    }
    return {{"joints", skin.joints},
            {"inverseBindMatrices", glb.add_floats(flat_floats(columns), 16, ViewTarget::kData)}};
}

/// Gathers one clip's samplers and channels.
class AnimationWriter {
public:
    AnimationWriter(GlbBuilder& glb, const Clip& clip)
        : glb_(glb), start_(clip.start), json_{{"name", clip.name}} {}

    void add(const Channel& keys, const std::vector<float>& values, int components, int node) {
        constexpr std::array kPaths = {"translation", "rotation", "scale", "weights"};
        constexpr std::array kInterpolations = {"STEP", "LINEAR", "CUBICSPLINE"};
        json_["samplers"].push_back(
            {{"input", times_accessor(keys.times)},
             {"output", glb_.add_floats(values, components, ViewTarget::kData)},
             {"interpolation", kInterpolations[static_cast<int>(keys.interpolation)]}});
        const std::size_t sampler = json_["samplers"].size() - 1;
        json_["channels"].push_back(
            {{"sampler", sampler},
             {"target", {{"node", node}, {"path", kPaths[static_cast<int>(keys.property)]}}}});
    }

    void finish() {
        if (json_.contains("channels")) {
            glb_.add("animations", std::move(json_));
        }
    }

private:
    int times_accessor(const std::vector<double>& times) {
        const auto [found, fresh] = inputs_.emplace(times, kNone);
        if (fresh) {
            std::vector<float> floats(times.size());
            float earliest = 0;  // Times must still increase from 0 after rounding.
            for (std::size_t key = 0; key < times.size(); ++key) {
                floats[key] = std::max(static_cast<float>(times[key] - start_), earliest);
                earliest = std::nextafter(floats[key], std::numeric_limits<float>::infinity());
            }
            found->second = glb_.add_bounded_floats(floats, 1, ViewTarget::kData);
        }
        return found->second;
    }

    GlbBuilder& glb_;
    double start_;  ///< glTF has no times before 0, so such a clip is written later.
    GltfJson json_;
    std::map<std::vector<double>, int> inputs_;
};

/// glTF keys all of a node's weights together. Channels whose keys differ are sampled at them all.
void add_weight_channels(AnimationWriter& writer, std::vector<Channel> channels, const Node& node,
                         const std::vector<int>& holders) {
    if (!std::ranges::all_of(channels, [&](const Channel& channel) {
            return channel.times == channels[0].times &&
                   channel.interpolation == channels[0].interpolation;
        })) {
        std::set<double> times;
        for (const Channel& channel : channels) {
            times.insert(channel.times.begin(), channel.times.end());
        }
        for (Channel& channel : channels) {
            Channel sampled{channel.node, Property::kWeight, channel.morph_target};
            for (const double time : times) {
                sampled.times.push_back(time);
                sampled.values.push_back(sample(channel, time));
            }
            channel = std::move(sampled);
        }
    }
    const std::size_t targets = node.morph_weights.size();
    const bool cubic = channels[0].interpolation == Interpolation::kCubic;
    std::vector<float> values(channels[0].values.size() * targets);
    for (std::size_t at = 0; at < values.size(); ++at) {
        const bool tangent = cubic && at / targets % 3 != 1;
        values[at] = tangent ? 0 : static_cast<float>(node.morph_weights[at % targets]);
    }
    for (const Channel& channel : channels) {
        for (std::size_t key = 0; key < channel.values.size(); ++key) {
            values[key * targets + channel.morph_target] =
                static_cast<float>(channel.values[key].x);
        }
    }
    for (const int holder : holders) {
        writer.add(channels[0], values, 1, holder);
    }
}

void add_model_clip(GlbBuilder& glb, const Model& model, const Clip& clip,
                    const std::vector<std::vector<int>>& holders) {
    AnimationWriter writer(glb, clip);
    std::map<int, std::vector<Channel>> weights;
    for (const Channel& channel : clip.channels) {
        if (channel.property == Property::kWeight) {
            weights[channel.node].push_back(channel);
        } else {
            const int components = channel.property == Property::kRotation ? 4 : 3;
            writer.add(channel, flat_floats(channel.values, components), components, channel.node);
        }
    }
    for (auto& [node, channels] : weights) {
        add_weight_channels(writer, std::move(channels), model.nodes[node], holders[node]);
    }
    writer.finish();
}

}  // namespace

void add_model(GlbBuilder& glb, const Model& model, const VertexSettings& settings) {
    GltfJson scene;
    for (const Node& node : model.nodes) {
        const int index = glb.add("nodes", node_json(node));
        GltfJson& siblings =
            node.parent == kNone ? scene["nodes"] : glb.json()["nodes"][node.parent]["children"];
        siblings.push_back(index);
    }
    if (!model.nodes.empty()) {
        glb.json()["scene"] = glb.add("scenes", std::move(scene));
    }
    MaterialWriter materials(glb);
    for (const Material& material : model.materials) {
        glb.add("materials", materials.json(material));
    }
    const std::vector<std::vector<int>> holders = add_model_meshes(glb, model, settings);
    for (const Skin& skin : model.skins) {
        glb.add("skins", skin_json(glb, skin));
    }
    for (const Clip& clip : model.clips) {
        add_model_clip(glb, model, clip, holders);
    }
}

int add_skinned_node(GlbBuilder& glb, const std::string& name, const Primitive& primitive,
                     const Skin& skin, const VertexSettings& settings) {
    GltfJson primitives = GltfJson::array({primitive_json(glb, primitive, settings)});
    const int mesh = glb.add("meshes", {{"name", name}, {"primitives", std::move(primitives)}});
    const int joints = glb.add("skins", skin_json(glb, skin));
    return glb.add("nodes", {{"name", name}, {"mesh", mesh}, {"skin", joints}});
}

std::string model_glb(const Model& model, const std::string& copyright) {
    GlbBuilder glb(copyright);
    add_model(glb, model);
    return std::move(glb).finish();
}

}  // namespace haft::formats
