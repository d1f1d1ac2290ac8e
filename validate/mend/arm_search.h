#pragma once

#include <vector>

#include "validate/mend/optimiser.h"

namespace haft::validate {

/// Looks for a small correction that breaks no constraint. A blade that is right through a head has
/// no gradient to follow, so where a local search is stuck it tries the other sides.
class ArmSearch {
public:
    explicit ArmSearch(ArmProblem& problem);

    /// From no correction.
    [[nodiscard]] Attempt first_attempt();

    /// From an earlier attempt, after the problem has changed. It holds at every sample or has run
    /// out of work. Only with `other_sides` does it leave the side that it is on.
    [[nodiscard]] Attempt resume(const Correction& start, const FreedomSet& free, bool other_sides);

    /// An attempt that holds and moves only the wrists, or else only the joints that do some good.
    /// It sets `free` to their freedoms.
    [[nodiscard]] std::optional<Attempt> with_fewer_joints(const Attempt& attempt,
                                                           FreedomSet& free);

    [[nodiscard]] bool has_work_left() const { return problem_.work < budget_; }

private:
    [[nodiscard]] std::vector<int> active_samples() const;
    [[nodiscard]] Attempt descend(Correction start, const FreedomSet& free, bool afresh);
    [[nodiscard]] double activate_missed(const Attempt& attempt, double least);
    [[nodiscard]] Attempt steadied(Attempt pose, std::span<const int> samples);
    [[nodiscard]] std::vector<Attempt> clear_poses(const Attempt& attempt, int at,
                                                   const FreedomSet& pushed);
    [[nodiscard]] std::vector<Correction> other_sides(const Attempt& attempt, int at);
    [[nodiscard]] Attempt escape(Attempt attempt);
    [[nodiscard]] Attempt shrink(Attempt attempt);
    [[nodiscard]] double peak_of(const Correction& correction) const;

    ArmProblem& problem_;
    Correction zero_;
    CorrectionOptimiser optimiser_;
    double jump_depth_ = 0;
    std::int64_t budget_ = 0;
    std::uint32_t draws_ = 0;
    std::vector<double> failing_times_;  ///< With no correction, in order.
    std::vector<Correction> tried_;
};

}  // namespace haft::validate
