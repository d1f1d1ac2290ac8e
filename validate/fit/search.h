#pragma once

#include <optional>
#include <vector>

#include "validate/fit/trial.h"

// The work of a search is bounded by a count and not a clock, so its answer is the same on any
// number of threads.

namespace haft::validate {

/// Fits for a trial's seats, and the continuous check of its pairings at exactly those fits.
struct FitAttempt {
    std::vector<Fit> fits;
    std::vector<PairingResult> results;
};

/// Looks for the fits that clear the trial's pairings with the least movement. The trial must have
/// learnt at least one pose.
[[nodiscard]] std::optional<FitAttempt> search_fits(Trial& trial);

/// Looks for fits that leave fewer clips failing than `now` does, or else leave the same ones much
/// less deep. Each pairing that passes now still does, and none has a new slip.
[[nodiscard]] std::optional<FitAttempt> search_compromise(Trial& trial, const FitAttempt& now);

}  // namespace haft::validate
