#pragma once

#include <optional>
#include <span>

#include "formats/pairing.h"
#include "validate/body_rigs.h"

namespace haft {

/// Throws InputError on a body with no solid, which would pass whatever it held, and on a clip with
/// too many poses to keep in memory. `fps` is empty for a continuous check.
void require_checkable(std::span<const Pairing> pairings, std::optional<double> fps,
                       const BodyRigs& rigs);

}  // namespace haft
