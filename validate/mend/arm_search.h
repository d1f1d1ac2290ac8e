#pragma once

#include <optional>
#include <vector>

#include "validate/mend/sides.h"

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
    [[nodiscard]] Attempt descend(const Correction& first, const FreedomSet& free, bool afresh);
    [[nodiscard]] double activate_missed(const Attempt& attempt, double least);
    [[nodiscard]] Attempt escape(Attempt attempt);
    [[nodiscard]] Attempt shrink(Attempt attempt);
    [[nodiscard]] int widest_in(const Attempt& attempt) const;  ///< Into its samples.
    [[nodiscard]] double peak_of(const Correction& correction) const;

    ArmProblem& problem_;
    Correction zero_;
    CorrectionOptimiser optimiser_;
    SideFinder sides_;
    double jump_depth_ = 0;
    std::int64_t budget_ = 0;
};

}  // namespace haft::validate
