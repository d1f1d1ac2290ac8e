#include "validate/mend/optimiser.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

#include "geometry/math/direction.h"

namespace haft::validate {
namespace {

// A correction dies away from a contact over a few times this, with no overshoot. In a cycle a
// change costs so much more that it all but stays the same.
constexpr double kEaseSeconds = 0.11;
constexpr double kCarrySeconds = 2;
// A single pose stands for this many knots.
constexpr double kKnotsInPose = 10;
constexpr double kLimitStiffness = 4e6;
constexpr double kUsedTurn = 0.985;  // Of the greatest that is allowed.
constexpr double kWidestStep = radians(14);
constexpr double kNegligibleStep = radians(0.15);
constexpr double kStraightStep = radians(0.5);
// Once it is clear, a longer step could land on the far side of a limb.
constexpr double kWidestClearStep = radians(5);
constexpr double kNearlyClear = 10 * kMillimetre;
// Contacts this deep, as a fraction of an arm, push every way at once, and seldom lead out.
constexpr double kBuried = 0.04;
constexpr double kLeastDamping = 0.3;
constexpr double kNearestDamping = 20 * kKnotsInPose;
constexpr double kStiffening = 11;
constexpr int kStiffSteps = 7;
constexpr int kMostNewtonSteps = 8;

double widest_change(const Correction& from, const Correction& to) {
    double widest = 0;
    for (std::size_t knot = 0; knot < from.knots.size(); ++knot) {
        for (int at = 0; at < kMostFreedoms; ++at) {
            widest = std::max(widest, std::abs(to.knots[knot][at] - from.knots[knot][at]));
        }
    }
    return widest;
}

Correction part_way(Correction from, const Correction& to, double fraction) {
    for (std::size_t knot = 0; knot < from.knots.size(); ++knot) {
        for (int at = 0; at < kMostFreedoms; ++at) {
            from.knots[knot][at] += fraction * (to.knots[knot][at] - from.knots[knot][at]);
        }
    }
    return from;
}

// The limit on a joint's turn is a ball, which a step along its tangent leaves. The penalty for
// that would allow only tiny steps round it, so a step is bent to follow it.
Correction within_turn(Correction to, const Correction& from, const ArmFreedoms& freedoms,
                       double most) {
    for (std::size_t knot = 0; knot < to.knots.size(); ++knot) {
        for (const TurnedJoint& joint : freedoms.joints) {
            const Vec3 turn = joint.turn(to.knots[knot].data());
            const double length = glm::length(turn);
            if (length <= most) {
                continue;
            }
            const Vec3 was = joint.turn(from.knots[knot].data());
            const double meant = glm::length(was) > most ? glm::dot(turn, glm::normalize(was)) : 0;
            for (int at = joint.first; at < joint.first + joint.count; ++at) {
                to.knots[knot][at] *= std::max(meant, 1.00001 * most) / length;
            }
        }
    }
    return to;
}

}  // namespace

// A constraint as a plane in the turns: its value is `offset` plus its gradient times them.
struct CorrectionOptimiser::Cut {
    int knot = 0;
    double fraction = 0;
    double offset = 0;
    double stiffness = 0;
    bool is_pull = false;
    std::array<float, kMostFreedoms> gradient{};
};

CorrectionOptimiser::CorrectionOptimiser(ArmProblem& problem, const Correction& shape)
    : problem_(problem) {
    const MendTask& task = problem.task;
    for (const TurnedJoint& joint : problem.freedoms.joints) {
        const LocalRotation rotation(task.model(), *task.played.keys, joint.node);
        double fastest = radians(task.limits.max_speed);
        std::vector<Mat3>& spaces = joint_from_parent_.emplace_back();
        for (int knot = 0; knot <= shape.last(); ++knot) {
            const Quat now = rotation.at(shape.time_of(knot));
            spaces.push_back(glm::mat3_cast(glm::conjugate(now)));
            const Quat next = rotation.at(shape.time_of(std::min(knot + 1, shape.last())));
            fastest = std::max(fastest, angle_between(now, next) / shape.step);
        }
        top_speeds_.push_back(fastest);
    }
}

double CorrectionOptimiser::shape_cost(const Correction& correction,
                                       KnotEquations* equations) const {
    const int last = correction.last();
    const double ease = std::pow(kEaseSeconds / correction.step, 2);
    const double carry = std::pow(kCarrySeconds / correction.step, 2);
    const double steady = problem_.task.intent.cyclic ? carry : 2 * ease;
    double cost = 0;
    for (const TurnedJoint& joint : problem_.freedoms.joints) {
        if (equations != nullptr ? !equations->has(joint.first) : correction.peak(joint) == 0) {
            continue;
        }
        for (int at = joint.first; at < joint.first + joint.count; ++at) {
            const auto add = [&](double weight, std::initializer_list<std::pair<int, double>> terms,
                                 double value = 0) {
                for (const auto& [knot, slope] : terms) {
                    value += slope * correction.knots[knot][at];
                    if (equations != nullptr) {
                        equations->slope(knot, at, slope);
                    }
                }
                if (equations != nullptr) {
                    equations->close(value, weight * joint.cost);
                }
                cost += weight * joint.cost * value * value;
            };
            if (!correction.periodic || last == 0) {
                add(last == 0 ? kKnotsInPose : 1, {{last, 1}});
            }
            for (int knot = 0; knot < last; ++knot) {
                add(1, {{knot, 1}});
                add(steady, {{knot, -1}, {knot + 1, 1}});
                if (stiff_about_) {
                    add(kStiffening * carry, {{knot, -1}, {knot + 1, 1}},
                        stiff_about_->knots[knot][at] - stiff_about_->knots[knot + 1][at]);
                }
                // Before a fixed start there is no correction, so it also starts at rest.
                if (knot > 0 || correction.periodic || correction.fixed_start) {
                    const int before = knot > 0 ? knot - 1 : (correction.periodic ? last - 1 : 0);
                    add(ease * ease, {{before, 1}, {knot, -2}, {knot + 1, 1}});
                }
            }
            if (correction.fixed_end && last > 0) {
                add(ease * ease, {{last - 1, 1}});
            }
        }
    }
    return cost;
}

double CorrectionOptimiser::limit_cost(const Correction& correction, KnotEquations* equations,
                                       Attempt* verdict) const {
    double cost = 0;
    double hardest = 0;
    const double most_turn = radians(problem_.task.limits.max_turn);
    for (std::size_t index = 0; index < problem_.freedoms.joints.size(); ++index) {
        const TurnedJoint& joint = problem_.freedoms.joints[index];
        // Limits the length of `one` times the turn at `knot`, less `other` times the next.
        const auto limit = [&](Obstacle rule, int knot, const Mat3& one, const Mat3* other,
                               double target, double most) {
            Vec3 sum = one * joint.turn(correction.knots[knot].data());
            if (other != nullptr) {
                sum -= *other * joint.turn(correction.knots[knot + 1].data());
            }
            const double length = glm::length(sum);
            if (length <= target) {
                return;
            }
            cost += kLimitStiffness * (length - target) * (length - target);
            for (int at = 0; at < joint.count && equations != nullptr; ++at) {
                equations->slope(knot, joint.first + at,
                                 glm::dot(one * joint.axes[at], sum) / length);
                if (other != nullptr) {
                    equations->slope(knot + 1, joint.first + at,
                                     -glm::dot(*other * joint.axes[at], sum) / length);
                }
            }
            if (equations != nullptr) {
                equations->close(length - target, kLimitStiffness);
            }
            if (verdict != nullptr) {
                verdict->holds = verdict->holds && length <= most;
                if (length - target > hardest) {
                    hardest = length - target;
                    verdict->obstacle = rule;
                }
            }
        };
        const Mat3 same(1);
        const double most_change = top_speeds_[index] * correction.step;
        const bool moves = correction.peak(joint) > 0;
        for (int knot = 0; knot <= correction.last() && moves; ++knot) {
            limit(Obstacle::kTurn, knot, same, nullptr, kUsedTurn * most_turn, 0.995 * most_turn);
            if (knot == correction.last()) {
                break;
            }
            const bool at_end = correction.is_fixed(knot) || correction.is_fixed(knot + 1);
            const Obstacle rule = at_end ? Obstacle::kEnds : Obstacle::kSpeed;
            // A correction's speed may be read in the parent's space or in the joint's own.
            const std::vector<Mat3>& spaces = joint_from_parent_[index];
            limit(rule, knot, same, &same, 0.85 * most_change, 0.92 * most_change);
            limit(rule, knot, spaces[knot], &spaces[knot + 1], 0.85 * most_change,
                  0.92 * most_change);
        }
    }
    return cost;
}

Attempt CorrectionOptimiser::assess(Correction correction, std::vector<int> samples,
                                    const Attempt* like) {
    Attempt attempt{
        .correction = std::move(correction), .samples = std::move(samples), .holds = true};
    const Correction& now = attempt.correction;
    attempt.size_cost = shape_cost(now, nullptr);
    const double over_limits = limit_cost(now, nullptr, &attempt);
    attempt.cost = attempt.size_cost + over_limits;
    double worst = 0;
    double hardest = over_limits;
    std::array<double, static_cast<int>(Obstacle::kUndecided)> by_rule{};
    for (std::size_t at = 0; at < attempt.samples.size(); ++at) {
        const double time = problem_.samples[attempt.samples[at]].time;
        const auto [knot, fraction] = now.locate(time);
        const Turns turns = now.at(time);
        attempt.measured_at.push_back(turns);
        if (fraction == 0 && now.is_fixed(knot)) {
            attempt.constraints.emplace_back();
        } else if (like != nullptr &&
                   distance_between(like->measured_at[at], turns) < kStraightStep) {
            attempt.measured_at.back() = like->measured_at[at];
            const Turns last = like->correction.at(time);
            for (Constraint& constraint : attempt.constraints.emplace_back(like->constraints[at])) {
                for (int freedom = 0; freedom < problem_.freedoms.count; ++freedom) {
                    constraint.value +=
                        constraint.gradient[freedom] * (turns[freedom] - last[freedom]);
                }
            }
        } else {
            attempt.constraints.push_back(problem_.measure(attempt.samples[at], turns));
        }
        double broken = 0;
        for (const Constraint& constraint : attempt.constraints.back()) {
            const double cost = constraint.cost();
            attempt.cost += cost;
            broken += constraint.is_broken() ? cost : 0;
            by_rule[static_cast<int>(constraint.rule)] += cost;
            attempt.widest_miss = std::max(attempt.widest_miss, constraint.miss());
        }
        if (broken > worst) {
            worst = broken;
            attempt.worst = static_cast<int>(at);
            attempt.holds = false;
        }
    }
    for (std::size_t rule = 1; rule < by_rule.size(); ++rule) {
        if (by_rule[rule] > hardest) {
            hardest = by_rule[rule];
            attempt.obstacle = static_cast<Obstacle>(rule);
        }
    }
    return attempt;
}

void CorrectionOptimiser::add_cuts(const Attempt& attempt, bool only_missed,
                                   std::vector<Cut>& cuts) const {
    for (std::size_t at = 0; at < attempt.samples.size(); ++at) {
        const double time = problem_.samples[attempt.samples[at]].time;
        const auto [knot, fraction] = attempt.correction.locate(time);
        const Turns turns = attempt.correction.at(time);
        for (const Constraint& constraint : attempt.constraints[at]) {
            if (only_missed && !constraint.is_broken()) {
                continue;
            }
            Cut cut{knot,
                    fraction,
                    constraint.value,
                    constraint.stiffness,
                    constraint.is_pull,
                    constraint.gradient};
            for (int freedom = 0; freedom < problem_.freedoms.count; ++freedom) {
                cut.offset -= constraint.gradient[freedom] * turns[freedom];
            }
            const double miss = constraint.is_pull ? std::abs(constraint.value) : constraint.value;
            cut.stiffness *= miss > constraint.knee ? constraint.knee / miss : 1;
            cuts.push_back(cut);
        }
    }
}

Correction CorrectionOptimiser::model_minimum(const Correction& start, std::span<const Cut> cuts,
                                              const FreedomSet& free, double damping) const {
    const int count = problem_.freedoms.count;
    const auto model = [&](const Correction& now, KnotEquations* equations) {
        double cost = shape_cost(now, equations) + limit_cost(now, equations, nullptr);
        for (const Cut& cut : cuts) {
            const Turns& from = now.knots[cut.knot];
            const Turns& to = now.knots[cut.fraction > 0 ? cut.knot + 1 : cut.knot];
            double value = cut.offset;
            for (int at = 0; at < count; ++at) {
                value += cut.gradient[at] * (from[at] + cut.fraction * (to[at] - from[at]));
            }
            if (value <= 0 && !cut.is_pull) {
                continue;
            }
            cost += cut.stiffness * value * value;
            for (int at = 0; at < count && equations != nullptr; ++at) {
                equations->slope(cut.knot, at, cut.gradient[at] * (1 - cut.fraction));
                if (cut.fraction > 0) {
                    equations->slope(cut.knot + 1, at, cut.gradient[at] * cut.fraction);
                }
            }
            if (equations != nullptr) {
                equations->close(value, cut.stiffness);
            }
        }
        for (int knot = 0; knot <= now.last(); ++knot) {
            for (int at = 0; at < count; ++at) {
                const double change = now.knots[knot][at] - start.knots[knot][at];
                cost += damping * change * change;
                if (equations != nullptr) {
                    equations->slope(knot, at, 1);
                    equations->close(change, damping);
                }
            }
        }
        return cost;
    };
    KnotEquations equations(start, free);
    Correction now = start;
    for (int step = 0; step < kMostNewtonSteps; ++step) {
        problem_.work += start.last() * static_cast<int>(free.count() * free.count()) / 1500;
        equations.clear();
        const double cost = model(now, &equations);
        const Correction newton = equations.solved(now);
        // The model is convex, so along the step it falls and then rises.
        double fraction = 1;
        const auto stepped = [&] {
            return within_turn(part_way(now, newton, fraction), now, problem_.freedoms,
                               kUsedTurn * radians(problem_.task.limits.max_turn));
        };
        Correction next = stepped();
        double reached = model(next, nullptr);
        for (int halvings = 0; halvings < 10 && !(reached < cost); ++halvings) {
            fraction *= 0.4;
            next = stepped();
            reached = model(next, nullptr);
        }
        if (!(reached < cost)) {
            break;
        }
        now = std::move(next);
        if (fraction == 1 && reached > 0.99 * cost) {
            break;
        }
    }
    return now;
}

Attempt CorrectionOptimiser::choose_side(Attempt attempt, const FreedomSet& free) {
    stiff_about_ = attempt.correction;
    attempt = improve(assess(attempt.correction, attempt.samples, &attempt), free, kStiffSteps);
    stiff_about_.reset();
    return assess(attempt.correction, attempt.samples, &attempt);
}

Attempt CorrectionOptimiser::improve(Attempt attempt, const FreedomSet& free, int steps,
                                     Goal goal) {
    const ArmFreedoms& freedoms = problem_.freedoms;
    double trust = kWidestStep;
    const double least_damping = goal == Goal::kNearestClear ? kNearestDamping : kLeastDamping;
    double damping = least_damping;
    int stalls = 0;
    std::vector<Cut> cuts;
    FreedomSet involved;
    // An arm that nothing pushes stays out of the equations, and exactly as it was.
    const auto involve = [&](const Attempt& one) {
        for (const TurnedJoint& joint : freedoms.joints) {
            bool pushed = involved[joint.first] || one.correction.peak(joint) > 0;
            for (std::size_t at = 0; at < one.constraints.size() && !pushed; ++at) {
                pushed =
                    std::ranges::any_of(one.constraints[at], [&](const Constraint& constraint) {
                        return (constraint.is_broken() || constraint.is_pull) &&
                               constraint.depends_on(joint);
                    });
            }
            involved |= pushed ? freedoms.of_arm(joint.arm) : FreedomSet();
        }
    };
    involve(attempt);
    add_cuts(attempt, false, cuts);
    for (int step = 0; step < steps && stalls < 3 && (involved & free).any(); ++step) {
        if (goal == Goal::kNearestClear && attempt.holds) {
            break;
        }
        const Correction target = model_minimum(attempt.correction, cuts, involved & free, damping);
        const double width = widest_change(attempt.correction, target);
        if (width < (attempt.holds ? kNegligibleStep : kNegligibleStep / 10)) {
            break;
        }
        if (attempt.widest_miss < kNearlyClear && attempt.correction.last() > 0) {
            trust = std::min(trust, kWidestClearStep);
        }
        Attempt next = assess(part_way(attempt.correction, target, std::min(1.0, trust / width)),
                              attempt.samples, &attempt);
        involve(next);
        if (next.cost < attempt.cost) {
            const bool buried = next.correction.last() > 0 &&
                                next.widest_miss > kBuried * problem_.task.arms[0].reach;
            const bool slow = next.cost > (next.holds ? 0.97 : buried ? 0.8 : 0.95) * attempt.cost;
            stalls = slow ? stalls + (next.holds ? 2 : 1) : 0;
            attempt = std::move(next);
            trust = std::min(1.6 * trust, kWidestStep);
            damping = std::max(damping / 4, least_damping);
            cuts.clear();
            add_cuts(attempt, false, cuts);
        } else {
            // What the step ran into is seen from now on.
            add_cuts(next, true, cuts);
            trust = 0.5 * std::min(trust, width);
            damping = std::max(4 * damping, attempt.holds ? 0 : 100.0);
            stalls += trust < radians(1) ? 1 : 0;
        }
    }
    return attempt;
}

}  // namespace haft::validate
