#pragma once

#include <vector>

#include "bake/guess/flesh.h"

namespace haft::bake {

struct HandBones {
    bool left = false;
    int hand = kNone;  ///< The hand is the skin on it and below it.
    /// What carries an item: a slot that the rig has for that, or else the palm.
    int bone = kNone;
    bool has_slot = false;
    int arm = kNone;       ///< The top of the limb, or the hand where no arm was found.
    int shoulder = kNone;  ///< The upper arm.
    /// The first bone of each digit, or of each palm bone with a digit on it. Some rigs hang the
    /// thumb from the forearm, so they need not all be under `hand`.
    std::vector<int> digits;
    bool named = true;  ///< Its name, or VRM's map, agrees that it is a hand.
};

/// Any of the bones may be kNone.
struct Anatomy {
    std::vector<HandBones> hands;  ///< At most one a side, the right first.
    Mat3 axes{1};                  ///< Its left, up and forward, as columns.
    int head = kNone;
    int chest = kNone;
    int hips = kNone;
    double hip_level = 0;
};

/// Reads a skeleton by its shape: arms are the pair of like limbs that is not stood on. Names
/// settle what that leaves open, and VRM's humanoid map settles everything that it has.
[[nodiscard]] Anatomy guess_anatomy(const Model& model, const Flesh& flesh);

/// For a rig that is no figure, such as a lone arm: a hand at the end of its longest chain.
[[nodiscard]] Anatomy anatomy_of_a_limb(const Model& model, const Flesh& flesh);

}  // namespace haft::bake
