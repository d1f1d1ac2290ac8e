#include "formats/report/viewer/models.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include <glm/matrix.hpp>

#include "asset/pairing/posing.h"
#include "geometry/animation/channel_rates.h"
#include "geometry/animation/pose.h"
#include "geometry/mesh/material_maps.h"

namespace haft::formats::viewer {
namespace {

constexpr int kBodyTextureSide = 1024;
constexpr int kItemTextureSide = 512;
// Stands in for plain white, which hides form.
constexpr Vec4 kViewerClay(0.50, 0.43, 0.35, 1);

/// A model, and how it relates to the surface that the check prepared.
struct ShownModel {
    const Model& model;
    const RiggedSurface& surface;
    int texture_side = 0;
    std::vector<std::string> names;
    std::vector<int> name_of_triangle;  ///< Counting through the primitives.
    std::vector<std::uint32_t>
        drawn_vertex;  ///< By the surface's vertices, less its caps' centres.
};

/// The doubles of a list of GLM vectors or matrices, each times `scale`.
template <typename Number, typename Value>
std::vector<Number> flattened(const std::vector<Value>& values, double scale = 1) {
    const auto* first = reinterpret_cast<const double*>(values.data());
    std::vector<Number> numbers(values.size() * sizeof(Value) / sizeof(double));
    std::transform(first, first + numbers.size(), numbers.begin(), [&](double value) {
        return static_cast<Number>(
            std::is_integral_v<Number> ? std::round(std::clamp(value, -1.0, 1.0) * scale) : value);
    });
    return numbers;
}

Json viewer_material_json(const Material& material, bool has_uvs, int side, Assets& assets) {
    Json maps = Json::object();
    const auto add = [&](const char* name, const TextureMap& map, int longest) {
        // A vertex has one pair of UVs here: the colour map's.
        const bool fits = has_uvs && map.on_second_uvs == material.color_map.on_second_uvs &&
                          map.image_from_uv == material.color_map.image_from_uv;
        if (const int image = fits ? assets.add_image(map, longest) : kNone; image != kNone) {
            maps[name] = {
                {"image", image}, {"wrap", {map.wrap_u, map.wrap_v}}, {"nearest", map.nearest}};
        }
    };
    add("color", material.color_map, side);
    add("surface", material.surface_map, side / 2);
    add("emissive", material.emissive_map, side / 2);
    const bool lacks_glow = material.emissive_map.image && !maps.contains("emissive");
    return {{"color", numbers_json(material.base_color)},
            {"metallic", material.metallic},
            {"roughness", material.roughness},
            {"emissive", numbers_json(lacks_glow ? Vec3(0) : material.emissive)},
            {"cutoff", material.alpha_mode == AlphaMode::kMask ? material.alpha_cutoff : 0},
            {"blended", material.alpha_mode == AlphaMode::kBlend},
            {"maps", maps}};
}

Json viewer_primitive_json(const ShownModel& shown, const Primitive& primitive,
                           std::size_t first_triangle, Packer& packer, Assets& assets) {
    const Mesh& mesh = primitive.mesh;
    std::vector<std::int32_t> corners;
    for (std::size_t at = 0; at < mesh.triangles.size(); ++at) {
        // Both sides of a face are drawn, so a toon outline would hide what is inside it.
        if (shown.surface.shell_of_triangle[first_triangle + at] <
            std::ssize(shown.surface.shells)) {
            corners.insert(corners.end(), mesh.triangles[at].begin(), mesh.triangles[at].end());
        }
    }
    Material material =
        primitive.material == kNone ? Material{} : shown.model.materials[primitive.material];
    const bool has_uvs = !(material.color_map.on_second_uvs ? mesh.second_uvs : mesh.uvs).empty();
    std::vector<Vec2> uvs;
    if (has_uvs && has_maps(material)) {
        for (std::uint32_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
            uvs.push_back(map_uv(material.color_map, mesh, vertex));
        }
    } else if (material.base_color == Vec4(1) &&
               std::ranges::all_of(mesh.colors, [](const Vec4& tint) { return tint == Vec4(1); })) {
        material.base_color = kViewerClay;
    }
    std::vector<std::int32_t> joints;
    std::vector<float> weights;
    for (const auto& [joint, weight] : primitive.influences) {
        joints.push_back(static_cast<std::int32_t>(joint));
        weights.push_back(weight);
    }
    Json morphs = Json::array();
    for (const std::vector<Vec3>& offsets : primitive.morph_targets) {
        morphs.push_back(packer.floats(flattened<float>(offsets), 3));
    }
    const std::size_t each = std::max<std::size_t>(primitive.influences_per_vertex, 1);
    return {{"node", primitive.node},
            {"skin", primitive.skin},
            {"positions", packer.floats(flattened<float>(mesh.positions), 3)},
            {"normals", packer.ints(flattened<std::int32_t>(mesh.normals, 127), 3)},
            {"colors", packer.ints(flattened<std::int32_t>(mesh.colors, 255), 4)},
            {"uvs", packer.floats(flattened<float>(uvs), 2)},
            {"joints", packer.ints(joints, each)},
            {"weights", packer.floats(weights, each)},
            {"morphs", morphs},
            {"triangles", packer.ints(corners, 1)},
            {"material", viewer_material_json(material, has_uvs, shown.texture_side, assets)}};
}

Json viewer_shell_json(const ShownModel& shown, const RiggedShell& shell, std::size_t vertices,
                       Packer& packer) {
    const std::size_t first_cap = shown.drawn_vertex.size();
    std::vector<std::int32_t> corners;
    std::vector<std::int32_t> labels;
    for (const Face& face : shell.faces) {
        for (const std::uint32_t vertex : face.vertices) {
            corners.push_back(static_cast<std::int32_t>(
                vertex < first_cap ? shown.drawn_vertex[vertex] : vertex - first_cap + vertices));
        }
        labels.push_back(shown.name_of_triangle[face.source]);
    }
    return {{"solid", is_solid(shell.solidity)},
            {"cloth", shell.is_cloth},
            {"faces", packer.ints(corners, 1)},
            {"labels", packer.ints(labels, 1)}};
}

std::string model_asset(const ShownModel& shown, Assets& assets) {
    Packer packer;
    Json root = {{"names", shown.names},
                 {"caps", shown.surface.rest.size() - shown.drawn_vertex.size()},
                 {"skins", Json::array()},
                 {"primitives", Json::array()},
                 {"shells", Json::array()}};
    for (const Node& node : shown.model.nodes) {
        const auto& [t, r, s] = node.rest;
        root["nodes"].push_back({{"parent", node.parent},
                                 {"rest", {t.x, t.y, t.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z}},
                                 {"weights", node.morph_weights}});
    }
    for (const Skin& skin : shown.model.skins) {
        root["skins"].push_back(
            {{"joints", skin.joints},
             {"inverses", packer.floats(flattened<float>(skin.joint_from_mesh), 16)}});
    }
    std::size_t triangles = 0;
    std::size_t vertices = 0;
    for (const Primitive& primitive : shown.model.primitives) {
        root["primitives"].push_back(
            viewer_primitive_json(shown, primitive, triangles, packer, assets));
        triangles += primitive.mesh.triangles.size();
        vertices += primitive.mesh.positions.size();
    }
    for (const RiggedShell& shell : shown.surface.shells) {
        root["shells"].push_back(viewer_shell_json(shown, shell, vertices, packer));
    }
    return packer.bytes(root);
}

// Makes every node of a generated item a joint, so that one skin moves it all.
void skin_to_rig(Model& model, const ItemRig& rig, const BakedItem& item) {
    Primitive& primitive = model.primitives.front();
    model.nodes = rig.skeleton.nodes;
    bind_at_rest(model, 0, static_cast<int>(model.nodes.size()));
    primitive.skin = 0;
    primitive.influences_per_vertex = 2;
    primitive.influences.resize(2 * primitive.mesh.positions.size());
    for (std::size_t at = 0; at < 3 * item.mesh.triangles.size(); ++at) {
        const auto [node, weight] = rig.bindings[item.mesh.triangles[at / 3][at % 3]];
        const auto joint = static_cast<std::uint32_t>(node);
        const std::size_t vertex = primitive.mesh.triangles[at / 3][at % 3];
        primitive.influences[2 * vertex] = {joint, 1 - weight};
        primitive.influences[2 * vertex + 1] = {weight > 0 ? joint + 1 : joint, weight};
    }
}

}  // namespace

std::string body_asset(const Model& model, const RiggedSurface& surface, Assets& assets) {
    ShownModel shown{model, surface, kBodyTextureSide};
    for (const Primitive& primitive : model.primitives) {
        const std::size_t triangles =
            shown.name_of_triangle.size() + primitive.mesh.triangles.size();
        shown.name_of_triangle.resize(triangles, static_cast<int>(shown.names.size()));
        shown.names.push_back(model.nodes[primitive.node].name);
        shown.drawn_vertex.resize(shown.drawn_vertex.size() + primitive.mesh.positions.size());
    }
    std::iota(shown.drawn_vertex.begin(), shown.drawn_vertex.end(), 0);
    return model_asset(shown, assets);
}

std::string item_asset(const Model& body, const Attachment& attachment,
                       const RiggedSurface& surface, Assets& assets) {
    const BakedItem& item = *attachment.item;
    Mesh mesh = shipped_mesh(item);
    // Both sides of a face are drawn, so a finish's back faces are not needed.
    mesh.triangles.resize(item.mesh.triangles.size());
    Model model{.nodes = {Node{}}, .primitives = {{.node = 0, .material = 0, .mesh = mesh}}};
    // The garments of a set share one atlas, which covers as much as a body's.
    ShownModel shown{model, surface, attachment.skinning ? kBodyTextureSide : kItemTextureSide};
    model.materials = {item.finish ? item.finish->looks.front().material : mythril_material()};
    for (const Part& part : item.parts) {
        shown.name_of_triangle.resize(part.first_triangle + part.triangles,
                                      static_cast<int>(shown.names.size()));
        shown.names.push_back(part.name);
    }
    // A finish splits vertices, and keeps the triangles in their order.
    shown.drawn_vertex.resize(item.mesh.positions.size());
    for (std::size_t at = 0; at < 3 * mesh.triangles.size(); ++at) {
        shown.drawn_vertex[item.mesh.triangles[at / 3][at % 3]] = mesh.triangles[at / 3][at % 3];
    }
    // A skinned surface has a copy of the vertices for each run of triangles with one closure.
    const std::vector<std::uint32_t> once = shown.drawn_vertex;
    for (std::size_t at = 1; (attachment.rig || attachment.skinning) && at < item.closures.size();
         ++at) {
        if (item.closures[at] != item.closures[at - 1]) {
            shown.drawn_vertex.insert(shown.drawn_vertex.end(), once.begin(), once.end());
        }
    }
    if (attachment.skinning) {
        model.nodes = body.nodes;
        model.skins = {attachment.skinning->skin};
        model.primitives = {garment_primitive(attachment, shipped_mesh(item))};
        model.primitives.front().mesh.triangles = mesh.triangles;
        model.primitives.front().material = item.finish ? 0 : kNone;
    } else if (attachment.rig) {
        skin_to_rig(model, *attachment.rig, item);
    }
    return model_asset(shown, assets);
}

std::string clip_asset(const Clip& clip) {
    constexpr std::array kInterpolations{"step", "linear", "cubic"};
    Packer packer;
    Json channels = Json::array();
    for (Channel channel : clip.channels) {
        if (is_constant(channel)) {
            channel.values = {sample(channel, 0)};
            channel.times = {0};
            channel.interpolation = Interpolation::kStep;
        }
        const int target = channel.property == Property::kWeight ? channel.morph_target : 0;
        channels.push_back(
            {{"node", channel.node},
             {"property", static_cast<int>(channel.property) + target},
             {"interpolation", kInterpolations[static_cast<std::size_t>(channel.interpolation)]},
             {"times", packer.doubles(channel.times)},
             {"values", packer.floats(flattened<float>(channel.values),
                                      4 * channel.values.size() / channel.times.size())}});
    }
    return packer.bytes(channels);
}

}  // namespace haft::formats::viewer
