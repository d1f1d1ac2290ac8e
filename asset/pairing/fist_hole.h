#pragma once

#include <optional>

#include "asset/pairing/fist.h"
#include "asset/pairing/socket.h"

namespace haft {

/// Where a haft passes through the hand, which is at its most closed in `pose`: the middle of the
/// ring that the fingers make, or before the palm where they stay open. A hand without fingers has
/// it at its weapon bone, or else at its middle, and a limb of one bone at the middle of its end.
/// It comes from the body's own shape, so a wrong socket does not move it. Nothing where the hand
/// moves no skin. It leaves `width` to the caller.
[[nodiscard]] std::optional<FistHole> measure_hole(const Model& model, const HandSocket& socket,
                                                   const Pose& pose);

}  // namespace haft
