#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "asset/report/baseline.h"
#include "geometry/animation/playback.h"
#include "validate/fit/seat.h"
#include "validate/penetration/surfaces.h"

namespace haft::validate {

/// What a pairing's verdict takes besides the clip check.
struct FitRules {
    Baseline baseline;
    BodiesOfPairings bodies;
    /// The slips of a pairing, with its items as they are now placed.
    std::function<std::vector<Slip>(const Pairing&)> slips_of;

    /// Marks the findings that the baseline accepts.
    void accept(PairingResult& result) const;
};

/// Tries fits of some seats on the pairings that have them: quickly, in the few poses that failed
/// earlier fits, or in full. A list of fits goes by the seats, and one of results by the pairings.
class Trial {
public:
    Trial(std::vector<Pairing> pairings, std::vector<Seat> seats, const FitRules& rules,
          const SurfaceCache& prepared);

    [[nodiscard]] const std::vector<Seat>& seats() const { return seats_; }

    /// One of the pairings, exactly as a bake with these fits gives it.
    [[nodiscard]] Pairing baked(std::size_t pairing, std::span<const Fit> fits) const;

    /// The continuous check of every pairing.
    [[nodiscard]] std::vector<PairingResult> prove(std::span<const Fit> fits) const;

    /// Whether these fits give a pairing a slip that it did not have.
    [[nodiscard]] bool slips(std::span<const Fit> fits) const;

    /// Keeps the poses of the worst few findings ahead of those kept before. Returns false where
    /// none is new.
    bool learn(std::span<const PairingResult> results);

    /// The same, with a pose for each failing clip whose kept poses look much better at these fits
    /// than it is. It takes the `most` shallowest.
    bool learn_by_clip(std::span<const PairingResult> results, std::span<const Fit> fits,
                       std::size_t most);

    /// One clip of one pairing, and its worst finding among those that a seat bears on.
    struct FailingClip {
        std::size_t pairing = 0;
        const Finding* worst = nullptr;
        double excess = 0;  ///< Metres.
    };

    [[nodiscard]] std::vector<FailingClip> failing_clips(
        std::span<const PairingResult> results) const;

    [[nodiscard]] std::size_t poses() const { return poses_.size(); }
    [[nodiscard]] std::size_t pairing_of(std::size_t pose) const { return poses_[pose].pairing; }

    /// The same number, below `poses()`, for all the poses of one clip of one pairing.
    [[nodiscard]] std::size_t clip_of(std::size_t pose) const { return poses_[pose].group; }

    /// The sum in metres of a kept pose's depths beyond limits a little tighter than the real ones.
    [[nodiscard]] double excess_in(std::size_t pose, std::span<const Fit> fits) const;

private:
    struct KeptPose {
        std::size_t pairing = 0;
        std::optional<std::string> clip;
        double time = 0;
        std::optional<Anchor> anchor;  ///< Of the finding that it was kept for.
        std::size_t group = 0;
        Playback played;
        Pairing tightened;  ///< With limits a little under the real ones.
    };

    [[nodiscard]] Pairing fitted(Pairing pairing, std::span<const Fit> fits) const;
    [[nodiscard]] bool can_change(const std::string& pairing, const Finding& finding) const;
    bool keep(std::size_t pairing, const std::optional<std::string>& clip, double time,
              std::optional<Anchor> anchor);
    bool keep(std::size_t pairing, const Finding& finding);

    std::vector<Pairing> pairings_;
    std::vector<Seat> seats_;
    const FitRules* rules_;
    bool by_bone_;
    Surfaces surfaces_;
    std::vector<KeptPose> poses_;
};

}  // namespace haft::validate
