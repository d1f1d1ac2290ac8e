#pragma once

#include <span>
#include <vector>

#include "asset/pairing/outfit.h"
#include "asset/pairing/pairing.h"
#include "geometry/animation/playback.h"

namespace haft::bake {

/// The skin that `covering` hides from every side, at rest and in all that is played, as
/// docs/garments.md describes. It leaves a margin around all skin that can be seen, and lists none
/// that the bare body hides by itself.
[[nodiscard]] std::vector<HiddenSkin> find_hidden_skin(const Model& body,
                                                       std::span<const Attachment> covering,
                                                       std::span<const Playback> played);

}  // namespace haft::bake
