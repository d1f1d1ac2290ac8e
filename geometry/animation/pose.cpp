#include "geometry/animation/pose.h"

#include <algorithm>

namespace haft {
namespace {

// Calls `use(vertex, world_from_mesh)` with each vertex's blend of its joints' matrices.
template <typename Use>
void for_each_blend(const Skin& skin, const Primitive& primitive, const Pose& pose, Use use) {
    std::vector<Mat4> world_from_mesh(skin.joints.size());
    for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
        world_from_mesh[joint] =
            pose.world_from_node[skin.joints[joint]] * skin.joint_from_mesh[joint];
    }
    const Influence* influence = primitive.influences.data();
    for (std::size_t vertex = 0; vertex < primitive.mesh.positions.size(); ++vertex) {
        Mat4 blend(0);
        for (std::size_t k = 0; k < primitive.influences_per_vertex; ++k, ++influence) {
            for (int column = 0; column < 4 && influence->weight != 0; ++column) {
                blend[column] += world_from_mesh[influence->joint][column] *
                                 static_cast<double>(influence->weight);
            }
        }
        use(vertex, blend);
    }
}

}  // namespace

Pose rest_pose(const Model& model) {
    return pose_at(model, Clip{}, 0);
}

Pose first_pose(const Model& model, const Playback& playback) {
    return pose_at(model, *playback.keys, playback.from);
}

void apply_property(Transform& transform, Property property, const Vec4& value) {
    if (property == Property::kTranslation) {
        transform.translation = Vec3(value);
    } else if (property == Property::kRotation) {
        transform.rotation = Quat(value.w, value.x, value.y, value.z);
    } else if (property == Property::kScale) {
        transform.scale = Vec3(value);
    }
}

Pose pose_at(const Model& model, const Clip& clip, double time) {
    Pose pose;
    std::vector<Transform> locals;
    for (const Node& node : model.nodes) {
        locals.push_back(node.rest);
        pose.morph_weights.push_back(node.morph_weights);
    }
    for (const Channel& channel : clip.channels) {
        const Vec4 value = sample(channel, time);
        std::vector<double>& weights = pose.morph_weights[channel.node];
        if (channel.property != Property::kWeight) {
            apply_property(locals[channel.node], channel.property, value);
        } else if (channel.morph_target < std::ssize(weights)) {
            weights[channel.morph_target] = value.x;
        }
    }
    for (std::size_t node = 0; node < locals.size(); ++node) {
        const int parent = model.nodes[node].parent;
        const Mat4 local = to_matrix(locals[node]);
        pose.world_from_node.push_back(parent == kNone ? local
                                                       : pose.world_from_node[parent] * local);
    }
    return pose;
}

std::vector<Vec3> morphed_positions(const Primitive& primitive, const Pose& pose) {
    std::vector<Vec3> positions = primitive.mesh.positions;
    const std::vector<double>& weights = pose.morph_weights[primitive.node];
    for (std::size_t target = 0; target < std::min(weights.size(), primitive.morph_targets.size());
         ++target) {
        if (weights[target] == 0) {
            continue;
        }
        for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
            positions[vertex] += weights[target] * primitive.morph_targets[target][vertex];
        }
    }
    return positions;
}

bool is_mirrored(const Model& model, const Primitive& primitive, const Pose& pose) {
    if (primitive.skin == kNone) {
        return glm::determinant(Mat3(pose.world_from_node[primitive.node])) < 0;
    }
    double handedness = 0;
    for_each_blend(model.skins[primitive.skin], primitive, pose,
                   [&](std::size_t, const Mat4& blend) {
                       handedness += glm::sign(glm::determinant(Mat3(blend)));
                   });
    return handedness < 0;
}

std::vector<Vec3> posed_positions(const Model& model, const Primitive& primitive,
                                  const Pose& pose) {
    std::vector<Vec3> positions = morphed_positions(primitive, pose);
    if (primitive.skin == kNone) {
        for (Vec3& position : positions) {
            position = transform_point(pose.world_from_node[primitive.node], position);
        }
        return positions;
    }
    for_each_blend(model.skins[primitive.skin], primitive, pose,
                   [&](std::size_t vertex, const Mat4& blend) {
                       positions[vertex] = transform_point(blend, positions[vertex]);
                   });
    return positions;
}

Mesh posed_mesh(const Model& model, const Primitive& primitive, const Pose& pose) {
    Mesh mesh = primitive.mesh;
    mesh.positions = morphed_positions(primitive, pose);
    if (primitive.skin == kNone) {
        return transformed(std::move(mesh), pose.world_from_node[primitive.node]);
    }
    for_each_blend(
        model.skins[primitive.skin], primitive, pose, [&](std::size_t vertex, const Mat4& blend) {
            mesh.positions[vertex] = transform_point(blend, mesh.positions[vertex]);
            const Mat3 axes(blend);
            if (!mesh.normals.empty() && glm::determinant(axes) != 0 &&
                mesh.normals[vertex] != Vec3(0)) {
                mesh.normals[vertex] = glm::normalize(mesh.normals[vertex] * glm::inverse(axes));
            }
        });
    if (is_mirrored(model, primitive, pose)) {
        for (Triangle& triangle : mesh.triangles) {
            std::swap(triangle[1], triangle[2]);
        }
    }
    return mesh;
}

std::vector<double> weight_under(const Model& model, const Primitive& primitive, int bone) {
    std::vector<double> weights(primitive.mesh.positions.size(), 0);
    if (primitive.skin == kNone) {
        std::ranges::fill(weights, is_under(model, primitive.node, bone) ? 1 : 0);
        return weights;
    }
    std::vector<bool> under(model.nodes.size());
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        const int parent = model.nodes[node].parent;
        under[node] = node == bone || (parent != kNone && under[parent]);
    }
    const std::vector<int>& joints = model.skins[primitive.skin].joints;
    for (std::size_t at = 0; at < primitive.influences.size(); ++at) {
        if (under[joints[primitive.influences[at].joint]]) {
            weights[at / primitive.influences_per_vertex] += primitive.influences[at].weight;
        }
    }
    return weights;
}

}  // namespace haft
