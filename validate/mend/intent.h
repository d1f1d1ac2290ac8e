#pragma once

#include <optional>
#include <span>
#include <vector>

#include "asset/recipe/mend_limits.h"
#include "validate/mend/arms.h"
#include "validate/mend/solver.h"

namespace haft::validate {

/// A point that must stay where the clip has it at one time: the tip of a blade as it strikes, or
/// an item as it changes sockets.
struct Landmark {
    double time = 0;
    int node = kNone;
    Vec3 point{0};         ///< In the node's space.
    double tolerance = 0;  ///< In metres. Infinite where it is only a wish.
    Vec3 line{0};  ///< A unit vector in the node's space that should point as it did, or zero.
    Vec3 flat{0};  ///< Likewise, across the flat of a blade, so that its edge leads as it did.
};

/// A hand of a body that has come to lie on the ground. Nothing would hold it up.
struct LyingHand {
    int arm = kNone;
    double from = 0;  ///< It is at rest from this time to the clip's end.
    double most_lift = 0;
};

/// A barrel that must point as it did.
struct AimedBarrel {
    const Attachment* item = nullptr;
    Vec3 direction{0};  ///< In the item frame.
    std::vector<TimeRange> ranges;

    [[nodiscard]] bool is_aimed_at(double time) const;
    [[nodiscard]] Vec3 direction_at(const Pose& pose) const;
};

/// An empty hand that is on an item for some of a clip, and must go where the item goes.
struct HandTie {
    const Attachment* item = nullptr;
    int arm = kNone;
    Cylinder grip;
    /// Otherwise the item penetrates that hand, which no recipe put there, so it has to give way.
    bool firm = true;
};

/// A hand that the recipe wants on a grip.
struct GripReach {
    const Attachment* item = nullptr;
    const SecondHand* hand = nullptr;
    bool adrift = false;  ///< It is off the grip, and has to be brought there.
};

/// What a clip means, which a mend has to keep.
struct ClipIntent {
    bool closed = false;  ///< It ends in the pose that it starts in.
    bool cyclic = false;  ///< It is made to repeat, as a walk is and an attack is not.
    bool keeps_start = false;
    bool keeps_end = false;
    std::optional<double> ground;  ///< Its height. A swim has none.
    std::vector<Landmark> landmarks;
    std::vector<AimedBarrel> barrels;
    std::vector<HandTie> ties;
    std::vector<GripReach> reaches;
    std::vector<LyingHand> lying;
};

/// Reads it from the motion, and from the words in the names of the clip and its items.
/// `findings` are the clip's.
[[nodiscard]] ClipIntent read_intent(const Pairing& pairing, const Playback& played,
                                     std::span<const Arm> arms, std::span<const Finding> findings,
                                     const MendLimits& limits);

/// Where a tied hand belongs in a corrected pose, and how far from there it may be. That grows
/// as the hand leaves the item in the clip's own pose, `before`.
struct TiedPlace {
    Vec3 place{0};
    double tolerance = 0;
    double closeness = 0;  ///< 1 on the item, falling to 0 away from it.
};

[[nodiscard]] TiedPlace tied_place(const HandTie& tie, const Arm& arm, const Pose& before,
                                   const Pose& after);

/// A hand that was on an item which has no grip for it, and that a mend has taken off.
struct LostHand {
    const Attachment* item = nullptr;
    int fist = kNone;
    double metres = 0;  ///< The most that it is from its place on the item.
};

/// Compares `mended` with the body's own keys for a clip.
[[nodiscard]] std::vector<LostHand> lost_hands(const Pairing& pairing, int clip,
                                               const Clip& mended);

/// Whether a body is down on the ground in any of some poses, by its highest joint.
[[nodiscard]] bool is_down_in_any(const Model& model, std::span<const Pose> poses);

/// The point of an item that is furthest from its origin.
[[nodiscard]] Vec3 tip_of(const BakedItem& item);

/// The first node with a finding's bone's name, or kNone.
[[nodiscard]] int node_of_finding(const Model& model, const Finding& finding);

/// Whether it is an item that a hand holds at some time in a clip.
[[nodiscard]] bool is_wielded(const Attachment& attachment, int clip);

}  // namespace haft::validate
