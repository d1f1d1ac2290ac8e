#include "validate/fit/solver.h"

#include <algorithm>
#include <set>

#include "validate/fit/search.h"
#include "validate/fit/touches.h"
#include "validate/rank/severity.h"

namespace haft::validate {
namespace {

using SeatSet = std::set<std::size_t>;

bool is_same_fit(const Fit& one, const Fit& other) {
    return one.nudge == other.nudge && one.turn == other.turn && one.multiplier == other.multiplier;
}

class FitSolver {
public:
    FitSolver(std::vector<Pairing> pairings, std::vector<PairingResult> results,
              std::span<const Seat> seats, const FitRules& rules, const SurfaceCache& prepared)
        : unfitted_(pairings),
          first_results_(results),
          pairings_(std::move(pairings)),
          results_(std::move(results)),
          outcomes_(pairings_.size()),
          seats_(seats),
          rules_(rules),
          prepared_(prepared) {
        fits_.reserve(seats.size());
        for (const Seat& seat : seats) {
            fits_.push_back(seat.original);
        }
    }

    FitReport solve(std::span<const std::string> wanted) {
        std::vector<std::size_t> order;
        for (std::size_t at = 0; at < pairings_.size(); ++at) {
            if (std::ranges::count(wanted, pairings_[at].name) != 0) {
                order.push_back(at);
                outcomes_[at] = {.name = pairings_[at].name,
                                 .verdict = passes(at) ? FitVerdict::kPassing : FitVerdict::kStuck,
                                 .clips_failed_before = clips_left(results_[at]).size()};
            }
        }
        // An item is fitted alone before it is fitted beside another.
        std::vector<std::size_t> simplest_first = order;
        std::ranges::stable_sort(simplest_first, {},
                                 [&](std::size_t at) { return pairings_[at].attachments.size(); });
        for (const std::size_t at : simplest_first) {
            clear(at);
        }
        SeatSet eased;
        for (const std::size_t at : simplest_first) {
            for (const SeatSet& seats : suspects(at)) {
                for (const std::size_t seat : seats) {
                    if (!passes(at) && eased.insert(seat).second) {
                        ease(seat);
                    }
                }
            }
        }
        FitReport report;
        for (std::size_t seat = 0; seat < seats_.size(); ++seat) {
            if (!is_same_fit(seats_[seat].original, fits_[seat])) {
                report.changes.push_back(change_to(seat, fits_[seat]));
            }
        }
        for (const std::size_t at : order) {
            report.pairings.push_back(concluded(at));
        }
        return report;
    }

private:
    [[nodiscard]] bool passes(std::size_t at) const { return results_[at].passed(); }

    [[nodiscard]] bool has_seat(std::size_t pairing, std::size_t seat) const {
        return std::ranges::count(seats_[seat].pairings, pairings_[pairing].name) > 0;
    }

    [[nodiscard]] FitChange change_to(std::size_t at, const Fit& fit) const {
        const Seat& seat = seats_[at];
        return {seat.key, seat.original, fit, FitSpace(seat).origin(),
                seat.movement(fit) / kMillimetre};
    }

    PairingFit concluded(std::size_t at) {
        PairingFit& outcome = outcomes_[at];
        if (outcome.verdict == FitVerdict::kStuck && passes(at)) {
            outcome.verdict =
                outcome.moved.empty() ? FitVerdict::kClearedByAnother : FitVerdict::kCleared;
        } else if (outcome.verdict == FitVerdict::kStuck) {
            outcome.left = results_[at];
            rank_findings(pairings_[at], std::nullopt, outcome.left);
            // A fit may have got some clips out of a contact that is meant. The line must do
            // whether or not that fit is taken.
            const bool is_fitted =
                !std::ranges::equal(pairings_[at].attachments, unfitted_[at].attachments, {},
                                    &Attachment::bone_from_item, &Attachment::bone_from_item);
            outcome.touches = offer_touches(unfitted_[at], first_results_[at],
                                            is_fitted ? &pairings_[at] : nullptr);
        }
        return std::move(outcome);
    }

    [[nodiscard]] std::vector<std::size_t> pairings_with(const SeatSet& seats,
                                                         bool only_passing) const {
        std::vector<std::size_t> found;
        for (std::size_t at = 0; at < pairings_.size(); ++at) {
            if (std::ranges::any_of(seats, [&](std::size_t seat) { return has_seat(at, seat); }) &&
                (passes(at) || !only_passing)) {
                found.push_back(at);
            }
        }
        return found;
    }

    // For each thing that fails, the seats whose fits could mend it. No fit mends a slip.
    [[nodiscard]] std::set<SeatSet> suspects(std::size_t pairing) const {
        const PairingResult& result = results_[pairing];
        if (!result.slips.empty()) {
            return {SeatSet{}};
        }
        std::set<SeatSet> all;
        const auto add = [&](const Finding& finding) {
            SeatSet seats;
            for (std::size_t at = 0; at < seats_.size(); ++at) {
                if (seats_[at].bears_on(result.name, finding)) {
                    seats.insert(at);
                }
            }
            all.insert(seats);
        };
        for (const Finding& finding : result.findings) {
            if (!finding.accepted) {
                add(finding);
            }
        }
        for (const Undecided& stretch : result.undecided) {
            add({.item = stretch.item, .socket = stretch.socket});
        }
        return all;
    }

