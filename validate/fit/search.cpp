#include "validate/fit/search.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <numeric>

#include "validate/fit/evolution.h"

namespace haft::validate {
namespace {

using FitPoint = Evolution::Point;

constexpr int kGenerations = 40;
constexpr int kMostProofs = 12;
constexpr std::size_t kPosesASeat = 12000;  // The most poses that one search checks.
constexpr double kFinestSpread = 0.15e-3;
// A millimetre too deep costs this many of movement. A blade's tip can travel some twenty times as
// far as its hilt, and any less would make a shallow clip the better bargain.
constexpr double kExcessPrice = 40;
// Of two fits that move the item equally, the one that changes less is the better.
constexpr double kChangePrice = 0.02;

// A search for a compromise goes in rounds, each of which ends in a proof and learns from it.
constexpr int kCompromiseRounds = 5;
constexpr std::size_t kPosesARound = 4000;
constexpr std::size_t kClipsLearntARound = 20;
// A failing clip counts as this much excess however shallow, and as more the deeper it is. It grows
// fastest at first, so that the search finishes off the clips that are nearly clear.
constexpr double kFailingClipExcess = 0.015;
constexpr double kHalfwayDeep = 0.01;
constexpr double kPassingPairingWeight = 20;
constexpr double kMuchShallower = 0.8;

struct FitCandidate {
    FitPoint point;
    std::vector<Fit> fits;
    double movement = 0;
    double base_cost = 0;
    /// The worst in the poses checked so far, or in a compromise, what their clips count as.
    double excess = 0;
    std::vector<double> clip_excess;  ///< In a compromise, by Trial::clip_of.
    std::size_t poses_seen = 0;

    [[nodiscard]] double cost() const { return base_cost + kExcessPrice * excess; }
    [[nodiscard]] bool beats(const FitCandidate& other) const {
        return (excess == 0) != (other.excess == 0) ? excess == 0 : cost() < other.cost();
    }
};

class FitSearch {
public:
    explicit FitSearch(Trial& trial) : trial_(trial), budget_(kPosesASeat * trial.seats().size()) {
        spaces_.reserve(trial.seats().size());
        for (const Seat& seat : trial.seats()) {
            const FitStep extent = spaces_.emplace_back(seat).extent();
            extent_.insert(extent_.end(), extent.begin(), extent.end());
        }
    }

    std::optional<FitAttempt> clear() {
        FitCandidate best = explore();
        for (int proofs = 1; best.excess == 0 && proofs <= kMostProofs; ++proofs) {
            best = tidied(std::move(best));
            FitAttempt attempt{best.fits, trial_.prove(best.fits)};
            if (std::ranges::all_of(attempt.results, &PairingResult::passed)) {
                return attempt;
            }
            if (starts_to_slip(best)) {
                best = explore();
                continue;
            }
            if (!trial_.learn(attempt.results)) {
                break;
            }
            best = measured(best.point);
            const double reach = std::clamp(2 * best.excess, kMillimetre, 0.1);
            best = evolved(best, reach, kGenerations / 2);
            if (best.excess > 0) {
                best = evolved(best, 3 * reach, kGenerations);
            }
            if (best.excess > 0) {
                best = std::min(best, explore(), std::mem_fn(&FitCandidate::beats));
            }
        }
        return std::nullopt;
    }

