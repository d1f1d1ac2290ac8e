#include "bake/guess/hand_frame.h"

#include <algorithm>
#include <cmath>

#include "asset/pairing/fist_hole.h"
#include "bake/guess/words.h"
#include "geometry/math/direction.h"

namespace haft::bake {
namespace {

constexpr double kSnapDegrees = 15;  // Nearer than this, the rig's own axis was meant.
// From the wrist, over the distance to the fingertip. A nearer joint lies in the palm.
constexpr double kNearestKnuckle = 0.35;

using Digit = std::vector<int>;  // From the knuckle to the tip.

/// A hand at rest, in the coordinates of its socket's frame.
struct HandView {
    const Model& model;
    const Flesh& flesh;
    const HandBones& bones;
    Mat4 from_world;

    [[nodiscard]] Vec3 joint(int node) const {
        return transform_point(from_world, flesh.joint(node));
    }
    /// The middle of a bone's own skin.
    [[nodiscard]] Vec3 pad(int node) const {
        return transform_point(from_world, flesh.own[node].centre());
    }
    [[nodiscard]] HandSocket socket(const Frame& frame) const {
        return {bones.bone, bones.hand,
                scale_matrix(1.0 / axis_scales(flesh.rest.world_from_node[bones.bone])) *
                    outer_from_frame(frame)};
    }
    /// The vertices that follow `root`, or a bone below it, most.
    [[nodiscard]] std::vector<Vec3> skin(int root) const {
        std::vector<Vec3> found;
        for (std::size_t at = 0; at < flesh.bone_of_vertex.size(); ++at) {
            if (is_under(model, flesh.bone_of_vertex[at], root)) {
                found.push_back(transform_point(from_world, flesh.mesh.positions[at]));
            }
        }
        return found;
    }
};

Vec3 snapped_to_axis(const Vec3& direction, double within_degrees) {
    const Vec3 size = glm::abs(direction);
    const int most = size.x >= size.y && size.x >= size.z ? 0 : (size.y >= size.z ? 1 : 2);
    Vec3 axis(0);
    axis[most] = direction[most] < 0 ? -1 : 1;
    return size[most] < std::cos(radians(within_degrees)) ? direction : axis;
}

/// The unit part of `wanted` across the unit `axis`, or any such direction where it has none.
Vec3 direction_across(const Vec3& wanted, const Vec3& axis) {
    const Vec3 across = wanted - axis * glm::dot(wanted, axis);
    return glm::length(across) > 1e-6
               ? glm::normalize(across)
               : glm::normalize(
                     glm::cross(axis, std::abs(axis.x) < 0.5 ? Vec3(1, 0, 0) : Vec3(0, 1, 0)));
}

Frame snapped_frame(const Vec3& thumbward, const Vec3& knuckleward, double within_degrees) {
    const Vec3 y = snapped_to_axis(
        glm::length(knuckleward) > 1e-6 ? glm::normalize(knuckleward) : Vec3(0, 1, 0),
        within_degrees);
    const Vec3 x = snapped_to_axis(direction_across(thumbward, y), within_degrees);
    return {x, direction_across(y, x)};
}

/// The thumb first, where there are several.
std::vector<Digit> digits_of(const HandView& view) {
    const Vec3 wrist = view.joint(view.bones.hand);
    std::vector<Digit> digits;
    for (const int root : view.bones.digits) {
        for (int tip = root; tip < std::ssize(view.model.nodes); ++tip) {
            if (view.flesh.own[tip].empty() || !view.flesh.children[tip].empty() ||
                !is_under(view.model, tip, root)) {
                continue;
            }
            Digit& digit = digits.emplace_back(1, tip);
            for (int node = view.model.nodes[tip].parent;
                 node >= root && view.flesh.children[node].size() == 1 &&
                 glm::distance(wrist, view.joint(node)) >
                     kNearestKnuckle * glm::distance(wrist, view.pad(tip));
                 node = view.model.nodes[node].parent) {
                digit.insert(digit.begin(), node);
            }
        }
    }
    std::ranges::stable_sort(digits, {}, [&](const Digit& digit) {
        const Node& tip = view.model.nodes[digit.back()];
        return has_word(tip.name + " " + tip.humanoid, {"thumb"}) ||
                       !is_under(view.model, digit.back(), view.bones.hand)
                   ? 0
                   : glm::distance(wrist, view.joint(digit.front())) +
                         glm::distance(wrist, view.joint(digit.back())) / 2;
    });
    return digits;
}

/// The direction across `along` in which a hand's skin is widest.
Vec3 breadth_of(const std::vector<Vec3>& skin, const Vec3& along) {
    const Vec3 u = direction_across({1, 0, 0}, along);
    return broadest_in_plane(skin, bounds(skin).centre(), u, glm::cross(along, u));
}

Frame frame_by_fingers(const HandView& view, std::vector<Digit> fingers) {
    const Vec3 thumb = view.pad(fingers.front().back());
    fingers.erase(fingers.begin());
    // Where the fingers' first bones start from one point, they are the palm.
    const bool fanned =
        fingers.size() > 1 &&
        glm::distance(view.joint(fingers[0][0]), view.joint(fingers[1][0])) <
            0.25 * glm::distance(view.pad(fingers[0].back()), view.pad(fingers[1].back()));
    std::vector<Vec3> knuckles;
    knuckles.reserve(fingers.size());
    Vec3 middle(0);
    for (const Digit& finger : fingers) {
        knuckles.push_back(view.joint(finger[fanned && finger.size() > 1 ? 1 : 0]));
        middle += knuckles.back() / static_cast<double>(fingers.size());
    }
    std::ranges::stable_sort(knuckles, {},
                             [&](const Vec3& at) { return glm::distance(at, thumb); });
    const Vec3 palm = middle - view.joint(fanned ? fingers[0][0] : view.bones.hand);
    Vec3 thumbward = knuckles.front() - knuckles.back();
    if (fingers.size() == 1 && glm::length(palm) > 0) {
        // One bone moves all four fingers, and the thumb lies before them as well as beside them.
        thumbward = breadth_of(view.skin(fingers[0][0]), glm::normalize(palm));
        thumbward *= glm::dot(thumbward, thumb - middle) < 0 ? -1 : 1;
    }
    return snapped_frame(thumbward, palm, kSnapDegrees);
}

/// An arm of one bone cannot turn its wrist, so its clips show which side is meant to be up when
/// it is held out. Zero where none holds it out.
Vec3 top_of_held_out_arm(const HandView& view, const Vec3& along, const Vec3& forward) {
    Vec3 sum(0);
    for (const Clip& clip : view.model.clips) {
        const Mat3 axes(
            pose_at(view.model, clip, clip.duration / 2).world_from_node[view.bones.bone]);
        if (glm::dot(glm::normalize(axes * along), forward) > 0.8) {
            sum += glm::normalize(Vec3(0, 1, 0) * axes);
        }
    }
    return sum;
}

Frame frame_by_mitten(const HandView& view, const Vec3& forward) {
    const Vec3 wrist = view.joint(view.bones.hand);
    const std::vector<Vec3> skin = view.skin(view.bones.hand);
    const Vec3 middle = skin.empty() ? wrist : bounds(skin).centre();
    // A wrist joint at the centre of its fist gives no direction, so the forearm's is used.
    const int forearm = view.model.nodes[view.bones.hand].parent;
    const bool centred =
        skin.empty() || glm::distance(middle, wrist) < 0.15 * bounds(skin).longest_side();
    const Vec3 along = middle - (centred && forearm != kNone ? view.joint(forearm) : wrist);
    const Mat3 from_world(view.from_world);
    // Thumbs point forward, or up on an arm that itself points forward.
    const bool reaches = std::abs(glm::dot(along, from_world * forward)) > 0.8 * glm::length(along);
    Vec3 thumbward = from_world * (reaches ? Vec3(0, 1, 0) : forward);
    // The left arm is for a shield, which must face outward when it hangs.
    if (view.bones.hand == view.bones.shoulder && view.bones.hand == view.bones.arm &&
        !view.bones.left) {
        const Vec3 top = top_of_held_out_arm(view, along, forward);
        thumbward = top == Vec3(0) ? thumbward : top;
    }
    return snapped_frame(thumbward, along, view.bones.has_slot ? 90 : 2 * kSnapDegrees);
}

/// A shield must clear the wrist as well as the knuckles.
double back_of_hand(const HandView& view, const GuessedHand& hand) {
    const Mat4 from_bone = glm::inverse(outer_from_frame(hand.frame));
    const bool mirrored = glm::determinant(Mat3(view.from_world)) < 0;
    double back = 0;
    for (const Vec3& point : view.skin(view.bones.arm)) {
        if (const Vec3 at = transform_point(from_bone, point);
            std::abs(at.x) < hand.span && at.y > -1.5 * hand.span && at.y < 0.5 * hand.span) {
            back = std::max(back, view.bones.left == mirrored ? -at.z : at.z);
        }
    }
    return std::clamp(back, 0.2 * hand.span, hand.span);
}

}  // namespace

Mat4 world_from_unscaled_bone(const Pose& rest, int bone) {
    const Mat4& world_from_bone = rest.world_from_node[bone];
    return world_from_bone * scale_matrix(1.0 / axis_scales(world_from_bone));
}

std::optional<GuessedHand> guess_hand(const Model& body, const Flesh& flesh, const HandBones& bones,
                                      const Vec3& forward) {
    const HandView view{body, flesh, bones,
                        glm::inverse(world_from_unscaled_bone(flesh.rest, bones.bone))};
    const std::vector<Digit> digits = digits_of(view);
    const bool fingered = digits.size() >= 2;
    GuessedHand hand{bones,
                     fingered ? frame_by_fingers(view, digits) : frame_by_mitten(view, forward),
                     fingered ? "the hole of the fist; +x is the thumb's side"
                              : "the middle of the hand; +x is where a thumb would be"};
    if (bones.has_slot) {
        hand.frame = snapped_frame(hand.frame.x, hand.frame.y, 90);
        hand.frame_guess = "the slot's own place and axes; +x is the thumb's side";
    } else if (fingered) {
        // Before the palm, which tells `measure_hole` the inside of a hand that stays open.
        const bool mirrored = glm::determinant(Mat3(view.from_world)) < 0;
        const Vec3 knuckle = view.joint(digits[1].front());
        hand.frame.origin = knuckle + glm::cross(hand.frame.x, hand.frame.y) *
                                          (bones.left == mirrored ? 0.3 : -0.3) *
                                          glm::distance(knuckle, view.pad(digits[1].back()));
    }
    const Pose curled = pose_at(body, most_curled_instant(body, view.socket(hand.frame)));
    const std::optional<FistHole> hole = measure_hole(body, view.socket(hand.frame), curled);
    if (!hole) {
        return std::nullopt;
    }
    const Vec3 centre = axis_scales(flesh.rest.world_from_node[bones.bone]) *
                        transform_point(glm::inverse(curled.world_from_node[bones.bone]) *
                                            curled.world_from_node[hole->hand],
                                        hole->centre);
    hand.frame.origin = bones.has_slot ? Vec3(0) : centre;
    // Without digits a hand never closes, and clips may swing its slot away, so it is taken at
    // rest.
    hand.closed = digits.empty() ? Instant{} : most_closed_instant(body, view.socket(hand.frame));
    const std::optional<Fist> fist =
        measure_fist(body, view.socket(hand.frame), pose_at(body, hand.closed));
    if (!fist) {
        return std::nullopt;
    }
    hand.span = fist->width;
    hand.frame.origin += hand.frame.x * fist->middle;
    hand.hole = transform_point(glm::inverse(outer_from_frame(hand.frame)), centre);
    hand.back = back_of_hand(view, hand);
    return hand;
}

}  // namespace haft::bake
