#pragma once

#include <vector>

#include "formats/baked_flight.h"
#include "formats/plot.h"

namespace haft {

/// The flight from the side, with its ground, its target and what flies.
[[nodiscard]] std::vector<Plot> flight_plots(const BakedFlight& flight);

}  // namespace haft
