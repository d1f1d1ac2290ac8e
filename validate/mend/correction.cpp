#include "validate/mend/correction.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

#include "geometry/animation/constraints.h"
#include "geometry/math/direction.h"

namespace haft::validate {
namespace {

// An arm's silhouette shows a change more than a wrist does, and an empty arm was not at fault.
constexpr double kElbowCost = 1.4;
constexpr double kShoulderCost = 1.6;
constexpr double kEmptyArmCost = 1.5;
constexpr double kKnotRate = 30;
// Keys are added until the arcs between them are this near the corrected curve.
constexpr double kKeyError = radians(0.1);
constexpr int kMostKeyHalvings = 4;

Quat rotation_by(const Vec3& turn) {
    const double angle = glm::length(turn);
    return angle > 0 ? rotation_about(turn, angle) : Quat(1, 0, 0, 0);
}

// The axis that an elbow bends about in this clip, or failing that in any, in its parent's space.
// It is zero for an arm that never bends, since nothing says which way it could.
Vec3 hinge_of(const Model& model, const Arm& arm, const Playback& played) {
    Vec3 sum(0);
    const auto add = [&](const Clip& keys, double from, double to, int steps) {
        for (int step = 0; step <= steps; ++step) {
            const Pose pose = pose_at(model, keys, glm::mix(from, to, 1.0 * step / steps));
            sum += glm::transpose(node_axes(pose, model.nodes[arm.elbow].parent)) *
                   elbow_bend(arm, pose);
        }
    };
    add(*played.keys, played.from, played.to, 16);
    for (std::size_t at = 0; at < model.clips.size() && glm::length(sum) < 2; ++at) {
        add(model.clips[at], model.clips[at].start, model.clips[at].duration, 3);
    }
    return glm::length(sum) > 0.5 ? glm::normalize(sum) : Vec3(0);
}

double as_float(double value) {
    return static_cast<float>(value);
}

// A reader makes a file's floats a unit quaternion. This one is written as the floats it came from.
Vec4 as_read_back(Vec4 rotation) {
    for (int round = 0; round < 4; ++round) {
        rotation = glm::normalize(Vec4(glm::vec4(rotation)));
    }
    return rotation;
}

// Both sides of a jump get a key, one float apart. Between jumps, the source's keys and the knots.
std::vector<double> corrected_times(const Channel* source, const Correction& correction) {
    std::vector<double> times;
    for (std::size_t key = 0; source != nullptr && key < source->times.size(); ++key) {
        const auto time = static_cast<float>(source->times[key]);
        if (key > 0 && jumps_after(*source, key - 1)) {
            times.push_back(std::nextafter(time, -std::numeric_limits<float>::infinity()));
        }
        times.push_back(time);
    }
    std::ranges::sort(times);
    const auto own = std::ssize(times);
    for (int knot = 0; knot <= correction.last(); ++knot) {
        const double time = as_float(correction.time_of(knot));
        const auto next = std::lower_bound(times.begin(), times.begin() + own, time - 1e-4);
        if (next == times.begin() + own || *next > time + 1e-4) {
            times.push_back(time);
        }
    }
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
}

class ChannelWriter {
public:
    ChannelWriter(const LocalRotation& source, const TurnedJoint& joint,
                  const Correction& correction)
        : source_(source), joint_(joint), correction_(correction) {}

    [[nodiscard]] Channel write() {
        channel_ = {.node = joint_.node, .property = Property::kRotation};
        for (const double time : corrected_times(source_.channel(), correction_)) {
            add_up_to(time, kMostKeyHalvings);
        }
        return channel_;
    }

private:
    [[nodiscard]] Quat corrected(double time) const {
        // A source's key may be a rounding later than the float that stands for it.
        double source_time = time;
        if (const Channel* source = source_.channel()) {
            const auto next = std::ranges::upper_bound(source->times, time);
            source_time = next != source->times.end() && as_float(*next) == time ? *next : time;
        }
        return rotation_by(joint_.turn(correction_.at(time).data())) * source_.at(source_time);
    }