    std::optional<FitAttempt> compromise(const FitAttempt& now) {
        for (const PairingResult& result : now.results) {
            weights_.push_back(result.passed() ? kPassingPairingWeight : 1);
        }
        FitPoint start;
        for (std::size_t seat = 0; seat < spaces_.size(); ++seat) {
            std::ranges::copy(spaces_[seat].step_to(now.fits[seat]), std::back_inserter(start));
        }
        std::optional<FitAttempt> best;
        FitPoint best_point = start;
        FitPoint last_point = start;
        trial_.learn_by_clip(now.results, now.fits, kClipsLearntARound);
        int idle_rounds = 0;
        for (int round = 0; round < kCompromiseRounds && idle_rounds < 2 && trial_.poses() > 0;
             ++round) {
            ++idle_rounds;
            budget_ = work_ + kPosesARound;
            const FitCandidate from = std::min(measured(best_point), measured(last_point),
                                               std::mem_fn(&FitCandidate::beats));
            const double reach = std::ranges::max(extent_) / (round % 2 == 0 ? 1 : 8);
            const FitCandidate found = tidied(evolved(from, reach, kGenerations));
            if (found.point == last_point || found.point == best_point) {
                continue;
            }
            last_point = starts_to_slip(found) ? best_point : found.point;
            FitAttempt attempt{found.fits, trial_.prove(found.fits)};
            if (trial_.learn_by_clip(attempt.results, attempt.fits, kClipsLearntARound)) {
                idle_rounds = 0;
            }
            // Clearing a clip is no gain if the others go much deeper.
            if (kMuchShallower * total_excess(attempt) < total_excess(now) &&
                is_better(attempt, best ? *best : now, best ? 1 : kMuchShallower)) {
                best = std::move(attempt);
                best_point = found.point;
            }
        }
        return best;
    }

private:
    // Slips are slow to look for and seldom happen, so they are looked for only once one has.
    bool starts_to_slip(const FitCandidate& found) {
        if (watches_slips_ || !trial_.slips(found.fits)) {
            return false;
        }
        watches_slips_ = true;
        return true;
    }

    [[nodiscard]] bool keeps_hold(const FitCandidate& one) const {
        return !watches_slips_ || !trial_.slips(one.fits);
    }

    [[nodiscard]] double total_excess(const FitAttempt& attempt) const {
        double total = 0;
        for (const Trial::FailingClip& clip : trial_.failing_clips(attempt.results)) {
            total += clip.excess;
        }
        return total;
    }

    // It fails fewer clips, or the same ones by less than `share` of the other's excess.
    [[nodiscard]] bool is_better(const FitAttempt& one, const FitAttempt& other,
                                 double share) const {
        for (std::size_t at = 0; at < one.results.size(); ++at) {
            const PairingResult& result = one.results[at];
            const PairingResult& rival = other.results[at];
            if ((rival.passed() && !result.passed()) || result.slips.size() > rival.slips.size() ||
                result.undecided.size() > rival.undecided.size()) {
                return false;
            }
        }
        const std::vector<Trial::FailingClip> left = trial_.failing_clips(one.results);
        const std::vector<Trial::FailingClip> rivals = trial_.failing_clips(other.results);
        if (left.size() != rivals.size()) {
            return left.size() < rivals.size();
        }
        double gain = 0;
        for (const Trial::FailingClip& clip : left) {
            const auto same = std::ranges::find_if(rivals, [&](const Trial::FailingClip& rival) {
                return rival.pairing == clip.pairing && rival.worst->clip == clip.worst->clip;
            });
            if (same == rivals.end()) {
                return false;
            }
            gain += share * same->excess - clip.excess;
        }
        return gain > 0;
    }

    // Searches ever more widely about the original, until a wider search could not do better.
    FitCandidate explore() {
        const FitCandidate start = measured(FitPoint(extent_.size()));
        FitCandidate best = start;
        const double widest = std::ranges::max(extent_);
        double reach =
            std::clamp(start.excess / 2, std::min(kMillimetre, widest / 16), widest / 16);
        while (reach < 3 * widest && (best.excess > 0 || reach < best.movement)) {
            best = std::min(best, evolved(start, reach, kGenerations),
                            std::mem_fn(&FitCandidate::beats));
            reach *= 3;
        }
        return best;
    }

    FitCandidate evolved(FitCandidate best, double reach, int generations) {
        FitPoint spread = extent_;
        for (double& along : spread) {
            along = std::min(along, reach);
        }
        Evolution evolution(best.point, spread, ++runs_);
        for (; generations > 0 && evolution.spread() > kFinestSpread && work_ < budget_;
             --generations) {
            std::vector<FitCandidate> brood;
            for (const FitPoint& point : evolution.sample()) {
                brood.push_back(candidate_at(point));
            }
            evolution.select(ranked(brood, evolution.parents()));
            for (const FitCandidate& one : brood) {
                if (one.poses_seen == trial_.poses() && one.beats(best) && keeps_hold(one)) {
                    best = one;
                }
            }
        }
        return best;
    }

