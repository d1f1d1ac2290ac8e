#pragma once

#include <span>
#include <string>

#include "formats/baked_bag.h"
#include "formats/baked_bow.h"
#include "formats/baked_flight.h"

namespace haft {

/// What `haft simulate --json` prints. Figures are in each spec's own units.
[[nodiscard]] std::string simulation_json(std::span<const BakedBow> bows,
                                          std::span<const BakedBag> bags,
                                          std::span<const BakedFlight> flights);

}  // namespace haft
