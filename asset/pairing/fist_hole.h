#pragma once

#include <optional>

#include "asset/pairing/fist.h"
#include "asset/pairing/socket.h"

namespace haft {

/// When the fingertips come nearest to the wrist, among the rest pose and a few times of each clip.
/// Unlike `most_closed_instant`, it does not depend on where the socket is.
[[nodiscard]] Instant most_curled_instant(const Model& model, const HandSocket& socket);

/// Where a haft passes through the hand, which is at its most curled in `pose`: the middle of the
/// ring that the fingers make, or before the palm where they stay open. A hand without fingers has
/// it at its weapon bone, or else at its middle, and a limb of one bone at the middle of its end.
/// It comes from the body's own shape, so a wrong socket does not move it. Nothing where the hand
/// moves no skin. It leaves `width` to the caller.
[[nodiscard]] std::optional<FistHole> measure_hole(const Model& model, const HandSocket& socket,
                                                   const Pose& pose);

}  // namespace haft
