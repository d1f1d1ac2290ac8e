#include "validate/mend/audit.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

#include "asset/pairing/hold.h"
#include "asset/pairing/shapes.h"
#include "geometry/math/direction.h"

namespace haft::validate {
namespace {

constexpr double kAuditRate = 120;
// Skin is dearer to measure than joints, so it is measured at every other time.
constexpr std::size_t kSkinEvery = 2;
// Less than this is the rounding of floats.
constexpr double kSameAngle = radians(0.01);
constexpr double kRangeTolerance = radians(1);

std::vector<double> audit_times(const Playback& played) {
    const double length = played.to - played.from;
    const int steps = 2 * static_cast<int>(std::ceil(length * kAuditRate / 2 - 0.01));
    std::vector<double> times{played.from};
    for (int step = 1; step <= steps; ++step) {
        times.push_back(glm::mix(played.from, played.to, 1.0 * step / steps));
    }
    return times;
}

void audit_joint(const MendTask& task, const Clip& corrected, int node,
                 std::span<const double> times, std::vector<BrokenRule>& broken) {
    const LocalRotation before(task.model(), *task.played.keys, node);
    const LocalRotation after(task.model(), corrected, node);
    const auto outer = [&](double time) {
        return after.at(time) * glm::conjugate(before.at(time));
    };
    const auto inner = [&](double time) {
        return glm::conjugate(before.at(time)) * after.at(time);
    };
    const auto turn = [&](double time) { return angle_between(before.at(time), after.at(time)); };
    const double step = times.size() > 1 ? times[1] - times[0] : 0;
    double most_change = radians(task.limits.max_speed) * step;
    for (std::size_t at = 1; at < times.size(); ++at) {
        most_change =
            std::max(most_change, angle_between(before.at(times[at - 1]), before.at(times[at])));
    }
    for (std::size_t at = 0; at < times.size(); ++at) {
        const double time = times[at];
        const double last = times[at > 0 ? at - 1 : 0];
        if (turn(time) > radians(task.limits.max_turn)) {
            broken.push_back({Obstacle::kTurn, time});
        }
        if (std::max(angle_between(outer(last), outer(time)),
                     angle_between(inner(last), inner(time))) > most_change + 1e-6) {
            broken.push_back({Obstacle::kSpeed, time});
        }
    }
    const ClipIntent& intent = task.intent;
    if ((intent.keeps_start && turn(times.front()) > kSameAngle) ||
        (intent.keeps_end && turn(times.back()) > kSameAngle) ||
        (intent.closed && angle_between(outer(times.front()), outer(times.back())) > kSameAngle)) {
        broken.push_back({Obstacle::kEnds, times.front()});
    }
}

bool bends_as_it_did(const Model& model, const Arm& arm, const Pose& before, const Pose& after) {
    const auto bend_in = [&](const Pose& pose) {
        return glm::transpose(node_axes(pose, model.nodes[arm.elbow].parent)) *
               elbow_bend(arm, pose);
    };
    const Vec3 was = bend_in(before);
    if (glm::length(was) < std::sin(radians(5))) {
        return true;
    }
    const auto angle_in = [&](const Pose& pose) {
        return elbow_angle(arm, pose, glm::normalize(elbow_bend(arm, pose) + 1e-12));
    };
    return glm::dot(was, bend_in(after)) > 0 &&
           angle_in(after) < std::max(angle_in(before), kMostElbowBend) + kRangeTolerance;
}

bool is_in_range(const MendLimits& limits, const WristAngles& was, const WristAngles& now) {
    return now.bend <= std::max(was.bend + kRangeTolerance, radians(limits.max_wrist_bend)) &&
           now.twist <= std::max(was.twist + kRangeTolerance, radians(limits.max_wrist_twist));
}

Obstacle broken_by_joints(const MendTask& task, double time, const Pose& before,
                          const Pose& after) {
    for (const Arm& arm : task.arms) {
        if (arm.elbow != kNone && !bends_as_it_did(task.model(), arm, before, after)) {
            return Obstacle::kElbow;
        }
        if (!arm.wrists.empty() &&
            !is_in_range(task.limits, wrist_angles(arm, before), wrist_angles(arm, after))) {
            return Obstacle::kWrist;
        }
    }
    for (const AimedBarrel& barrel : task.intent.barrels) {
        if (barrel.is_aimed_at(time) &&
            glm::distance(barrel.direction_at(before), barrel.direction_at(after)) >
                2 * std::sin(radians(task.limits.max_aim) / 2) + 1e-6) {
            return Obstacle::kAim;
        }
    }
    for (const auto& [arm, from, most_lift] : task.intent.lying) {
        if (time >= from &&
            palm_at(task.arms[arm], after).y > palm_at(task.arms[arm], before).y + most_lift) {
            return Obstacle::kLying;
        }
    }
    for (const HandTie& tie : task.intent.ties) {
        const TiedPlace tied = tied_place(tie, task.arms[tie.arm], before, after);
        if (glm::distance(tied.place, palm_at(task.arms[tie.arm], after)) > tied.tolerance) {
            return Obstacle::kSecondHand;
        }
    }
    return Obstacle::kAbsent;
}

Obstacle broken_by_skin(const MendTask& task, double time, const Pose& before, const Pose& after,
                        ArmDepth& arm_depth) {
    for (const Attachment& item : task.pairing.attachments) {
        if (!task.intent.ground || item.worn || !item.shape.is_base() ||
            !task.is_there(item, time) || is_put_away(item, before)) {
            continue;
        }
        const auto sunk = [&](const Pose& pose) {
            return depth_under_ground(*task.intent.ground, item.item->mesh.positions,
                                      world_from_item(item, pose))
                .distance;
        };
        if (sunk(after) > std::max(sunk(before), 0.0) + kDeeperTolerance) {
            return Obstacle::kGround;
        }
    }
    for (int arm = 0; arm < std::ssize(task.arms); ++arm) {
        const int fist = task.arms[arm].fist;
        if (before.world_from_node[fist] == after.world_from_node[fist]) {
            continue;
        }
        arm_depth.set_pose(after);
        Vec3 deeper = arm_depth.depths(arm) - kDeeperTolerance;
        if (std::max({deeper.x, deeper.y, deeper.z}) > 0) {
            deeper -= arm_depth.own_depths_around(arm, time);
        }
        if (std::max({deeper.x, deeper.y, deeper.z}) > 0) {
            return deeper.z > 0 ? Obstacle::kGround : Obstacle::kArmInBody;
        }
    }
    return Obstacle::kAbsent;
}

}  // namespace

std::vector<BrokenRule> audit_keys(const MendTask& task, const Clip& corrected,
                                   ArmDepth& arm_depth) {
    const Model& model = task.model();
    const std::vector<double> times = audit_times(task.played);
    std::vector<BrokenRule> broken;
    for (const Arm& arm : task.arms) {
        for (const int node : arm.joints()) {
            audit_joint(task, corrected, node, times, broken);
        }
    }
    for (std::size_t at = 0; at < times.size(); ++at) {
        const Pose before = pose_at(model, *task.played.keys, times[at]);
        const Pose after = pose_at(model, corrected, times[at]);
        Obstacle rule = broken_by_joints(task, times[at], before, after);
        if (rule == Obstacle::kAbsent && at % kSkinEvery == 0) {
            rule = broken_by_skin(task, times[at], before, after, arm_depth);
        }
        if (rule != Obstacle::kAbsent) {
            broken.push_back({rule, times[at]});
        }
    }
    for (const Landmark& landmark : task.intent.landmarks) {
        const auto place_in = [&](const Clip& keys) {
            return transform_point(
                pose_at(model, keys, landmark.time).world_from_node[landmark.node], landmark.point);
        };
        if (glm::distance(place_in(*task.played.keys), place_in(corrected)) >
            landmark.tolerance + 1e-6) {
            broken.push_back({Obstacle::kStrike, landmark.time});
        }
    }
    return broken;
}

std::vector<JointTurn> greatest_turns(const MendTask& task, const Clip& corrected) {
    std::vector<JointTurn> turns;
    for (const Arm& arm : task.arms) {
        for (const int node : arm.joints()) {
            const LocalRotation before(task.model(), *task.played.keys, node);
            const LocalRotation after(task.model(), corrected, node);
            std::vector<double> times = audit_times(task.played);
            if (after.channel() != nullptr) {
                times.insert(times.end(), after.channel()->times.begin(),
                             after.channel()->times.end());
            }
            double most = 0;
            for (const double time : times) {
                most = std::max(most, angle_between(before.at(time), after.at(time)));
            }
            if (most > 1e-9) {
                turns.push_back({node, degrees(most)});
            }
        }
    }
    std::ranges::sort(turns, {}, &JointTurn::node);
    return turns;
}

}  // namespace haft::validate
