#include "validate/mend/arm_problem.h"

#include <algorithm>
#include <cmath>

#include "asset/pairing/hold.h"
#include "asset/pairing/playing.h"
#include "asset/pairing/shapes.h"

namespace haft::validate {
namespace {

constexpr double kHumanReach = 0.65;
// Against a cost of 1 for a radian at one knot, these leave a target missed by well under 1 mm.
constexpr double kLengthStiffness = 2e6;
constexpr double kAngleStiffness = 1e6;
constexpr double kContactKnee = 4 * kMillimetre;
// Contacts are seen this far ahead on a human.
constexpr double kContactMargin = 18 * kMillimetre;
// A solution stays this far within the check's limit, where that takes no more than the angle.
constexpr double kContactRoom = 4 * kMillimetre;
constexpr double kTightRoom = 0.3 * kMillimetre;
constexpr double kRoomAngle = radians(1.5);
constexpr double kRoomRadius = 0.06;  // Around a finding, on a human.
// A contact that a radian moves by less than this is fixed to the hand.
constexpr double kLeastLever = 4 * kMillimetre;
constexpr double kLeastElbowBend = radians(4);
// These make 1 cm of a hand's slip cost as much as 10 degrees of a wrist, and likewise 6 degrees
// between a fist and its haft.
constexpr double kTiePull = 300;
constexpr double kFistPull = 3;
constexpr double kThrustPull = 8;  // A blade that tips off its thrust, against a wrist.
constexpr double kEdgePull = 20;   // Likewise, one that rolls as it strikes.
// Times that differ by less are one.
constexpr double kSameTime = 1e-9;

double lever_of(const Constraint& constraint) {
    double sum = 0;
    for (const double slope : constraint.gradient) {
        sum += slope * slope;
    }
    return std::sqrt(sum);
}

Constraint angle_rule(Obstacle rule, double value, double slack) {
    return {.value = value,
            .slack = slack,
            .stiffness = kAngleStiffness,
            .knee = radians(2),
            .rule = rule};
}

// A point is kept in a ball by the plane that faces it, and by a box that sees the other sides.
std::array<Vec3, 7> sides_of_ball(const Vec3& offset) {
    const Mat3 axes(1);
    return {offset / (glm::length(offset) + 1e-30),
            axes[0],
            -axes[0],
            axes[1],
            -axes[1],
            axes[2],
            -axes[2]};
}

bool is_about(const CheckJob& job, const Finding& finding) {
    return job.attachment->socket == finding.socket &&
           job.attachment->shape.kind == finding.subject.shape.kind &&
           (job.other == nullptr ? !finding.subject.other
                                 : finding.subject.other == id_of(*job.other));
}

}  // namespace

bool MendTask::is_there(const Attachment& attachment, double time) const {
    return is_there_at(attachment, played.source, time) &&
           std::ranges::any_of(stretches, [time](const Playback& stretch) {
               return stretch.from - 1e-6 <= time && time <= stretch.to + 1e-6;
           });
}

ArmProblem::ArmProblem(const MendTask& given, ArmDepth& arm_depth)
    : task(given),
      freedoms(given.model(), given.arms, given.played),
      arm_depth_(arm_depth),
      size_(given.arms[0].reach / kHumanReach) {
    if (!task.intent.ties.empty()) {
        arm_probes_ = ArmDepth::kAllProbes / 2;  // Fingers are about to meet fingers.
    }
    for (CheckJob& job : check_jobs(task.pairing, task.played)) {
        const bool known = std::ranges::any_of(meetings_, [&](const Meeting& meeting) {
            return meeting.job.attachment == job.attachment && meeting.job.other == job.other;
        });
        if (known || job.attachment->shape.is_swing() ||
            (job.other != nullptr && job.other->shape.is_swing())) {
            continue;
        }
        meetings_.push_back({std::move(job), nullptr});
        // Gear touches the body everywhere, so it is dear to ask about, and seldom at stake.
        if (!meetings_.back().job.attachment->worn) {
            open(meetings_.back());
        }
    }
}

void ArmProblem::open(Meeting& meeting) const {
    std::vector<bool> carried;
    carried.reserve(freedoms.joint_of_node.size());
    for (const int joint : freedoms.joint_of_node) {
        carried.push_back(joint == freedoms.joint_of_node[meeting.job.attachment->bone]);
    }
    meeting.query =
        std::make_unique<ContactQuery>(meeting.job.collision_pair(task.surfaces), carried);
}

int ArmProblem::sample_at(double time) {
    const auto found = std::ranges::find_if(samples, [time](const TimeSample& sample) {
        return std::abs(sample.time - time) < kSameTime;
    });
    if (found != samples.end()) {
        return static_cast<int>(found - samples.begin());
    }
    samples.push_back({.time = time});
    return static_cast<int>(samples.size()) - 1;
}

void ArmProblem::attend_to(const Finding& finding) {
    samples[sample_at(finding.time)].active = true;
    for (Meeting& meeting : meetings_) {
        if (!meeting.query && is_about(meeting.job, finding)) {
            open(meeting);
        }
    }
}

void ArmProblem::leave_room_at(const Finding& finding, const Clip& keys) {
    attend_to(finding);
    const auto meeting = std::ranges::find_if(
        meetings_, [&](const Meeting& one) { return is_about(one.job, finding); });
    if (meeting == meetings_.end() || finding.anchor) {
        return;
    }
    const Attachment& item = *meeting->job.attachment;
    const Pose pose = pose_at(task.model(), keys, finding.time);
    const Vec3 point = transform_point(glm::inverse(world_from_item(item, pose)), finding.point);
    meeting->query->watch(point);
    double seen = finding.limit_mm * kMillimetre;
    for (const Contact& contact : meeting->query->contacts(pose, 0)) {
        if (glm::distance(contact.on_item, finding.point) < kRoomRadius * size_) {
            seen = std::max(seen, contact.depth);
        }
    }
    const double unseen = std::max(finding.depth_mm * kMillimetre - seen, 0.0);
    const ExtraRoom room{&item, point,
                         std::min(unseen + 0.5 * kMillimetre, 3 * size_ * kMillimetre)};
    for (TimeSample& sample : samples) {
        if (std::ranges::any_of(finding.ranges, [&](const TimeRange& range) {
                return range.from - 0.02 < sample.time && sample.time < range.to + 0.02;
            })) {
            sample.rooms.push_back(room);
            sample.active = true;
        }
    }
}

void ArmProblem::tighten(Obstacle rule) {
    if (rule == Obstacle::kArmInBody || rule == Obstacle::kGround) {
        arm_probes_ = ArmDepth::kAllProbes;
    }
}

bool ArmProblem::can_move(const Finding& finding) {
    const auto meeting = std::ranges::find_if(
        meetings_, [&](const Meeting& one) { return is_about(one.job, finding); });
    if (meeting == meetings_.end()) {
        return false;
    }
    const int own = freedoms.joint_of_node[meeting->job.attachment->bone];
    if (finding.anchor) {
        return finding.anchor == Anchor::kSecondHand ||
               (finding.anchor == Anchor::kGround && own != kNone);
    }
    const Attachment* other = meeting->job.other;
    const int node =
        other != nullptr && !other->skinning ? other->bone : node_of_finding(task.model(), finding);
    if (node == kNone || freedoms.joint_of_node[node] != own) {
        return true;
    }
    // Skin that is blended with a joint further up still moves a little.
    pose_sample(samples[sample_at(finding.time)], {});
    const double depth = finding.depth_mm * kMillimetre;
    return std::ranges::any_of(
        meeting->query->contacts(turned_.pose, kContactMargin), [&](const Contact& contact) {
            return glm::distance(contact.on_item, finding.point) < depth + 0.05 * size_ &&
                   lever_of(separating(contact)) > kLeastLever * size_;
        });
}

const Pose& ArmProblem::pose_sample(TimeSample& sample, const Turns& turns) {
    if (sample.before.world_from_node.empty()) {
        sample.before = pose_at(task.model(), *task.played.keys, sample.time);
    }
    freedoms.apply(task.model(), sample.before, turns, turned_);
    return sample.before;
}

void ArmProblem::add_move(Constraint& constraint, int node, const Vec3& point,
                          const Vec3& direction) const {
    for (int index = node == kNone ? kNone : freedoms.joint_of_node[node]; index != kNone;
         index = freedoms.joints[index].above) {
        const TurnedJoint& joint = freedoms.joints[index];
        const Vec3 torque = glm::cross(point - node_origin(turned_.pose, joint.node), direction);
        for (int at = joint.first; at < joint.first + joint.count; ++at) {
            constraint.gradient[at] += static_cast<float>(glm::dot(torque, turned_.axes[at]));
        }
    }
}

void ArmProblem::add_turn(Constraint& constraint, int node, const Vec3& axis) const {
    for (int index = node == kNone ? kNone : freedoms.joint_of_node[node]; index != kNone;
         index = freedoms.joints[index].above) {
        const TurnedJoint& joint = freedoms.joints[index];
        for (int at = joint.first; at < joint.first + joint.count; ++at) {
            constraint.gradient[at] += static_cast<float>(glm::dot(axis, turned_.axes[at]));
        }
    }
}

Constraint ArmProblem::length_rule(Obstacle rule, double value, double slack) const {
    return {.value = value,
            .slack = slack,
            .stiffness = kLengthStiffness / (size_ * size_),
            .knee = (rule == Obstacle::kAbsent ? 1 : 4) * kContactKnee * size_,
            .rule = rule};
}

Constraint ArmProblem::separating(const Contact& contact) const {
    Constraint constraint = length_rule(Obstacle::kAbsent, contact.depth - contact.limit, 0);
    double total = 1e-30;
    for (const NodeWeight& other : contact.other_nodes) {
        total += other.weight;
    }
    add_move(constraint, contact.item_node, contact.on_item, -contact.normal);
    for (const auto& [node, weight] : contact.other_nodes) {
        add_move(constraint, node, contact.on_item, contact.normal * (weight / total));
    }
    return constraint;
}

void ArmProblem::keep_near(Obstacle rule, int node, const Vec3& point, int anchor_node,
                           const Vec3& anchor, double target, double tolerance) {
    const Vec3 offset = point - anchor;
    for (const Vec3& side : sides_of_ball(offset)) {
        Constraint& constraint = made_.emplace_back(
            length_rule(rule, glm::dot(offset, side) - target, 0.7 * (tolerance - target)));
        add_move(constraint, node, point, side);
        add_move(constraint, anchor_node, anchor, -side);
    }
}

void ArmProblem::pull_to(int node, const Vec3& point, int anchor_node, const Vec3& anchor,
                         double strength) {
    for (const Vec3& side : {Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)}) {
        Constraint& constraint =
            made_.emplace_back(Constraint{.value = glm::dot(point - anchor, side),
                                          .stiffness = strength / (size_ * size_),
                                          .knee = 0.02 * size_,
                                          .is_pull = true});
        add_move(constraint, node, point, side);
        add_move(constraint, anchor_node, anchor, -side);
    }
}

