#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "asset/report/clip_report.h"
#include "asset/report/touch_offer.h"
#include "validate/fit/seat.h"

namespace haft::validate {

struct FitRules;
class SurfaceCache;

struct FitChange {
    SeatKey seat;
    Fit before;
    Fit after;
    Fit origin;  ///< What its leeway was measured from.
    double movement_mm = 0;
};

/// How a pairing came out. kClearedByAnother: a fit found for another pairing clears it too.
enum class FitVerdict { kPassing, kCleared, kClearedByAnother, kStuck };

struct PairingFit {
    std::string name;
    FitVerdict verdict = FitVerdict::kPassing;
    std::vector<SeatKey> moved;  ///< Those of the report's changes that were made for it.

    // The rest is only where it is stuck.
    std::size_t clips_failed_before = 0;
    PairingResult left;  ///< Its check with the report's changes made.
    /// Fits that clear no more clips than the recipe's, though they go less deep.
    std::vector<FitChange> shallower;
    std::vector<TouchOffer> touches;
};

struct FitReport {
    std::vector<PairingFit> pairings;  ///< Those that were wanted, in order.
    std::vector<FitChange> changes;
};

/// The clips in which a result has a failing finding, the worst first. The rest pose has no name.
[[nodiscard]] std::vector<std::optional<std::string>> clips_left(const PairingResult& result);

/// Finds fits for the `wanted` pairings that fail: fits that clear them, or else clear the most
/// clips. `results` is the continuous check of `pairings`, judged by the baseline, which must
/// include every one that shares a seat with a wanted one. With all the changes made, each that is
/// not stuck is proved to pass, and so is each that passed before.
[[nodiscard]] FitReport solve_fits(std::vector<Pairing> pairings,
                                   std::vector<PairingResult> results, std::span<const Seat> seats,
                                   std::span<const std::string> wanted, const FitRules& rules,
                                   const SurfaceCache& prepared);

}  // namespace haft::validate
