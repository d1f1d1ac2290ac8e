#pragma once

#include <optional>
#include <string>

#include "asset/pairing/fist.h"
#include "bake/guess/anatomy.h"

namespace haft::bake {

struct GuessedHand {
    HandBones bones;
    Frame frame;  ///< On `bones.bone`, as a recipe writes it.
    std::string frame_guess;
    double span = 0;  ///< The fist's width along the haft.
    double back = 0;  ///< From the haft to the back of the hand and of the wrist.
    Instant closed;   ///< When those were measured.
    Vec3 hole{0};     ///< In the socket's frame. It is the origin, unless the rig has a slot.
};

/// From the coordinates that a socket's frame is written in: the bone's, in metres.
[[nodiscard]] Mat4 world_from_unscaled_bone(const Pose& rest, int bone);

/// A socket with +x out of the thumb's side of the fist and +y toward the knuckles. `body` must be
/// without its props. Nothing where the hand has no skin to measure.
[[nodiscard]] std::optional<GuessedHand> guess_hand(const Model& body, const Flesh& flesh,
                                                    const HandBones& bones, const Vec3& forward);

}  // namespace haft::bake
