#include "tests/validate/scene.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "geometry/animation/pose.h"

namespace haft::test {

double continuous_mm(double depth_mm) {
    return std::max(1.0, 0.02 * depth_mm);
}

Channel keyed(int node, Property property, Interpolation interpolation, std::vector<double> times,
              std::vector<Vec4> values) {
    return {node, property, 0, interpolation, std::move(times), std::move(values)};
}

Vec4 rotation_key(const Vec3& axis, double angle_degrees) {
    const Quat rotation = rotation_about(axis, radians(angle_degrees));
    return {rotation.x, rotation.y, rotation.z, rotation.w};
}

Scene::Scene() {
    body.name = "body";
    add_node("root", kNone);
    add_node("socket");
}

int Scene::add_node(const std::string& name, int parent, const Vec3& translation) {
    body.model.nodes.push_back({.name = name, .parent = parent, .rest = {translation}});
    return static_cast<int>(body.model.nodes.size()) - 1;
}

int Scene::add_piece(const std::string& name, const Mesh& mesh, int parent) {
    const int node = add_node(name, parent);
    body.model.primitives.push_back({.node = node, .mesh = mesh});
    return node;
}

int Scene::add_skin(const std::string& name, const Mesh& mesh, const std::vector<int>& joints,
                    const std::vector<std::vector<double>>& weights) {
    const int node = add_piece(name, mesh);
    const Pose rest = rest_pose(body.model);
    Skin skin{.joints = joints};
    for (const int joint : joints) {
        skin.joint_from_mesh.push_back(glm::inverse(rest.world_from_node[joint]));
    }
    Primitive& primitive = body.model.primitives.back();
    primitive.skin = static_cast<int>(body.model.skins.size());
    primitive.influences_per_vertex = joints.size();
    for (const std::vector<double>& vertex : weights) {
        for (std::uint32_t joint = 0; joint < vertex.size(); ++joint) {
            primitive.influences.push_back({joint, static_cast<float>(vertex[joint])});
        }
    }
    body.model.skins.push_back(skin);
    return node;
}

Attachment& Scene::hold(const std::vector<std::pair<std::string, Mesh>>& parts, int bone) {
    const std::string number = std::to_string(attachments.size());
    BakedItem item{.name = "item" + number};
    for (const auto& [name, mesh] : parts) {
        item.parts.push_back({name, item.mesh.triangles.size(), mesh.triangles.size()});
        append(item.mesh, mesh);
    }
    return attachments.emplace_back(Attachment{
        .socket = "socket" + number, .item = std::make_shared<BakedItem>(item), .bone = bone});
}

Attachment& Scene::wear(const std::vector<std::pair<std::string, Mesh>>& parts,
                        const std::vector<int>& joints,
                        const std::vector<std::vector<double>>& weights, double unit) {
    const Pose rest = rest_pose(body.model);
    Skinning skinning{{.joints = joints}};
    for (const int joint : joints) {
        skinning.skin.joint_from_mesh.push_back(glm::inverse(rest.world_from_node[joint]) *
                                                scale_matrix(Vec3(unit)));
    }
    for (const std::vector<double>& vertex : weights) {
        for (std::uint32_t joint = 0; joint < kGarmentInfluences; ++joint) {
            skinning.influences.push_back(joint < vertex.size()
                                              ? Influence{joint, static_cast<float>(vertex[joint])}
                                              : Influence{});
        }
    }
    Attachment& garment = hold(parts, kRoot);
    BakedItem item = *garment.item;
    item.mesh = transformed(item.mesh, scale_matrix(Vec3(1 / unit)));
    garment.item = std::make_shared<const BakedItem>(std::move(item));
    garment.worn = true;
    garment.skinning = std::make_shared<const Skinning>(std::move(skinning));
    return garment;
}

Attachment& Scene::wear(const Mesh& mesh, int bone) {
    return wear({{"cloth", mesh}}, {bone}, std::vector(mesh.positions.size(), std::vector{1.0}));
}

void Scene::add_clip(std::vector<Channel> channels) {
    Clip clip{.name = "clip" + std::to_string(body.model.clips.size())};
    for (const Channel& channel : channels) {
        clip.duration = std::max(clip.duration, channel.times.back());
        clip.start = std::min(clip.start, channel.times.front());
    }
    clip.channels = std::move(channels);
    body.model.clips.push_back(clip);
}

Pairing Scene::pairing() const {
    Pairing made{"body/item", std::make_shared<Body>(body), attachments};
    made.clips.resize(body.model.clips.size());
    std::iota(made.clips.begin(), made.clips.end(), 0);
    made.rest = made.clips.empty();
    return made;
}

PairingResult Scene::check(const validate::CheckSettings& settings) const {
    return validate::check_clips(std::vector{pairing()}, settings).front();
}

double Scene::depth_mm(const validate::CheckSettings& settings) const {
    const PairingResult result = check(settings);
    EXPECT_TRUE(result.undecided.empty());
    if (!result.findings.empty()) {
        return result.findings.front().depth_mm;
    }
    return result.deepest ? result.deepest->depth_mm : 0;
}

}  // namespace haft::test
