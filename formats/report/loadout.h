#pragma once

#include <string>
#include <vector>

#include "asset/report/clip_report.h"
#include "asset/report/touch_offer.h"

namespace haft::formats {

/// A line for each clip that was checked only in part, and for each move.
[[nodiscard]] std::vector<std::string> loadout_notes(const PairingResult& result);

/// Such as {"bone": "forearm.L", "part": "strap", "max_mm": 12}.
[[nodiscard]] std::string touch_line(const TouchOffer& offer);

/// Says what touches what and where the line goes, and ends in the line.
[[nodiscard]] std::string describe_offer(const TouchOffer& offer);

}  // namespace haft::formats
