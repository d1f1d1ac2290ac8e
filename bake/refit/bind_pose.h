#pragma once

#include <vector>

#include "geometry/animation/pose.h"

namespace haft::bake::refit {

/// The pose in which a skin's mesh has the shape that it is stored in. It need not be the rest
/// pose, and bind space need not be in metres or upright.
struct BindPose {
    Pose pose;
    Mat4 world_from_bind{1};
};

/// It stands where most of the skin's joints stand at rest.
[[nodiscard]] BindPose bind_pose(const Model& model, const Skin& skin);

/// The skin that moves the most vertices. It is empty for a body of rigid parts.
[[nodiscard]] Skin main_skin(const Model& model);

/// For each node, the matrix that takes what it carries from one pose to another.
[[nodiscard]] std::vector<Mat4> motion_between(const Pose& from, const Pose& to);

[[nodiscard]] inline Vec3 joint_position(const Pose& pose, int node) {
    return Vec3(pose.world_from_node[node][3]);
}

}  // namespace haft::bake::refit