void ArmProblem::pull_along(int node, const Vec3& line, int anchor_node, const Vec3& anchor,
                            double strength) {
    for (const Vec3& side : {Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)}) {
        Constraint& constraint = made_.emplace_back(Constraint{
            .value = glm::dot(line - anchor, side), .stiffness = strength, .is_pull = true});
        add_turn(constraint, node, glm::cross(line, side));
        add_turn(constraint, anchor_node, -glm::cross(anchor, side));
    }
}

void ArmProblem::add_contacts(const TimeSample& sample, Meeting& meeting) {
    for (const Contact& contact : meeting.query->contacts(turned_.pose, kContactMargin * size_)) {
        Constraint constraint = separating(contact);
        const double lever = lever_of(constraint);
        if (lever < kLeastLever * size_) {
            continue;
        }
        const double room = std::min(is_tight ? kTightRoom : kContactRoom, lever * kRoomAngle);
        constraint.value += room;
        constraint.slack = 0.8 * room;
        // A pommel beside the wrist has to hold its own against rules that act at the blade's tip.
        constraint.stiffness *= std::clamp(0.25 * size_ / lever, 1.0, 5.0);
        for (const auto& [item, point, more] : sample.rooms) {
            if (item == meeting.job.attachment &&
                glm::distance(transform_point(world_from_item(*item, turned_.pose), point),
                              contact.on_item) < kRoomRadius * size_) {
                constraint.value += more;
            }
        }
        made_.push_back(constraint);
    }
}

