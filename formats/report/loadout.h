#pragma once

#include <string>
#include <vector>

#include "asset/report/clip_report.h"

namespace haft::formats {

/// A line for each clip that was checked only in part, and for each move.
[[nodiscard]] std::vector<std::string> loadout_notes(const PairingResult& result);

}  // namespace haft::formats
