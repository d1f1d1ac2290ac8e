#pragma once

#include <array>
#include <bitset>
#include <span>
#include <vector>

#include "validate/mend/arms.h"

namespace haft::validate {

/// Enough for four arms with two wrist joints each.
constexpr int kMostFreedoms = 40;

/// Radians about each freedom's axis, at one time.
using Turns = std::array<double, kMostFreedoms>;
using FreedomSet = std::bitset<kMostFreedoms>;

[[nodiscard]] double distance_between(const Turns& one, const Turns& other);

/// A joint that a correction turns, by a rotation vector in its parent's space. An elbow has one
/// freedom, about its hinge, and any other joint three.
struct TurnedJoint {
    int node = kNone;
    int arm = kNone;
    int above = kNone;  ///< The next turned joint toward the trunk.
    int first = 0;      ///< Of its freedoms.
    int count = 3;
    bool is_wrist = false;
    Mat3 axes{1};     ///< A column for each freedom.
    double cost = 1;  ///< Of a turn here, against the same turn of a wrist.

    [[nodiscard]] Vec3 turn(const double* turns) const;
};

/// A pose with its arms turned, and how each freedom moves it from there.
struct TurnedPose {
    Pose pose;
    std::array<Vec3, kMostFreedoms> axes{};  ///< In the world.
};

/// The freedoms of a body's arms in one clip.
struct ArmFreedoms {
    std::vector<TurnedJoint> joints;  ///< Each after the one above it.
    std::vector<int> joint_of_node;   ///< The lowest that moves each node, or kNone.
    int count = 0;

    ArmFreedoms(const Model& model, std::span<const Arm> arms, const Playback& played);

    [[nodiscard]] FreedomSet of_arm(int arm) const;
    void apply(const Model& model, const Pose& before, const Turns& turns, TurnedPose& after) const;
};

/// Turns at evenly spaced knots, and straight lines between them.
struct Correction {
    double from = 0;
    double step = 1;  ///< Seconds from one knot to the next.
    std::vector<Turns> knots;
    bool periodic = false;  ///< The last knot is the first again.
    bool fixed_start = false;
    bool fixed_end = false;

    /// The knot at or before a time, and how far the time is toward the next.
    [[nodiscard]] std::pair<int, double> locate(double time) const;
    [[nodiscard]] Turns at(double time) const;
    [[nodiscard]] double time_of(int knot) const { return from + knot * step; }
    [[nodiscard]] int last() const { return static_cast<int>(knots.size()) - 1; }

    [[nodiscard]] bool is_fixed(int knot) const {
        return (knot == 0 && fixed_start) || (knot == last() && fixed_end);
    }

    /// A joint's greatest turn, in radians.
    [[nodiscard]] double peak(const TurnedJoint& joint) const;
};

/// No turns yet, with a knot on each of the clip's frames, or about 30 a second.
[[nodiscard]] Correction no_correction(const Playback& played);

/// A node's own rotation in a clip, whether or not it has a channel.
class LocalRotation {
public:
    LocalRotation(const Model& model, const Clip& keys, int node);
    [[nodiscard]] Quat at(double time) const;
    [[nodiscard]] const Channel* channel() const { return channel_; }

private:
    const Channel* channel_ = nullptr;
    Quat rest_;
};

/// The clip with LINEAR keys of floats for each joint that the correction turns.
[[nodiscard]] Clip corrected_keys(const Model& model, const Clip& keys, const ArmFreedoms& freedoms,
                                  const Correction& correction);

}  // namespace haft::validate