void ArmProblem::add_ground(const TimeSample& sample, const Meeting& meeting) {
    const Attachment& item = *meeting.job.attachment;
    if (meeting.job.other != nullptr || !task.intent.ground ||
        freedoms.joint_of_node[item.bone] == kNone || meeting.query->probes().clusters.empty() ||
        is_put_away(item, sample.before)) {
        return;
    }
    const auto lowest = [&](const Pose& pose) {
        const Mat4 placed = world_from_item(item, pose);
        return transform_point(placed,
                               meeting.query->probes().furthest(-glm::transpose(Mat3(placed))[1]));
    };
    const double limit = item.limits.ground_mm * kMillimetre - kDeeperTolerance;
    const double was = *task.intent.ground - lowest(sample.before).y;
    const double allowed = std::min(std::max(was, 0.0), limit);
    const Vec3 point = lowest(turned_.pose);
    Constraint& constraint = made_.emplace_back(length_rule(
        Obstacle::kGround, *task.intent.ground - point.y - allowed, 0.4 * kDeeperTolerance));
    add_move(constraint, item.bone, point, {0, -1, 0});
    // Then the ground is what has to be cleared, and no rule in the way of that.
    constraint.rule = was > limit ? Obstacle::kAbsent : Obstacle::kGround;
}

