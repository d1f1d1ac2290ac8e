#pragma once

#include <optional>
#include <span>
#include <vector>

#include "validate/mend/arm_problem.h"
#include "validate/mend/knot_equations.h"

namespace haft::validate {

/// A correction, and how it does at some of a problem's samples.
struct Attempt {
    Correction correction;
    std::vector<int> samples;
    std::vector<std::vector<Constraint>> constraints;  ///< By `samples`.
    std::vector<Turns> measured_at;  ///< Likewise. Over a tiny change they are only extrapolated.
    double cost = 0;                 ///< Of its size, its roughness and all that it misses.
    double size_cost = 0;            ///< Of the first two alone.
    bool holds = false;              ///< Whether it breaks no rule.
    double widest_miss = 0;          ///< Of any constraint, beyond its slack.
    /// Into `samples`: the one that is furthest from holding.
    int worst = 0;
    Obstacle obstacle = Obstacle::kAbsent;  ///< The rule that pushes back hardest.
};

/// Finds the nearest local minimum of a correction's cost, by Gauss-Newton steps in a trust region.
/// The rules are stiff penalties (Schulman and others 2013, "Finding locally optimal,
/// collision-free trajectories with sequential convex optimization").
class CorrectionOptimiser {
public:
    /// `shape` has the knots of every correction that it will be given, but for those with one
    /// knot, which stand for a single pose.
    CorrectionOptimiser(ArmProblem& problem, const Correction& shape);

    [[nodiscard]] Attempt assess(Correction correction, std::vector<int> samples,
                                 const Attempt* like = nullptr);

    enum class Goal { kLeastCost, kNearestClear };

    /// Changes only the `free` turns, in at most `steps` steps.
    [[nodiscard]] Attempt improve(Attempt attempt, const FreedomSet& free, int steps,
                                  Goal goal = Goal::kLeastCost);

    /// The same, in a few steps in which the change is too stiff to bend round single contacts.
    /// Those on one side of an obstacle then outvote those on the other, where a supple correction
    /// would obey both and jump through it between two samples.
    [[nodiscard]] Attempt choose_side(Attempt attempt, const FreedomSet& free);

private:
    struct Cut;

    [[nodiscard]] double shape_cost(const Correction& correction, KnotEquations* equations) const;
    [[nodiscard]] double limit_cost(const Correction& correction, KnotEquations* equations,
                                    Attempt* verdict) const;
    void add_cuts(const Attempt& attempt, bool only_missed, std::vector<Cut>& cuts) const;
    [[nodiscard]] Correction model_minimum(const Correction& start, std::span<const Cut> cuts,
                                           const FreedomSet& free, double damping) const;

    ArmProblem& problem_;
    std::optional<Correction> stiff_about_;  ///< While a side is being chosen.
    std::vector<double> top_speeds_;         ///< Of each joint's correction, in radians a second.
    std::vector<std::vector<Mat3>> joint_from_parent_;  ///< By joint, then by knot.
};

}  // namespace haft::validate
