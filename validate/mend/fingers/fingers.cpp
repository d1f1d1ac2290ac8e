#include "validate/mend/fingers/fingers.h"

#include <algorithm>
#include <cmath>
#include <set>

#include <glm/gtc/quaternion.hpp>

#include "asset/pairing/fist.h"
#include "asset/pairing/playing.h"
#include "geometry/math/direction.h"
#include "validate/mend/fingers/grasp.h"

namespace haft::validate {
namespace {

constexpr double kFingerLooksPerSecond = 15;
constexpr double kFingerKeysPerSecond = 30;
// These two are distances from an item's surface to the middle of a bone, in the finger's radii.
constexpr double kBuriedBone = -0.5;  // Three quarters of its thickness is out of sight.
constexpr double kGraspingBone = 2.2;
// A fingertip that is off the item is open, if it is this many radii from where it would grasp.
constexpr double kOpenTip = 3;

const Channel* rotation_keys_of(const Clip& clip, int node) {
    const auto found = std::ranges::find_if(clip.channels, [&](const Channel& channel) {
        return channel.node == node && channel.property == Property::kRotation;
    });
    return found == clip.channels.end() ? nullptr : &*found;
}

Quat knuckle_rotation(const Model& model, const Clip& clip, int node, double time) {
    Transform local = model.nodes[node].rest;
    if (const Channel* keys = rotation_keys_of(clip, node)) {
        apply_property(local, Property::kRotation, sample(*keys, time));
    }
    return local.rotation;
}

FingerPose finger_pose_in(const Model& model, const Clip& clip, const Finger& finger, double time) {
    FingerPose pose;
    for (const Phalanx& bone : finger.bones) {
        pose.push_back(knuckle_rotation(model, clip, bone.node, time));
    }
    return pose;
}

std::vector<double> even_times_in(const std::vector<Playback>& stretches, double rate) {
    std::vector<double> times;
    for (const Playback& played : stretches) {
        const double steps = std::clamp(std::ceil((played.to - played.from) * rate), 1.0, 1e5);
        for (int step = 0; step <= steps; ++step) {
            times.push_back(std::lerp(played.from, played.to, step / steps));
        }
    }
    return times;
}

// Gives a node one rotation while the item is held, and eases to its own keys outside that.
void hold_knuckle(const Model& model, const Clip& source, int node, const Quat& rotation,
                  const std::vector<Playback>& held, double max_speed, Clip& clip,
                  std::map<int, double>& turns) {
    const std::vector<double> all_times =
        even_times_in({{nullptr, source.start, source.duration}}, kFingerKeysPerSecond);
    std::set<float> times(all_times.begin(), all_times.end());
    if (const Channel* own = rotation_keys_of(source, node)) {
        times.insert(own->times.begin(), own->times.end());
    }
    double most = 0;
    for (const double time : times) {
        most = std::max(
            most, degrees(angle_between(rotation, knuckle_rotation(model, source, node, time))));
    }
    // A smoothstep is steepest by half as much again as its mean. All of a hand's joints keep time.
    constexpr double kWidestCurl = 120;
    const double ease = 1.5 * std::max(most, kWidestCurl) / max_speed;
    Channel channel{node, Property::kRotation};
    for (const double time : times) {
        double away = kInfinity;
        for (const Playback& played : held) {
            away = std::min(away, std::max(played.from - time, time - played.to));
        }
        const Quat own = knuckle_rotation(model, source, node, time);
        const double weight = 1 - glm::smoothstep(0.0, ease, away);
        const Quat blend = weight == 1 ? rotation : glm::slerp(own, rotation, weight);
        turns[node] = std::max(turns[node], degrees(angle_between(own, blend)));
        Vec4 value(glm::vec4(Vec4(blend.x, blend.y, blend.z, blend.w)));
        const std::size_t keys = channel.values.size();
        value *= keys > 0 && glm::dot(value, channel.values.back()) < 0 ? -1.0 : 1.0;
        if (keys > 1 && channel.values[keys - 1] == value && channel.values[keys - 2] == value) {
            channel.times.back() = time;
        } else {
            channel.times.push_back(time);
            channel.values.push_back(value);
        }
    }
    std::erase_if(clip.channels, [&](const Channel& old) {
        return old.node == node && old.property == Property::kRotation;
    });
    clip.channels.push_back(std::move(channel));
}

}  // namespace

/// A hand at rest, with an item in it and its fingers wrapped round that.
struct FingerMender::Grasp {
    Pose rest;
    HandRig hand;
    GraspedSolid solid;
    std::vector<FingerPose> fingers;
    FingerPose thumb;

