#pragma once

#include <vector>

#include "bake/pairing/assemble.h"

namespace haft::bake {

/// The node of the hand that a grip names: a bone, or a socket, whose name can be the same on every
/// rig. kNone for a socket that has no hand.
[[nodiscard]] int hand_named(const Holder& holder, const Name& name);

/// The hands that must be on a held item, by its grips that have `clips`. Throws InputError where
/// such a hand moves no skin.
[[nodiscard]] std::vector<SecondHand> second_hands_of(const Attachment& held, const Holder& holder);

}  // namespace haft::bake