void ArmProblem::add_arm_depths(const TimeSample& sample, const Turns& turns) {
    for (int arm = 0; arm < std::ssize(task.arms); ++arm) {
        if (std::ranges::none_of(freedoms.joints, [&](const TurnedJoint& joint) {
                return joint.arm == arm && joint.turn(turns.data()) != Vec3(0);
            })) {
            continue;
        }
        arm_depth_.set_pose(turned_.pose);
        const std::vector<Contact> contacts = arm_depth_.contacts(arm, arm_probes_);
        const Contact low = arm_depth_.lowest(arm, arm_probes_);
        const double sunk = task.intent.ground.value_or(-kInfinity) - low.on_item.y;
        if (contacts.empty() && !(sunk > 0)) {
            continue;
        }
        const Vec3 allowed =
            arm_depth_.own_depths_around(arm, sample.time) + 0.25 * kDeeperTolerance;
        for (const Contact& contact : contacts) {
            const bool in_arm = freedoms.joint_of_node[contact.other_nodes[0].node] != kNone;
            Constraint& constraint = made_.emplace_back(separating(contact));
            constraint.value -= allowed[in_arm ? 1 : 0];
            constraint.slack = 0.5 * kDeeperTolerance;
            constraint.rule = Obstacle::kArmInBody;
        }
        if (sunk > 0) {
            add_move(made_.emplace_back(
                         length_rule(Obstacle::kGround, sunk - allowed.z, 0.5 * kDeeperTolerance)),
                     low.item_node, low.on_item, {0, -1, 0});
        }
    }
}

void ArmProblem::add_joint_ranges(const TimeSample& sample) {
    for (const TurnedJoint& joint : freedoms.joints) {
        const Arm& arm = task.arms[joint.arm];
        if (joint.node == arm.elbow) {
            const auto angle_in = [&](const Pose& pose) {
                return elbow_angle(
                    arm, pose,
                    node_axes(pose, task.model().nodes[arm.elbow].parent) * joint.axes[0]);
            };
            const double was = angle_in(sample.before);
            const double sign = was < -kLeastElbowBend ? -1 : 1;
            const double now = sign * angle_in(turned_.pose);
            const auto add = [&](double value, double slope) {
                made_.push_back(angle_rule(Obstacle::kElbow, value, radians(0.5)));
                made_.back().gradient[joint.first] = static_cast<float>(slope);
            };
            add(std::min(sign * was, kLeastElbowBend) - now, -sign);
            add(now - std::max(sign * was, kMostElbowBend - radians(1)), sign);
        } else if (joint.is_wrist && joint.node == arm.fist) {
            const WristAngles was = wrist_angles(arm, sample.before);
            const WristAngles now = wrist_angles(arm, turned_.pose);
            const auto add = [&](double from, double to, double most, const Vec3& axis) {
                made_.push_back(angle_rule(Obstacle::kWrist, to - std::max(from, radians(most - 1)),
                                           radians(0.5)));
                add_turn(made_.back(), arm.fist, axis);
                add_turn(made_.back(), arm.forearm(), -axis);
            };
            add(was.bend, now.bend, task.limits.max_wrist_bend, now.bend_axis);
            add(was.twist, now.twist, task.limits.max_wrist_twist, now.twist_axis);
        }
    }
}