    [[nodiscard]] Trial trial_of(std::span<const std::size_t> tried, const SeatSet& moving) const {
        std::vector<Pairing> pairings(tried.size());
        std::ranges::transform(tried, pairings.begin(),
                               [&](std::size_t at) { return pairings_[at]; });
        std::vector<Seat> seats(moving.size());
        std::ranges::transform(moving, seats.begin(), [&](std::size_t at) { return seats_[at]; });
        return {std::move(pairings), std::move(seats), rules_, prepared_};
    }

    // Seats of passing pairings are moved only where the others will not do.
    void clear(std::size_t pairing) {
        SeatSet preferred;
        SeatSet all;
        for (const SeatSet& seats : suspects(pairing)) {
            if (seats.empty()) {
                return;
            }
            SeatSet loose = seats;
            std::erase_if(loose,
                          [&](std::size_t seat) { return !pairings_with({seat}, true).empty(); });
            const SeatSet& chosen = loose.empty() ? seats : loose;
            preferred.insert(chosen.begin(), chosen.end());
            all.insert(seats.begin(), seats.end());
        }
        if (!all.empty() && !try_moving(pairing, preferred) && all != preferred) {
            try_moving(pairing, all);
        }
    }

    bool try_moving(std::size_t pairing, const SeatSet& moving) {
        std::vector<std::size_t> tried = pairings_with(moving, true);
        tried.insert(tried.begin(), pairing);
        Trial trial = trial_of(tried, moving);
        trial.learn({&results_[pairing], 1});
        std::optional<FitAttempt> attempt = search_fits(trial);
        if (!attempt) {
            return false;
        }
        std::vector<std::size_t> others = pairings_with(moving, false);
        std::erase_if(others, [&](std::size_t at) { return std::ranges::count(tried, at) > 0; });
        auto fit = attempt->fits.begin();
        for (const std::size_t seat : moving) {
            if (!is_same_fit(*fit, fits_[seat])) {
                outcomes_[pairing].moved.push_back(seats_[seat].key);
            }
            fits_[seat] = *fit++;
        }
        adopt(trial, tried, *attempt);
        if (!others.empty()) {
            const Trial rest = trial_of(others, moving);
            adopt(rest, others, {attempt->fits, rest.prove(attempt->fits)});
        }
        return true;
    }

    // Looks for the fit of one seat that leaves the fewest clips failing in all that share it.
    void ease(std::size_t seat) {
        const std::vector<std::size_t> tried = pairings_with({seat}, false);
        Trial trial = trial_of(tried, {seat});
        FitAttempt now{{fits_[seat]}};
        for (const std::size_t at : tried) {
            now.results.push_back(results_[at]);
        }
        const std::optional<FitAttempt> best = search_compromise(trial, now);
        if (!best) {
            return;
        }
        const bool clears_more =
            trial.failing_clips(best->results).size() < trial.failing_clips(now.results).size();
        for (const std::size_t at : tried) {
            PairingFit& outcome = outcomes_[at];
            if (!clears_more) {
                outcome.shallower.push_back(change_to(seat, best->fits.front()));
            } else if (!passes(at) && std::ranges::count(outcome.moved, seats_[seat].key) == 0) {
                outcome.moved.push_back(seats_[seat].key);
            }
        }
        if (clears_more) {
            fits_[seat] = best->fits.front();
            adopt(trial, tried, *best);
        }
    }

    void adopt(const Trial& trial, std::span<const std::size_t> tried, const FitAttempt& attempt) {
        for (std::size_t at = 0; at < tried.size(); ++at) {
            pairings_[tried[at]] = trial.baked(at, attempt.fits);
            results_[tried[at]] = attempt.results[at];
        }
    }

    std::vector<Pairing> unfitted_;
    std::vector<PairingResult> first_results_;
    std::vector<Pairing> pairings_;
    std::vector<PairingResult> results_;
    std::vector<PairingFit> outcomes_;
    std::span<const Seat> seats_;
    std::vector<Fit> fits_;
    const FitRules& rules_;
    const SurfaceCache& prepared_;
};

}  // namespace

std::vector<std::optional<std::string>> clips_left(const PairingResult& result) {
    std::vector<std::optional<std::string>> clips;
    for (const Finding& finding : result.findings) {
        if (!finding.accepted && std::ranges::count(clips, finding.clip) == 0) {
            clips.push_back(finding.clip);
        }
    }
    return clips;
}

FitReport solve_fits(std::vector<Pairing> pairings, std::vector<PairingResult> results,
                     std::span<const Seat> seats, std::span<const std::string> wanted,
                     const FitRules& rules, const SurfaceCache& prepared) {
    return FitSolver(std::move(pairings), std::move(results), seats, rules, prepared).solve(wanted);
}

}  // namespace haft::validate