    // A cost only grows as poses are checked, so only those still among the first `wanted` need
    // another.
    std::vector<std::size_t> ranked(std::vector<FitCandidate>& brood, std::size_t wanted) {
        std::vector<std::size_t> order(brood.size());
        std::iota(order.begin(), order.end(), std::size_t{0});
        for (;;) {
            std::ranges::stable_sort(order, {}, [&](std::size_t at) { return brood[at].cost(); });
            std::vector<FitCandidate*> open;
            for (const std::size_t at : std::span(order).first(wanted)) {
                if (brood[at].poses_seen < trial_.poses()) {
                    open.push_back(&brood[at]);
                }
            }
            if (open.empty()) {
                return order;
            }
            tbb::parallel_for(std::size_t{0}, open.size(),
                              [&](std::size_t at) { check_next_pose(*open[at]); });
            work_ += open.size();
        }
    }

    // Drops each change that is not needed, then draws what is left back toward the original.
    FitCandidate tidied(FitCandidate best) {
        const auto take_if_better = [&](const FitPoint& point) {
            FitCandidate other = candidate_at(point);
            if (other.base_cost >= best.base_cost + kFinestSpread) {
                return;
            }
            // A compromise may go a little deeper for the sake of moving less.
            const auto is_as_good = [&] {
                return weights_.empty() ? other.excess == 0 : other.cost() <= best.cost();
            };
            while (is_as_good() && other.poses_seen < trial_.poses()) {
                check_next_pose(other);
            }
            if (is_as_good() && keeps_hold(other)) {
                best = std::move(other);
            }
        };
        for (const double fraction : {0.0, 0.5, 0.0, 0.8, 0.9, 0.95, 0.98, 0.0}) {
            for (std::size_t axis = best.point.size(); axis-- > 0;) {
                if (FitPoint point = best.point; point[axis] != 0) {
                    point[axis] *= fraction;
                    take_if_better(point);
                }
            }
        }
        return best;
    }

    [[nodiscard]] FitCandidate candidate_at(const FitPoint& point) const {
        FitCandidate made;
        double outside = 0;
        for (std::size_t seat = 0; seat < spaces_.size(); ++seat) {
            const auto asked = std::span(point).subspan(seat * kFitAxes, kFitAxes);
            const Fit& fit = made.fits.emplace_back(spaces_[seat].fit_at(asked));
            made.movement = std::max(made.movement, trial_.seats()[seat].movement(fit));
            const FitStep step = spaces_[seat].step_to(fit);
            for (std::size_t axis = 0; axis < kFitAxes; ++axis) {
                made.point.push_back(step[axis]);
                made.base_cost += kChangePrice * std::abs(step[axis]);
                outside += std::abs(step[axis] - asked[axis]);
            }
        }
        // Without a price, samples would drift far out where they all give the same fit.
        made.base_cost += made.movement + outside / 2;
        return made;
    }

    void check_next_pose(FitCandidate& one) const {
        const std::size_t pose = one.poses_seen++;
        const double excess = trial_.excess_in(pose, one.fits);
        if (weights_.empty()) {
            one.excess = std::max(one.excess, excess);
        } else if (excess > 0) {
            one.clip_excess.resize(trial_.poses());
            double& known = one.clip_excess[trial_.clip_of(pose)];
            const double counts =
                weights_[trial_.pairing_of(pose)] *
                (kFailingClipExcess * (1 + 2 * excess / (excess + kHalfwayDeep)) + excess / 4);
            one.excess += std::max(counts - known, 0.0);
            known = std::max(known, counts);
        }
    }

    [[nodiscard]] FitCandidate measured(const FitPoint& point) const {
        FitCandidate made = candidate_at(point);
        while (made.poses_seen < trial_.poses()) {
            check_next_pose(made);
        }
        return made;
    }

    Trial& trial_;
    std::vector<FitSpace> spaces_;
    FitPoint extent_;
    std::uint64_t runs_ = 0;
    std::size_t work_ = 0;
    std::size_t budget_;
    std::vector<double> weights_;  ///< Of each pairing's clips in a compromise, and else empty.
    bool watches_slips_ = false;
};

}  // namespace

std::optional<FitAttempt> search_fits(Trial& trial) {
    return FitSearch(trial).clear();
}

std::optional<FitAttempt> search_compromise(Trial& trial, const FitAttempt& now) {
    return FitSearch(trial).compromise(now);
}

}  // namespace haft::validate
