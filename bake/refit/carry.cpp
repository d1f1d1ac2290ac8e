#include "bake/refit/carry.h"

#include <algorithm>
#include <map>

#include <glm/gtc/quaternion.hpp>

#include "bake/refit/bind_pose.h"
#include "bake/refit/rotation_fit.h"
#include "bake/refit/vectors.h"
#include "geometry/query/point_tree.h"

namespace haft::bake::refit {
namespace {

// Riggers put the joints of a neck or a foot in different places, so a short bone that points
// another way by less than this is in the same pose. Its cloth is sheared, and not turned.
constexpr double kSamePoseRadians = radians(50);
constexpr double kLongBone = 0.12;  // Of the skeleton's longest side.

/// Characters are modelled along the axes. A small tilt in the fit comes of their proportions.
Mat3 squared_to_axes(const Mat3& rotation) {
    const Mat3 rounded(glm::round(rotation[0]), glm::round(rotation[1]), glm::round(rotation[2]));
    for (int axis = 0; axis < 3; ++axis) {
        if (!(glm::length(rounded[axis]) == 1 &&
              angle_between(rounded[axis], rotation[axis]) < radians(20))) {
            return rotation;
        }
    }
    return rounded;
}

}  // namespace

Carry::Carry(std::span<const Node> nodes, const Pose& own, std::span<const int> joints,
             std::span<const int> bound, const Pose& body)
    : landmark_of_node_(nodes.size(), kNone) {
    std::vector<int> shared;
    std::vector<Vec3> from;
    std::vector<Vec3> to;
    for (const int node : joints) {
        if (bound[node] != kNone) {
            shared.push_back(node);
            from.push_back(joint_position(own, node));
            to.push_back(joint_position(body, bound[node]));
        }
    }
    if (shared.empty()) {
        return;
    }
    // Of several joints that are bound to one, the nearest to it is the landmark.
    const Similarity whole = fit_similarity(from, to);
    std::map<int, std::size_t> nearest;
    for (std::size_t at = 0; at < shared.size(); ++at) {
        std::size_t& best = nearest.try_emplace(bound[shared[at]], at).first->second;
        if (glm::distance(whole(from[at]), to[at]) < glm::distance(whole(from[best]), to[at])) {
            best = at;
        }
    }
    double own_length = 0;
    double body_length = 0;
    for (int node = 0; node < std::ssize(nodes); ++node) {
        const int above =
            nodes[node].parent == kNone ? kNone : landmark_of_node_[nodes[node].parent];
        const auto found = nearest.find(bound[node]);
        if (found == nearest.end() || shared[found->second] != node) {
            landmark_of_node_[node] = above;
            continue;
        }
        landmark_of_node_[node] = static_cast<int>(landmarks_.size());
        landmarks_.push_back({from[found->second], to[found->second], above});
        if (above != kNone) {
            landmarks_[above].children.push_back(landmark_of_node_[node]);
            own_length += glm::distance(landmarks_[above].from, landmarks_.back().from);
            body_length += glm::distance(landmarks_[above].to, landmarks_.back().to);
        }
    }
    std::ranges::replace(landmark_of_node_, kNone, 0);
    scale_ = own_length > 0 && body_length > 0 ? body_length / own_length : whole.scale;
    extent_ = bounds(from).longest_side();
    const Mat3 facing = squared_to_axes(whole.rotation);
    place_collar_bones(facing);
    turn_bones(facing);
}

bool Carry::is_limb(const Landmark& joint) const {
    return joint.children.size() == 1 &&
           glm::distance(joint.from, landmarks_[joint.children[0]].from) > kLongBone * extent_;
}

// One rig starts a collar bone at the breast, and the next at the spine. So such a joint goes where
// those around it say that it should.
void Carry::place_collar_bones(const Mat3& whole) {
    const auto is_collar_bone = [&](const Landmark& joint) {
        return joint.parent != kNone && landmarks_[joint.parent].children.size() > 1 &&
               joint.children.size() == 1 && is_limb(landmarks_[joint.children[0]]) &&
               glm::distance(joint.from, landmarks_[joint.children[0]].from) <
                   0.9 * glm::distance(landmarks_[joint.children[0]].from,
                                       landmarks_[landmarks_[joint.children[0]].children[0]].from);
    };
    for (Landmark& joint : landmarks_) {
        if (!is_collar_bone(joint)) {
            continue;
        }
        std::vector<int> around = landmarks_[joint.parent].children;
        around.push_back(joint.parent);
        Vec3 sum(0);
        double total = 0;
        for (const int index : around) {
            const Landmark& other = is_collar_bone(landmarks_[index])
                                        ? landmarks_[landmarks_[index].children[0]]
                                        : landmarks_[index];
            const Vec3 offset = joint.from - other.from;
            const double weight = 1 / (glm::dot(offset, offset) + 1e-30);
            sum += (other.to + whole * offset * scale_) * weight;
            total += weight;
        }
        joint.to = sum / total;
    }
}

void Carry::turn_bones(const Mat3& whole) {
    for (Landmark& joint : landmarks_) {
        joint.rotation = joint.parent == kNone ? whole : landmarks_[joint.parent].rotation;
        Vec3 from(0);
        Vec3 to(0);
        double length = 0;
        for (const int child : joint.children) {
            from += landmarks_[child].from - joint.from;
            to += landmarks_[child].to - joint.to;
            length += glm::distance(landmarks_[child].from, joint.from);
        }
        // A pelvis, whose children lie on all sides, has no direction.
        if (!(glm::length(from) > 0.8 * length && glm::length(to) > 0)) {
            continue;
        }
        if (angle_between(whole * from, to) < angle_between(joint.rotation * from, to)) {
            joint.rotation = whole;
        }
        const Vec3 along = glm::normalize(joint.rotation * from);
        const double angle = angle_between(along, to);
        if (is_limb(joint) || angle > kSamePoseRadians) {
            const Vec3 axis = glm::cross(along, glm::normalize(to));
            joint.rotation = glm::mat3_cast(rotation_about(
                                 glm::length(axis) > 1e-9 ? axis : frame_about(along)[0], angle)) *
                             joint.rotation;
        }
    }
}

// The joint takes the point rigidly. What that leaves between each child and its place is then
// made up along the bone, so cloth stretches between joints and keeps its length beyond them.
Vec3 Carry::carried_by(const Landmark& joint, const Vec3& point) const {
    const auto rigidly = [&](const Vec3& at) {
        return joint.to + joint.rotation * (at - joint.from) * scale_;
    };
    Vec3 stretch(0);
    double total = 0;
    for (const int index : joint.children) {
        const Landmark& child = landmarks_[index];
        const double fraction = nearest_fraction(joint.from, child.from, point);
        const Vec3 offset = point - glm::mix(joint.from, child.from, fraction);
        const double weight = 1 / (std::pow(glm::dot(offset, offset), 2) + 1e-30);
        stretch += (child.to - rigidly(child.from)) * (fraction * weight);
        total += weight;
    }
    return rigidly(point) + (total > 0 ? stretch / total : stretch);
}

Vec3 Carry::operator()(const Vec3& point, const BoneWeights& weights) const {
    if (landmarks_.empty()) {
        return point;
    }
    Vec3 sum(0);
    double total = 0;
    for (const auto& [node, weight] : weights) {
        sum += carried_by(landmarks_[landmark_of_node_[node]], point) * weight;
        total += weight;
    }
    return sum / total;
}

}  // namespace haft::bake::refit
