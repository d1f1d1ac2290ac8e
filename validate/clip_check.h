#pragma once

#include <optional>
#include <span>
#include <vector>

#include "formats/clip_report.h"
#include "formats/pairing.h"

namespace haft {

struct CheckSettings {
    std::optional<double> fps;  ///< Test the times 0, 1/fps, 2/fps ... and each clip's end.
};

/// Measures how deep each pairing's items go into its body and into each other, in the sense of
/// docs/clips.md. Runs in parallel, and gives the same results on any number of threads.
[[nodiscard]] std::vector<PairingResult> check_clips(std::span<const Pairing> pairings,
                                                     const CheckSettings& settings);

}  // namespace haft