void ArmProblem::add_intent(const TimeSample& sample) {
    for (const auto& [time, node, point, tolerance, line, flat] : task.intent.landmarks) {
        if (std::abs(time - sample.time) >= kSameTime) {
            continue;
        }
        const Vec3 now = transform_point(turned_.pose.world_from_node[node], point);
        const Vec3 was = transform_point(sample.before.world_from_node[node], point);
        if (tolerance < kInfinity) {
            keep_near(Obstacle::kStrike, node, now, kNone, was, 0.9 * tolerance, tolerance);
        }
        pull_to(node, now, kNone, was, kTiePull / 10);
        if (line != Vec3(0)) {
            pull_along(node, node_axes(turned_.pose, node) * line, kNone,
                       node_axes(sample.before, node) * line, kThrustPull);
        }
        // A thrust has no edge to lead with.
        if (flat != Vec3(0) && line == Vec3(0)) {
            pull_along(node, node_axes(turned_.pose, node) * flat, kNone,
                       node_axes(sample.before, node) * flat, kEdgePull);
        }
    }
    for (const auto& [arm, from, most_lift] : task.intent.lying) {
        if (sample.time >= from) {
            const Vec3 palm = palm_at(task.arms[arm], turned_.pose);
            const double lift = palm.y - palm_at(task.arms[arm], sample.before).y;
            add_move(made_.emplace_back(
                         length_rule(Obstacle::kLying, lift - 0.9 * most_lift, 0.07 * most_lift)),
                     task.arms[arm].fist, palm, {0, 1, 0});
        }
    }
    for (const AimedBarrel& barrel : task.intent.barrels) {
        if (!barrel.is_aimed_at(sample.time)) {
            continue;
        }
        const Vec3 now = barrel.direction_at(turned_.pose);
        const Vec3 offset = now - barrel.direction_at(sample.before);
        const double tolerance = radians(task.limits.max_aim);
        for (const Vec3& side : sides_of_ball(offset)) {
            made_.push_back(angle_rule(Obstacle::kAim, glm::dot(offset, side) - 0.6 * tolerance,
                                       0.3 * tolerance));
            add_turn(made_.back(), barrel.item->bone, glm::cross(now, side));
        }
    }
}

void ArmProblem::add_hands(const TimeSample& sample) {
    const Pose& pose = turned_.pose;
    for (const HandTie& tie : task.intent.ties) {
        const Arm& arm = task.arms[tie.arm];
        const auto [place, tolerance, closeness] = tied_place(tie, arm, sample.before, pose);
        if (closeness > 0) {
            pull_to(arm.fist, palm_at(arm, pose), tie.item->bone, place,
                    closeness * kTiePull * (tie.firm ? 1 : 0.2));
        }
        if (tolerance < kInfinity) {
            keep_near(Obstacle::kSecondHand, arm.fist, palm_at(arm, pose), tie.item->bone, place,
                      0.75 * tolerance, tolerance);
        }
    }
    for (const auto& [item, hand, adrift] : task.intent.reaches) {
        if (!task.is_there(*item, sample.time) || is_put_away(*item, pose)) {
            continue;
        }
        const Gap gap = slack_at(*item, *hand, pose);
        const double limit = hand->limit_mm * kMillimetre;
        const double was = slack_at(*item, *hand, sample.before).distance;
        keep_near(Obstacle::kSecondHand, hand->hole.hand, gap.anchor, item->bone, gap.on_item,
                  adrift ? 0.7 * limit : std::max(was, 0.8 * limit), limit);
        if (!adrift) {
            continue;
        }
        pull_to(hand->hole.hand, gap.anchor, item->bone, gap.on_item, kTiePull);
        // The fist's hole should also lie along the haft, either way round.
        const Vec3 along = hand->grip.to - hand->grip.from;
        const Vec3 haft = glm::normalize(Mat3(world_from_item(*item, pose)) * along);
        const Vec3 hole = glm::normalize(
            Mat3(pose.world_from_node[hand->hole.hand] * glm::inverse(hand->item_from_hand)) *
            along);
        pull_along(hand->hole.hand, glm::dot(haft, hole) < 0 ? -hole : hole, item->bone, haft,
                   kFistPull);
    }
}

std::vector<Constraint> ArmProblem::measure(int index, const Turns& turns) {
    TimeSample& sample = samples[index];
    pose_sample(sample, turns);
    made_.clear();
    for (Meeting& meeting : meetings_) {
        if (meeting.query && task.is_there(*meeting.job.attachment, sample.time) &&
            (meeting.job.other == nullptr || task.is_there(*meeting.job.other, sample.time))) {
            add_contacts(sample, meeting);
            add_ground(sample, meeting);
        }
    }
    add_arm_depths(sample, turns);
    add_joint_ranges(sample);
    add_intent(sample);
    add_hands(sample);
    work += 1 + std::ssize(made_) / 24;
    return made_;
}

}  // namespace haft::validate
