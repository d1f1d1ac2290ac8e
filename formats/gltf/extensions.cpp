#include "formats/gltf/extensions.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "formats/gltf/values.h"

namespace haft::formats {
namespace {

tinygltf::Value instance_attributes(const tinygltf::Node& node) {
    return gltf_member(gltf_extension(node.extensions, "EXT_mesh_gpu_instancing"), "attributes");
}

int index_or_none(const tinygltf::Value& value) {
    return value.IsInt() ? value.GetNumberAsInt() : kNone;
}

std::vector<Transform> instance_transforms(const GltfDocument& document,
                                           const tinygltf::Node& node) {
    std::vector<Transform> instances(
        static_cast<std::size_t>(declared_instances(document.gltf, node)));
    const auto read = [&](const char* name, int components) {
        const tinygltf::Value attributes = instance_attributes(node);
        if (!attributes.Has(name)) {
            return std::vector<Vec4>();
        }
        auto values = gltf_vectors<Vec4>(document, index_or_none(attributes.Get(name)), components);
        if (values.size() != instances.size()) {
            throw ModelFault(fmt::format("node \"{}\" has {} values of {} for {} instances",
                                         node.name, values.size(), name, instances.size()));
        }
        return values;
    };
    const std::vector<Vec4> translations = read("TRANSLATION", 3);
    const std::vector<Vec4> rotations = read("ROTATION", 4);
    const std::vector<Vec4> scales = read("SCALE", 3);
    for (std::size_t at = 0; at < instances.size(); ++at) {
        if (!translations.empty()) {
            instances[at].translation = translations[at];
        }
        if (!rotations.empty()) {
            const Vec4& xyzw = rotations[at];
            instances[at].rotation = glm::normalize(Quat(xyzw.w, xyzw.x, xyzw.y, xyzw.z));
        }
        if (!scales.empty()) {
            instances[at].scale = scales[at];
        }
    }
    return instances;
}

/// From "X" to "Z", or from "PositiveX" to "NegativeZ".
Vec3 constraint_axis(const std::string& name) {
    for (int at = 0; at < 3; ++at) {
        const std::string letter(1, "XYZ"[at]);
        if (name == letter || name == "Positive" + letter || name == "Negative" + letter) {
            return Mat3(name.starts_with('N') ? -1 : 1)[at];
        }
    }
    throw ModelFault(fmt::format("a VRM node constraint has the unknown axis \"{}\"", name));
}

/// Adds each string in `value`, at any depth, that no earlier line holds.
void add_notice_lines(const tinygltf::Value& value, std::vector<std::string>& lines) {
    for (int at = 0; std::cmp_less(at, value.ArrayLen()); ++at) {
        add_notice_lines(value.Get(at), lines);
    }
    for (const std::string& key : value.Keys()) {
        if (key != "@type" && key != "@language") {
            add_notice_lines(value.Get(key), lines);
        }
    }
    const std::string text = gltf_string(value);
    const auto holds_it = [&](const std::string& line) {
        return line.find(text) != std::string::npos;
    };
    if (!text.empty() && std::ranges::none_of(lines, holds_it)) {
        lines.push_back(text);
    }
}

}  // namespace

double declared_instances(const tinygltf::Model& gltf, const tinygltf::Node& node) {
    const tinygltf::Value attributes = instance_attributes(node);
    const std::vector<std::string> names = attributes.Keys();
    if (names.empty()) {
        return 1;
    }
    const int accessor = index_or_none(attributes.Get(names.front()));
    return static_cast<double>(gltf_element(gltf.accessors, accessor, "accessor").count);
}

void expand_instances(const GltfDocument& document, const tinygltf::Node& node,
                      Primitive& primitive) {
    if (instance_attributes(node).Keys().empty() || primitive.mesh.triangles.empty()) {
        return;
    }
    if (!primitive.influences.empty()) {
        throw ModelFault(fmt::format("\"{}\" has both a skin and EXT_mesh_gpu_instancing, which "
                                     "engines draw in different ways",
                                     node.name),
                         "export its copies as nodes");
    }
    const Mesh single = std::exchange(primitive.mesh, {});
    for (const Triangle& triangle : single.triangles) {
        if (std::ranges::max(triangle) >= single.positions.size()) {
            throw ModelFault(
                fmt::format("\"{}\" has a triangle with a vertex that it lacks", node.name));
        }
    }
    const std::vector<std::vector<Vec3>> targets = std::exchange(primitive.morph_targets, {});
    primitive.morph_targets.resize(targets.size());
    for (const Transform& instance : instance_transforms(document, node)) {
        const Mat4 matrix = to_matrix(instance);
        if (Mat3(matrix) == Mat3(0)) {
            continue;  // The usual way to switch one off.
        }
        append(primitive.mesh, transformed(single, matrix));
        for (std::size_t target = 0; target < targets.size(); ++target) {
            for (const Vec3& offset : targets[target]) {
                primitive.morph_targets[target].push_back(Mat3(matrix) * offset);
            }
        }
    }
}

bool is_visible_at_rest(const tinygltf::Node& node) {
    const tinygltf::Value visible =
        gltf_member(gltf_extension(node.extensions, "KHR_node_visibility"), "visible");
    return !visible.IsBool() || visible.Get<bool>();
}

std::vector<std::string> morph_target_names(const tinygltf::Mesh& mesh, std::size_t targets) {
    tinygltf::Value list = gltf_member(mesh.extras, "targetNames");
    if (!list.IsArray() && !mesh.primitives.empty()) {
        list = gltf_member(mesh.primitives.front().extras, "targetNames");  // As UniVRM has it.
    }
    std::vector<std::string> names;
    for (int at = 0; list.ArrayLen() == targets && std::cmp_less(at, targets); ++at) {
        names.push_back(gltf_string(list.Get(at)));
    }
    return names;
}

std::vector<NodeConstraint> read_node_constraints(const tinygltf::Model& gltf,
                                                  std::span<const int> kept_as) {
    using Kind = NodeConstraint::Kind;
    std::vector<NodeConstraint> constraints;
    for (std::size_t node = 0; node < gltf.nodes.size(); ++node) {
        const tinygltf::Node& source = gltf.nodes[node];
        if (kept_as[node] == kNone || !source.extensions.contains("VRMC_node_constraint")) {
            continue;
        }
        const tinygltf::Value kinds =
            gltf_member(source.extensions.at("VRMC_node_constraint"), "constraint");
        NodeConstraint constraint{.node = kept_as[node]};
        tinygltf::Value own = gltf_member(kinds, "rotation");
        if (kinds.Has("roll")) {
            own = kinds.Get("roll");
            constraint.kind = Kind::kRoll;
            constraint.axis = constraint_axis(gltf_string(gltf_member(own, "rollAxis")));
        } else if (kinds.Has("aim")) {
            own = kinds.Get("aim");
            constraint.kind = Kind::kAim;
            constraint.axis = constraint_axis(gltf_string(gltf_member(own, "aimAxis")));
        }
        const int driver = index_or_none(gltf_member(own, "source"));
        if (driver < 0 || driver >= std::ssize(kept_as) || kept_as[driver] == kNone) {
            throw ModelFault(fmt::format("node \"{}\" has a VRM constraint that is no roll, aim or "
                                         "rotation with its source in the scene",
                                         source.name),
                             "export it as VRM 1.0, or bake the constraint into the clips");
        }
        constraint.source = kept_as[driver];
        constraint.weight = std::clamp(number_or(gltf_member(own, "weight"), 1), 0.0, 1.0);
        constraints.push_back(constraint);
    }
    return constraints;
}

void read_humanoid(const tinygltf::Model& gltf, std::span<const int> kept_as, Model& model) {
    const auto bones_in = [&](const char* extension) {
        return gltf_member(gltf_member(gltf_extension(gltf.extensions, extension), "humanoid"),
                           "humanBones");
    };
    const auto name = [&](const tinygltf::Value& bone, const std::string& role) {
        if (const int node = index_or_none(gltf_member(bone, "node"));
            node >= 0 && node < std::ssize(kept_as) && kept_as[node] != kNone) {
            model.nodes[kept_as[node]].humanoid = role;
        }
    };
    const tinygltf::Value list = bones_in("VRM");
    for (int at = 0; std::cmp_less(at, list.ArrayLen()); ++at) {
        name(list.Get(at), gltf_string(gltf_member(list.Get(at), "bone")));
    }
    const tinygltf::Value map = bones_in("VRMC_vrm");
    for (const std::string& role : map.Keys()) {
        name(map.Get(role), role);
    }
}

std::string gltf_notice(const tinygltf::Model& gltf) {
    std::vector<std::string> lines;
    const auto add = [&](const tinygltf::Value& object, std::initializer_list<const char*> keys) {
        for (const char* key : keys) {
            add_notice_lines(gltf_member(object, key), lines);
        }
    };
    add_notice_lines(tinygltf::Value(gltf.asset.copyright), lines);
    add(gltf.asset.extras, {"copyright", "author", "license", "source"});
    const tinygltf::Value packets =
        gltf_member(gltf_extension(gltf.extensions, "KHR_xmp_json_ld"), "packets");
    for (int at = 0; std::cmp_less(at, packets.ArrayLen()); ++at) {
        add(packets.Get(at), {"dc:rights", "dc:creator", "xmpRights:UsageTerms",
                              "xmpRights:WebStatement", "model3d:spdxLicense"});
    }
    add(gltf_member(gltf_extension(gltf.extensions, "VRMC_vrm"), "meta"),
        {"copyrightInformation", "authors", "licenseUrl"});
    add(gltf_member(gltf_extension(gltf.extensions, "VRM"), "meta"), {"author", "licenseName"});
    return fmt::to_string(fmt::join(lines, "; "));
}

}  // namespace haft::formats
