#pragma once

#include <cstdint>

#include "tests/validate/scene.h"

namespace haft::test {

/// What a random rig has besides the usual.
enum class Oddity { kPlain, kZeroScale, kMirror, kFarAway, kGiant, kCentimetres, kZeroLimit };

/// A few bones with blended, morphing limbs, one or two items that run into them, and one clip.
/// Each primitive is one solid with at most one hole, and each item is a list of boxes.
[[nodiscard]] Scene random_rig(std::uint32_t seed, Oddity oddity = Oddity::kPlain);

}  // namespace haft::test