    /// From the solid to the middle of each bone but the first, in radii of the finger.
    [[nodiscard]] std::vector<double> gaps(const Model& model, const Finger& finger,
                                           const FingerPose& pose) const {
        const std::vector<Mat4> worlds = pose_finger(model, rest, finger, pose);
        std::vector<double> all;
        for (std::size_t at = 1; at < worlds.size(); ++at) {
            all.push_back(solid.distance(transform_point(worlds[at], finger.bones[at].end / 2.0)) /
                          finger.radius);
        }
        return all;
    }

    /// What half of the fingers or more need at some time, so that one on a trigger changes
    /// nothing.
    [[nodiscard]] FingerChange need(const Model& model, const std::vector<Playback>& held) const {
        std::size_t open = 0;
        std::size_t buried = 0;
        for (std::size_t at = 0; at < fingers.size(); ++at) {
            const Finger& finger = hand.fingers[at];
            const auto tip = [&](const FingerPose& pose) {
                return transform_point(pose_finger(model, rest, finger, pose).back(),
                                       finger.bones.back().end);
            };
            const std::vector<double> wrapped = gaps(model, finger, fingers[at]);
            if (std::ranges::min(wrapped) < 0 || std::ranges::min(wrapped) > kGraspingBone) {
                continue;  // It finds nothing that it can close round.
            }
            bool is_open = false;
            bool is_buried = false;
            for (const double time : even_times_in(held, kFingerLooksPerSecond)) {
                const FingerPose pose = finger_pose_in(model, *held.front().keys, finger, time);
                const std::vector<double> own = gaps(model, finger, pose);
                is_open = is_open ||
                          (own.back() > kGraspingBone &&
                           glm::distance(tip(pose), tip(fingers[at])) > kOpenTip * finger.radius);
                is_buried = is_buried || std::ranges::min(own) < kBuriedBone;
            }
            open += is_open ? 1 : 0;
            buried += is_buried && !is_open ? 1 : 0;
        }
        if (open + buried == 0 || 2 * (open + buried) < fingers.size()) {
            return FingerChange::kLeft;
        }
        return open >= buried ? FingerChange::kClosed : FingerChange::kOpened;
    }
};

const FingerMender::Grasp& FingerMender::grasp(const Attachment& held, int palm,
                                               const Cylinder& grip, Mat4 world_from_item) const {
    // Rounded, so that clips which hold it alike share one grasp, whichever of them asks first.
    std::vector<double> key{static_cast<double>(&held - pairing_.attachments.data()),
                            static_cast<double>(palm), grip.from.x};
    const double scale = axis_scales(world_from_item).x;
    for (int column = 0; column < 4; ++column) {
        const double step = column == 3 ? 1e-5 : 1e-4 * std::exp2(std::round(std::log2(scale)));
        for (int row = 0; row < 3; ++row) {
            double& value = world_from_item[column][row];
            key.push_back(value = std::round(value / step) * step);
        }
    }
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<const Grasp>& known = grasps_[key];
    if (known) {
        return *known;
    }
    const Model& model = pairing_.body->model;
    const Cylinder placed{transform_point(world_from_item, grip.from),
                          transform_point(world_from_item, grip.to),
                          grip.radius * axis_scales(world_from_item).x};
    const auto made =
        std::make_shared<Grasp>(Grasp{rest_pose(model),
                                      find_fingers(model, palm, placed),
                                      {surfaces_.item(held), world_from_item, placed}});
    for (const Finger& finger : made->hand.fingers) {
        made->fingers.push_back(wrap_finger(model, made->rest, finger, made->solid));
    }
    if (made->hand.thumb) {
        // The animator's own fist is the best guide to how this thumb turns.
        const Mat4 palm_from_item =
            glm::inverse(made->rest.world_from_node[palm]) * world_from_item;
        const Instant fist = most_closed_instant(model, {palm, palm, palm_from_item});
        const FingerPose natural =
            finger_pose_in(model, *whole_clip(model, fist.clip).keys, *made->hand.thumb, fist.time);
        made->thumb =
            oppose_thumb(model, made->rest, made->hand, made->fingers, natural, made->solid);
    }
    return *(known = made);
}

FingerMend FingerMender::mend(int clip, const std::vector<Finding>& findings,
                              double max_speed) const {
    const Model& model = pairing_.body->model;
    const Clip& source = model.clips[clip];
    const Pose rest = rest_pose(model);
    FingerMend mended;
    Clip keys = source;
    std::set<int> palms;
    const auto close = [&](const Attachment& held, int palm, const Cylinder& grip,
                           const Mat4& world_from_item, const std::vector<Playback>& stretches) {
        // A clip may scale an item to nothing.
        if (!std::isnormal(glm::determinant(world_from_item)) || palms.contains(palm)) {
            return;
        }
        const Grasp& wanted = grasp(held, palm, grip, world_from_item);
        const FingerChange need = wanted.need(model, stretches);
        const auto hold = [&](const Finger& finger, const FingerPose& pose) {
            // In a hand that is well enough, only a finger that the check finds in the item moves.
            const auto is_caught = [&](const Phalanx& bone) {
                return std::ranges::any_of(findings, [&](const Finding& finding) {
                    return finding.socket == held.socket &&
                           finding.bone == model.nodes[bone.node].name &&
                           is_under(model, held.bone, palm);
                });
            };
            if ((need == FingerChange::kLeft && std::ranges::none_of(finger.bones, is_caught)) ||
                std::ranges::min(wanted.gaps(model, finger, pose)) < 0) {
                return;
            }
            palms.insert(palm);
            if (mended.change != FingerChange::kClosed) {
                mended.change = need == FingerChange::kClosed ? need : FingerChange::kOpened;
            }
            for (std::size_t at = 0; at < pose.size(); ++at) {
                hold_knuckle(model, source, finger.bones[at].node, pose[at], stretches, max_speed,
                             keys, mended.turns);
            }
        };
        for (std::size_t at = 0; at < wanted.fingers.size(); ++at) {
            hold(wanted.hand.fingers[at], wanted.fingers[at]);
        }
        if (wanted.hand.thumb) {
            hold(*wanted.hand.thumb, wanted.thumb);
        }
    };
    for (const Attachment& held : pairing_.attachments) {
        const std::vector<Playback> stretches = playbacks(pairing_, held, clip);
        const auto grip = std::ranges::find(held.grips, held.hand, &HeldGrip::hand);
        if (!held.shape.is_base() || grip == held.grips.end() || stretches.empty()) {
            continue;
        }
        if (const int palm = palm_of(model, held.bone); palm != kNone) {
            const Pose pose = pose_at(model, source, (stretches[0].from + stretches[0].to) / 2);
            close(held, palm, grip->cylinder,
                  rest.world_from_node[palm] * glm::inverse(pose.world_from_node[palm]) *
                      pose.world_from_node[held.bone] * held.bone_from_item,
                  stretches);
        }
        for (const SecondHand& second : held.second_hands) {
            if (second.clips[clip]) {
                close(held, second.hole.hand, second.grip,
                      rest.world_from_node[second.hole.hand] * glm::inverse(second.item_from_hand),
                      stretches);
            }
        }
    }
    if (!mended.turns.empty()) {
        mended.keys = std::make_shared<const Clip>(std::move(keys));
    }
    return mended;
}

}  // namespace haft::validate
