#pragma once

#include <memory>
#include <vector>

#include "asset/pairing/pairing.h"
#include "asset/recipe/mend_limits.h"
#include "asset/report/clip_report.h"
#include "geometry/animation/playback.h"
#include "validate/penetration/surfaces.h"

namespace haft::validate {

/// What kept a clip from being mended.
enum class Obstacle {
    kAbsent,
    kNoArm,       ///< No arm moves either side of a finding: a mount, or gear on the trunk.
    kInHand,      ///< A finding is against the hand that holds the item, which no arm can change.
    kTurn,        ///< No way out was found within `max_turn`.
    kSpeed,       ///< The way out is a pop.
    kElbow,       ///< It bends an elbow backwards or sideways.
    kWrist,       ///< It bends or twists a wrist too far.
    kEnds,        ///< It moves an end that was clear, or opens a loop.
    kStrike,      ///< It moves where a strike lands.
    kAim,         ///< It moves where a muzzle points.
    kArmInBody,   ///< It takes an arm deeper into the body.
    kGround,      ///< It takes an item deeper into the ground.
    kSecondHand,  ///< A second hand cannot stay on the item, or reach its grip.
    kLying,       ///< It leaves a body that has come to lie with a hand in the air.
    kUndecided,   ///< The check ran out of work.
};

struct JointTurn {
    int node = kNone;
    double degrees = 0;  ///< The most that it differs from the keys that were given.
};

struct ArmMend {
    /// The whole clip with its arms corrected, proved and audited. The channels that changed are
    /// LINEAR rotations that a file of floats gives back exactly, and the others are as given.
    /// Null where nothing failed, and where the clip could not be mended.
    std::shared_ptr<const Clip> keys;
    std::vector<JointTurn> turns;  ///< Of the joints that changed, in the order of the nodes.
    std::vector<Finding> before;   ///< Of the keys that were given, deepest first. None: clear.
    /// Those of `before` that stand in the way. Empty where it is mended or was clear.
    std::vector<Finding> left;
    Obstacle obstacle = Obstacle::kAbsent;  ///< kAbsent where it is mended or was clear.
};

/// Turns the arms in one clip of a pairing by the least that clears its findings, over the
/// stretches of the clip that the pairing uses. `played` is the whole clip, and need not have the
/// body's own keys. `surfaces` are built for the pairing. Any thread may call it, and the result
/// depends on its arguments alone.
[[nodiscard]] ArmMend mend_arms(const Pairing& pairing, const Playback& played,
                                const MendLimits& limits, const Surfaces& surfaces);

}  // namespace haft::validate
