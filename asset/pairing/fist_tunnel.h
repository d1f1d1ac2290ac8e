#pragma once

#include <optional>

#include "asset/pairing/fist.h"

namespace haft {

/// The middle of the tunnel along the socket's x through a hand that was modelled closed, in the
/// world. Nothing where its skin goes round no such space.
[[nodiscard]] std::optional<Vec3> tunnel_through_fist(const Model& model, const HandSocket& socket,
                                                      const Pose& pose);

}  // namespace haft