    void add_up_to(double time, int halvings) {
        Quat rotation = corrected(time);
        if (!channel_.times.empty()) {
            const double before = channel_.times.back();
            const Vec4 value = channel_.values.back();
            const Quat last(value.w, value.x, value.y, value.z);
            rotation = glm::dot(last, rotation) < 0 ? -rotation : rotation;
            const auto strays_at = [&](double fraction) {
                return angle_between(glm::slerp(last, rotation, fraction),
                                     corrected(glm::mix(before, time, fraction))) > kKeyError;
            };
            if (halvings > 0 && time - before > 1e-3 && (strays_at(0.5) || strays_at(0.25))) {
                add_up_to(as_float((before + time) / 2), halvings - 1);
                add_up_to(time, halvings - 1);
                return;
            }
        }
        channel_.times.push_back(time);
        channel_.values.push_back(as_read_back({rotation.x, rotation.y, rotation.z, rotation.w}));
    }

    const LocalRotation& source_;
    const TurnedJoint& joint_;
    const Correction& correction_;
    Channel channel_;
};

}  // namespace

double distance_between(const Turns& one, const Turns& other) {
    double sum = 0;
    for (int at = 0; at < kMostFreedoms; ++at) {
        sum += (one[at] - other[at]) * (one[at] - other[at]);
    }
    return std::sqrt(sum);
}

Vec3 TurnedJoint::turn(const double* turns) const {
    Vec3 sum(0);
    for (int at = 0; at < count; ++at) {
        sum += turns[first + at] * axes[at];
    }
    return sum;
}

ArmFreedoms::ArmFreedoms(const Model& model, std::span<const Arm> arms, const Playback& played)
    : joint_of_node(model.nodes.size(), kNone) {
    for (int index = 0; index < std::ssize(arms) && count + 10 <= kMostFreedoms; ++index) {
        const Arm& arm = arms[index];
        int above = kNone;
        for (const int node : arm.joints()) {
            TurnedJoint joint{.node = node, .arm = index, .above = above, .first = count};
            if (node == arm.elbow) {
                joint.axes[0] = hinge_of(model, arm, played);
                joint.count = 1;
                joint.cost = kElbowCost;
            } else if (node == arm.shoulder) {
                joint.cost = kShoulderCost;
            } else {
                // Two joints that share a turn then cost what one would.
                joint.cost = static_cast<double>(arm.wrists.size());
                joint.is_wrist = true;
            }
            joint.cost *= arm.holds ? 1 : kEmptyArmCost;
            if (joint.axes[0] != Vec3(0) && count + joint.count <= kMostFreedoms) {
                count += joint.count;
                above = joint_of_node[node] = static_cast<int>(joints.size());
                joints.push_back(joint);
            }
        }
    }
    for (std::size_t node = 0; node < model.nodes.size(); ++node) {
        if (joint_of_node[node] == kNone && model.nodes[node].parent != kNone) {
            joint_of_node[node] = joint_of_node[model.nodes[node].parent];
        }
    }
}

FreedomSet ArmFreedoms::of_arm(int arm) const {
    FreedomSet set;
    for (const TurnedJoint& joint : joints) {
        for (int at = 0; at < joint.count; ++at) {
            set[joint.first + at] = joint.arm == arm;
        }
    }
    return set;
}

void ArmFreedoms::apply(const Model& model, const Pose& before, const Turns& turns,
                        TurnedPose& after) const {
    std::array<Mat4, kMostFreedoms> moves;
    for (std::size_t index = 0; index < joints.size(); ++index) {
        const TurnedJoint& joint = joints[index];
        const int parent = model.nodes[joint.node].parent;
        Mat3 space = parent == kNone ? Mat3(1) : Mat3(before.world_from_node[parent]);
        const double volume = glm::determinant(space);
        space = std::abs(volume) > 1e-30 ? space / std::cbrt(volume) : Mat3(1);
        const Vec3 turn = joint.turn(turns.data());
        const Mat3 rotation = space * glm::mat3_cast(rotation_by(turn)) * glm::inverse(space);
        const Vec3 origin = node_origin(before, joint.node);
        const Mat4 carried = joint.above == kNone ? Mat4(1) : moves[joint.above];
        moves[index] = carried * translation_matrix(origin - rotation * origin) * Mat4(rotation);
        for (int at = 0; at < joint.count; ++at) {
            // The first terms of the derivative of a rotation by its vector.
            const Vec3 across = glm::cross(turn, joint.axes[at]);
            after.axes[joint.first + at] =
                Mat3(carried) *
                (space * (joint.axes[at] + across / 2.0 + glm::cross(turn, across) / 6.0));
        }
    }
    after.pose = before;
    for (std::size_t node = 0; node < joint_of_node.size(); ++node) {
        if (joint_of_node[node] != kNone) {
            after.pose.world_from_node[node] =
                moves[joint_of_node[node]] * before.world_from_node[node];
        }
    }
}

std::pair<int, double> Correction::locate(double time) const {
    const double along = std::clamp((time - from) / step, 0.0, static_cast<double>(last()));
    const int knot = static_cast<int>(along + 1e-4);
    return {knot, along - knot > 1e-4 ? along - knot : 0};
}

Turns Correction::at(double time) const {
    const auto [knot, fraction] = locate(time);
    Turns turns = knots[knot];
    for (int at = 0; at < kMostFreedoms && fraction > 0; ++at) {
        turns[at] += fraction * (knots[knot + 1][at] - turns[at]);
    }
    return turns;
}

double Correction::peak(const TurnedJoint& joint) const {
    double most = 0;
    for (const Turns& turns : knots) {
        most = std::max(most, glm::length(joint.turn(turns.data())));
    }
    return most;
}

Correction no_correction(const Playback& played) {
    const double length = played.to - played.from;
    std::size_t most_keys = 1;
    for (const Channel& channel : played.keys->channels) {
        most_keys = std::max(most_keys, channel.times.size());
    }
    const auto frames = static_cast<double>(most_keys - 1);
    const bool own_rate = frames > 20 * length && frames < 40 * length;
    const double steps =
        length > 0 ? (own_rate ? frames : std::ceil(length * kKnotRate - 0.01)) : 0;
    return {.from = played.from,
            .step = steps > 0 ? length / steps : 1,
            .knots = std::vector<Turns>(static_cast<std::size_t>(steps) + 1, Turns{})};
}

LocalRotation::LocalRotation(const Model& model, const Clip& keys, int node)
    : rest_(model.nodes[node].rest.rotation) {
    for (const Channel& channel : keys.channels) {
        if (channel.node == node && channel.property == Property::kRotation) {
            channel_ = &channel;
        }
    }
}

Quat LocalRotation::at(double time) const {
    if (channel_ == nullptr) {
        return rest_;
    }
    const Vec4 value = sample(*channel_, time);
    return glm::normalize(Quat(value.w, value.x, value.y, value.z));
}

Clip corrected_keys(const Model& model, const Clip& keys, const ArmFreedoms& freedoms,
                    const Correction& correction) {
    Clip corrected = keys;
    for (const TurnedJoint& joint : freedoms.joints) {
        if (correction.peak(joint) == 0) {
            continue;
        }
        const LocalRotation source(model, keys, joint.node);
        Channel channel = ChannelWriter(source, joint, correction).write();
        if (source.channel() != nullptr) {
            corrected.channels[source.channel() - keys.channels.data()] = std::move(channel);
        } else {
            corrected.channels.push_back(std::move(channel));
        }
    }
    // A twist bone that a constraint drives follows the corrected arm, here as in the game.
    bake_constraints(model, corrected);
    for (Channel& channel : corrected.channels) {
        if (channel.property == Property::kRotation &&
            std::ranges::count(model.constraints, channel.node, &NodeConstraint::node) != 0) {
            const LocalRotation baked(model, corrected, channel.node);
            channel = ChannelWriter(baked, {.node = channel.node, .count = 0}, correction).write();
        }
    }
    return corrected;
}

}  // namespace haft::validate
