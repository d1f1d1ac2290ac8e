#pragma once

#include <span>
#include <vector>

#include "asset/pairing/pairing.h"
#include "geometry/animation/pose.h"

namespace haft::validate {

/// The joints of an arm that a mend may turn. Collar bones, twist bones, fingers and the helper
/// bones that carry sockets are not among them.
struct Arm {
    int shoulder = kNone;     ///< The only joint of a one-bone arm.
    int elbow = kNone;        ///< May be kNone.
    std::vector<int> wrists;  ///< From the forearm down. Some rigs have two, and some none.
    int fist = kNone;         ///< The lowest of them all, which carries the hand's skin.
    Vec3 palm{0};             ///< The middle of the hand, in the space of `fist`.
    double reach = 0;         ///< From the shoulder to the palm, straightened, in metres.
    bool holds = false;
    Mat3 rest_forearm_from_fist{1};

    [[nodiscard]] int forearm() const { return elbow != kNone ? elbow : shoulder; }
    [[nodiscard]] std::vector<int> joints() const;
};

/// The arms that hold a pairing's items, then their opposites, found by the skeleton's shape. Where
/// nothing is held, they are those that any of `bones` lie on.
[[nodiscard]] std::vector<Arm> find_arms(const Pairing& pairing, std::span<const int> bones = {});

/// The index of the arm that a node is on, or kNone.
[[nodiscard]] int arm_of_node(const Model& model, std::span<const Arm> arms, int node);

[[nodiscard]] inline Vec3 node_origin(const Pose& pose, int node) {
    return Vec3(pose.world_from_node[node][3]);
}

/// A node's axes in the world, at unit length.
[[nodiscard]] Mat3 node_axes(const Pose& pose, int node);

[[nodiscard]] inline Vec3 palm_at(const Arm& arm, const Pose& pose) {
    return transform_point(pose.world_from_node[arm.fist], arm.palm);
}

/// The axis that an elbow is bent about, as long as the sine of its bend. In the world.
[[nodiscard]] Vec3 elbow_bend(const Arm& arm, const Pose& pose);

/// From 0 for a straight arm, and negative where it bends against `hinge`, which is in the world.
[[nodiscard]] double elbow_angle(const Arm& arm, const Pose& pose, const Vec3& hinge);

/// How a hand is turned on its forearm, from the rest pose. Radians, and axes of the world about
/// which each angle grows.
struct WristAngles {
    double bend = 0;
    Vec3 bend_axis{0};
    double twist = 0;  ///< Never negative.
    Vec3 twist_axis{0};
};

/// The arm must have a wrist.
[[nodiscard]] WristAngles wrist_angles(const Arm& arm, const Pose& pose);

}  // namespace haft::validate
