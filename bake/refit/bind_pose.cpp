#include "bake/refit/bind_pose.h"

#include <algorithm>

#include "bake/refit/vectors.h"

namespace haft::bake::refit {

BindPose bind_pose(const Model& model, const Skin& skin) {
    const Pose rest = rest_pose(model);
    BindPose bind{rest};
    std::vector<Mat4> bind_from_joint;
    bind_from_joint.reserve(skin.joints.size());
    for (const Mat4& joint_from_mesh : skin.joint_from_mesh) {
        bind_from_joint.push_back(inverse_or_identity(joint_from_mesh));
    }
    // Each joint proposes a placement. The one that leaves the others nearest to rest wins.
    double least = kInfinity;
    for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
        const Mat4 proposed =
            rest.world_from_node[skin.joints[joint]] * skin.joint_from_mesh[joint];
        double miss = 0;
        for (std::size_t other = 0; other < skin.joints.size(); ++other) {
            miss += glm::distance(Vec3(proposed * bind_from_joint[other][3]),
                                  joint_position(rest, skin.joints[other]));
        }
        if (miss < least - kMillimetre && std::isnormal(glm::determinant(proposed))) {
            least = miss;
            bind.world_from_bind = proposed;
        }
    }
    std::vector<Mat4>& world = bind.pose.world_from_node;
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        if (const auto joint = std::ranges::find(skin.joints, node); joint != skin.joints.end()) {
            world[node] = bind.world_from_bind * bind_from_joint[joint - skin.joints.begin()];
        } else if (const int parent = model.nodes[node].parent; parent != kNone) {
            world[node] = world[parent] * to_matrix(model.nodes[node].rest);
        }
    }
    return bind;
}

Skin main_skin(const Model& model) {
    std::vector<std::size_t> vertices(model.skins.size());
    for (const Primitive& primitive : model.primitives) {
        if (primitive.skin != kNone) {
            vertices[primitive.skin] += primitive.mesh.positions.size();
        }
    }
    return vertices.empty() ? Skin{}
                            : model.skins[std::ranges::max_element(vertices) - vertices.begin()];
}

std::vector<Mat4> motion_between(const Pose& from, const Pose& to) {
    std::vector<Mat4> motion(from.world_from_node.size());
    for (std::size_t node = 0; node < motion.size(); ++node) {
        motion[node] = to.world_from_node[node] * inverse_or_identity(from.world_from_node[node]);
    }
    return motion;
}

}  // namespace haft::bake::refit
