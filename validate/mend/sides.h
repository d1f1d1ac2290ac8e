#pragma once

#include <optional>
#include <span>
#include <vector>

#include "validate/mend/optimiser.h"

namespace haft::validate {

/// Proposes starts for a descent that pass an obstacle on another side. Its random draws are the
/// same on every run.
class SideFinder {
public:
    SideFinder(ArmProblem& problem, CorrectionOptimiser& optimiser)
        : problem_(problem), optimiser_(optimiser) {}

    /// Each keeps to one side all through the contact at one of an attempt's samples. The most
    /// promising is first. There are none where not even that one pose can be cleared.
    [[nodiscard]] std::vector<Correction> starts(const Attempt& attempt, int at);

    /// Goes through a start frame by frame, both ways from a time at which it is clear, and moves
    /// each pose that fails to the nearest clear one. So it keeps to its side as the body moves.
    [[nodiscard]] Correction followed(Correction start, double time);

    /// Whether a start is unlike all that it was asked about before.
    [[nodiscard]] bool is_new(const Correction& start);

    std::vector<double> failing_times;  ///< With no correction.

private:
    [[nodiscard]] Turns draw_pose(const FreedomSet& pushed, double size);
    [[nodiscard]] Attempt best_draw(int sample, const FreedomSet& pushed, const Turns& around,
                                    double size);
    [[nodiscard]] std::vector<int> samples_in(const TimeRange& range, double margin,
                                              bool only_active) const;
    [[nodiscard]] Attempt steadied(Attempt pose, std::span<const int> samples);
    [[nodiscard]] std::vector<Attempt> clear_poses(const Attempt& attempt, int at,
                                                   const FreedomSet& pushed);
    [[nodiscard]] std::optional<Correction> scan_offsets(const Attempt& attempt,
                                                         const FreedomSet& pushed,
                                                         const TimeRange& range, double time);
    [[nodiscard]] std::vector<TimeRange> runs_at(const Attempt& attempt, double time) const;

    ArmProblem& problem_;
    CorrectionOptimiser& optimiser_;
    std::vector<Correction> tried_;
};

}  // namespace haft::validate
