#include "validate/mend/arm_search.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "geometry/math/noise.h"

namespace haft::validate {
namespace {

constexpr int kSamplesBetweenKnots = 3;
// Poses that one clip may measure: enough for some twenty descents.
constexpr std::int64_t kLeastWork = 16000;
constexpr std::int64_t kWorkPerKnot = 350;
constexpr int kDescentSteps = 30;
constexpr int kPoseStarts = 14;
constexpr int kPoseSteps = 16;
constexpr int kMostFruitlessRounds = 3;
constexpr std::size_t kMostSides = 7;
constexpr std::size_t kMostSteadied = 5;
constexpr std::size_t kSamplesToRank = 10;
constexpr double kSameSide = radians(9);
// A miss this deep between samples, as a fraction of an arm, is a jump through something.
constexpr double kJumpDepth = 0.02;
constexpr int kMostSteadySamples = 6;
constexpr double kRampSeconds = 0.3;
// A wrist alone will do up to this angle, or up to this many times what the whole arm needs.
constexpr double kEasyWristTurn = radians(15);
constexpr double kWristAgainstArm = 1.3;
constexpr double kIdleJointTurn = radians(1.5);
// Above this, a smaller solution on another side is worth looking for.
constexpr double kModestTurn = radians(10);

Correction shaped_for(const MendTask& task) {
    Correction shape = no_correction(task.played);
    shape.fixed_start = task.intent.keeps_start;
    shape.fixed_end = task.intent.keeps_end;
    shape.periodic = task.intent.closed && !shape.fixed_start && !shape.fixed_end;
    return shape;
}

double broken_cost(std::span<const Constraint> constraints) {
    double cost = 0;
    for (const Constraint& constraint : constraints) {
        cost += constraint.is_broken() ? constraint.cost() : 0;
    }
    return cost;
}

double widest_miss(std::span<const Constraint> constraints) {
    double widest = 0;
    for (const Constraint& constraint : constraints) {
        widest = std::max(widest, constraint.miss());
    }
    return widest;
}

// The run of `times` around one time, over any short gaps.
TimeRange run_around(double time, std::span<const double> times) {
    TimeRange run{time, time};
    for (const double next : times) {
        run.to = next > run.to && next < run.to + 0.15 ? next : run.to;
    }
    for (auto next = times.rbegin(); next != times.rend(); ++next) {
        run.from = *next<run.from&& * next> run.from - 0.15 ? *next : run.from;
    }
    return run;
}

// Holds a pose all through a range of time, and eases back to what was there on each side.
Correction holding_pose(Correction correction, const Turns& pose, const FreedomSet& which,
                        const TimeRange& range) {
    const double end = correction.time_of(correction.last());
    for (int knot = 0; knot <= correction.last(); ++knot) {
        const double time = correction.time_of(knot);
        const auto gap = [&](double at) { return std::max({range.from - at, at - range.to, 0.0}); };
        const double length = correction.periodic ? end - correction.from : 0;
        double weight = smooth_step(kRampSeconds, 0,
                                    std::min({gap(time), gap(time - length), gap(time + length)}));
        if (correction.fixed_start) {
            weight *= smooth_step(0, std::clamp(range.from - correction.from, 0.1, kRampSeconds),
                                  time - correction.from);
        }
        if (correction.fixed_end) {
            weight *= smooth_step(0, std::clamp(end - range.to, 0.1, kRampSeconds), end - time);
        }
        for (int at = 0; at < kMostFreedoms; ++at) {
            double& turn = correction.knots[knot][at];
            turn += which[at] || pose[at] != 0 ? weight * (pose[at] - turn) : 0;
        }
    }
    if (correction.periodic) {
        correction.knots.back() = correction.knots.front();
    }
    return correction;
}

Correction only_turning(Correction correction, const FreedomSet& free) {
    for (Turns& turns : correction.knots) {
        for (int at = 0; at < kMostFreedoms; ++at) {
            turns[at] = free[at] ? turns[at] : 0;
        }
    }
    return correction;
}

// Whether a correction's cost is mostly that of its speed and its swerves.
bool is_rough(const Attempt& attempt) {
    double size = 0;
    for (const Turns& turns : attempt.correction.knots) {
        size += std::pow(distance_between(turns, {}), 2);
    }
    return attempt.size_cost > 8 * size + 3;
}

bool is_better(const Attempt& one, const Attempt& other) {
    return one.holds != other.holds ? one.holds : one.cost < other.cost;
}

}  // namespace

ArmSearch::ArmSearch(ArmProblem& problem)
    : problem_(problem),
      zero_(shaped_for(problem.task)),
      optimiser_(problem, zero_),
      jump_depth_(kJumpDepth * problem.task.arms[0].reach),
      budget_(std::max(kLeastWork, kWorkPerKnot * zero_.last())) {
    for (int knot = 0; knot <= zero_.last(); ++knot) {
        problem.samples.push_back({.time = zero_.time_of(knot), .active = true});
        for (int at = 1; at <= kSamplesBetweenKnots && knot < zero_.last(); ++at) {
            problem.samples.push_back(
                {.time = zero_.time_of(knot) + zero_.step * at / (kSamplesBetweenKnots + 1)});
        }
    }
    for (const Landmark& landmark : problem.task.intent.landmarks) {
        problem.samples[problem.sample_at(landmark.time)].active = true;
    }
}

std::vector<int> ArmSearch::active_samples() const {
    std::vector<int> active;
    for (int at = 0; at < std::ssize(problem_.samples); ++at) {
        if (problem_.samples[at].active) {
            active.push_back(at);
        }
    }
    std::ranges::sort(active, {}, [&](int at) { return std::pair(problem_.samples[at].time, at); });
    return active;
}

double ArmSearch::peak_of(const Correction& correction) const {
    double peak = 0;
    for (const TurnedJoint& joint : problem_.freedoms.joints) {
        peak = std::max(peak, correction.peak(joint));
    }
    return peak;
}

// Between each two knots, the time that does worst, if it does worse than those being solved for.
// It has to miss by over `least`. Returns the greatest such miss, or 0.
double ArmSearch::activate_missed(const Attempt& attempt, double least) {
    const Correction& correction = attempt.correction;
    std::vector<double> to_beat(correction.knots.size(), 0);
    for (std::size_t at = 0; at < attempt.samples.size(); ++at) {
        const auto [knot, fraction] = correction.locate(problem_.samples[attempt.samples[at]].time);
        for (const int span : {knot, fraction == 0 ? std::max(knot - 1, 0) : knot}) {
            to_beat[span] = std::max(to_beat[span], 2 * broken_cost(attempt.constraints[at]));
        }
    }
    double greatest = 0;
    std::vector<int> worst(correction.knots.size(), kNone);
    for (int at = 0; at < std::ssize(problem_.samples); ++at) {
        const double time = problem_.samples[at].time;
        if (!problem_.samples[at].active) {
            const int knot = correction.locate(time).first;
            const std::vector<Constraint> constraints = problem_.measure(at, correction.at(time));
            const double cost = broken_cost(constraints);
            const double miss = widest_miss(constraints);
            problem_.samples[at].active = attempt.holds && miss > jump_depth_;
            if (cost > to_beat[knot] && miss > least) {
                greatest = std::max(greatest, miss);
                to_beat[knot] = cost;
                worst[knot] = at;
            }
        }
    }
    std::erase(worst, kNone);
    for (const int at : worst) {
        problem_.samples[at].active = true;
    }
    return greatest;
}

Attempt ArmSearch::descend(Correction start, const FreedomSet& free, bool afresh) {
    int jumps = 0;
    for (int round = 0;; ++round) {
        Attempt attempt = optimiser_.assess(start, active_samples());
        if (jumps == 2) {
            return attempt;
        }
        if (afresh && !attempt.holds) {
            attempt = optimiser_.choose_side(std::move(attempt), free);
        }
        attempt = optimiser_.improve(std::move(attempt), free, kDescentSteps);
        // Small misses are the noise of the probes, and soon best left to the proof.
        const double miss = attempt.holds ? activate_missed(attempt, round * 1.5 * kMillimetre) : 0;
        if (miss == 0) {
            return attempt;
        }
        afresh = miss > jump_depth_;
        jumps += afresh ? 1 : 0;
        start = std::move(attempt.correction);
    }
}

// Moves a pose until it is clear at all of some samples, or as many as a few tries can manage.
Attempt ArmSearch::steadied(Attempt pose, std::span<const int> samples) {
    // Far apart times come first.
    std::vector<int> order;
    for (std::size_t stride = std::bit_ceil(samples.size()); stride > 0 && order.size() < 24;
         stride /= 2) {
        for (std::size_t at = stride - 1; at < samples.size(); at += 2 * stride) {
            order.push_back(samples[at]);
        }
    }
    for (const int sample : order) {
        if (std::ssize(pose.samples) == kMostSteadySamples) {
            break;
        }
        if (broken_cost(problem_.measure(sample, pose.correction.knots[0])) > 0) {
            std::vector<int> more = pose.samples;
            more.push_back(sample);
            Attempt next = optimiser_.improve(optimiser_.assess(pose.correction, more),
                                              FreedomSet().set(), kPoseSteps / 2);
            if (!next.holds) {
                break;
            }
            pose = std::move(next);
        }
    }
    return pose;
}

// Solves one of an attempt's samples alone, from many starts. Each result is on a side of its own.
std::vector<Attempt> ArmSearch::clear_poses(const Attempt& attempt, int at,
                                            const FreedomSet& pushed) {
    std::vector<Attempt> poses;
    for (int start = 0; start < kPoseStarts; ++start) {
        Correction pose{.knots = {Turns{}}};
        const double size =
            radians(problem_.task.limits.max_turn) * std::pow(0.12, 1.0 * start / kPoseStarts);
        for (const TurnedJoint& joint : problem_.freedoms.joints) {
            const Vec3 draw = hash_fractions(cell_hash(++draws_, 0, 0)) * 2.0 - 1.0;
            const Vec3 turn = draw * size / (glm::length(draw) + 1e-9) / std::sqrt(joint.cost);
            for (int axis = 0; axis < joint.count && pushed[joint.first]; ++axis) {
                pose.knots[0][joint.first + axis] = turn[axis];
            }
        }
        Attempt solved = optimiser_.improve(optimiser_.assess(pose, {attempt.samples[at]}),
                                            FreedomSet().set(), kPoseSteps);
        if (solved.holds) {
            poses.insert(std::ranges::upper_bound(poses, solved.cost, {}, &Attempt::cost),
                         std::move(solved));
        }
    }
    std::vector<Attempt> distinct;
    for (Attempt& pose : poses) {
        const Turns& turns = pose.correction.knots[0];
        if (distinct.size() < kMostSides &&
            std::ranges::none_of(distinct, [&](const Attempt& known) {
                return distance_between(known.correction.knots[0], turns) <
                       std::min(kSameSide, distance_between(turns, {}) / 2);
            })) {
            distinct.push_back(std::move(pose));
        }
    }
    return distinct;
}

// New starts that keep to one side through the contact at one sample, the most promising first.
std::vector<Correction> ArmSearch::other_sides(const Attempt& attempt, int at) {
    const double time = problem_.samples[attempt.samples[at]].time;
    const Turns turns = attempt.correction.at(time);
    FreedomSet pushed;
    for (const TurnedJoint& joint : problem_.freedoms.joints) {
        if (std::ranges::any_of(attempt.constraints[at],
                                [&](const Constraint& constraint) {
                                    return (attempt.holds ? constraint.value > 0
                                                          : constraint.is_broken()) &&
                                           std::abs(constraint.gradient[joint.first]) > 1e-4;
                                }) ||
            (attempt.holds && glm::length(joint.turn(turns.data())) > kModestTurn)) {
            pushed |= problem_.freedoms.of_arm(joint.arm);
        }
    }
    std::vector<double> failing;
    for (std::size_t index = 0; index < attempt.samples.size(); ++index) {
        if (broken_cost(attempt.constraints[index]) > 0) {
            failing.push_back(problem_.samples[attempt.samples[index]].time);
        }
    }
    std::vector<TimeRange> runs{run_around(time, failing)};
    failing.insert(failing.end(), failing_times_.begin(), failing_times_.end());
    std::ranges::sort(failing);
    const TimeRange whole = problem_.task.intent.cyclic
                                ? TimeRange{zero_.from, zero_.time_of(zero_.last())}
                                : run_around(time, failing);
    if (attempt.holds) {
        runs.clear();
    }
    if (runs.empty() || whole.to - whole.from > runs[0].to - runs[0].from + 0.1) {
        runs.push_back(whole);
    }
    std::vector<int> near;
    for (const int sample : attempt.samples) {
        const double next = problem_.samples[sample].time;
        if (next > whole.from - kRampSeconds / 2 && next < whole.to + kRampSeconds / 2) {
            near.push_back(sample);
        }
    }
    std::vector<int> ranked{attempt.samples[at]};
    const std::size_t count = std::min(kSamplesToRank, near.size());
    for (std::size_t index = 0; index < count; ++index) {
        ranked.push_back(near[(2 * index + 1) * near.size() / (2 * count)]);
    }
    std::vector<std::pair<double, Correction>> starts;
    std::vector<int> during = near;
    std::erase_if(during, [&](int sample) {
        return problem_.samples[sample].time < whole.from ||
               problem_.samples[sample].time > whole.to;
    });
    std::vector<Attempt> poses = clear_poses(attempt, at, pushed);
    for (std::size_t index = 0; index < poses.size(); ++index) {
        for (const TimeRange& run : runs) {
            const bool steady = &run == &runs.back() && index < kMostSteadied;
            const Turns side =
                (steady ? steadied(poses[index], during) : poses[index]).correction.knots[0];
            Attempt start =
                optimiser_.assess(holding_pose(attempt.correction, side, pushed, run), ranked);
            if (attempt.holds && !is_rough(attempt) &&
                (distance_between(side, turns) < kSameSide ||
                 distance_between(side, {}) > distance_between(turns, {}))) {
                continue;
            }
            double cost = 30 * start.size_cost;
            for (const std::vector<Constraint>& constraints : start.constraints) {
                cost += broken_cost(constraints);
            }
            starts.emplace_back(cost, std::move(start.correction));
        }
    }
    std::vector<Correction> best;
    while (!starts.empty()) {
        const auto next =
            std::ranges::min_element(starts, {}, &std::pair<double, Correction>::first);
        best.push_back(std::move(next->second));
        starts.erase(next);
    }
    return best;
}

Attempt ArmSearch::escape(Attempt attempt) {
    int poseless = 0;
    for (int fruitless = 0;
         !attempt.holds && fruitless < kMostFruitlessRounds && has_work_left();) {
        const std::vector<Correction> starts = other_sides(attempt, attempt.worst);
        // Where even one pose cannot be cleared, no motion through it can.
        if (starts.empty() && ++poseless == 2) {
            break;
        }
        const double cost = attempt.cost;
        int descents = 0;
        for (const Correction& start : starts) {
            if (attempt.holds || attempt.cost < 0.3 * cost || descents == 3 || !has_work_left()) {
                break;
            }
            if (std::ranges::any_of(tried_, [&](const Correction& known) {
                    return std::ranges::equal(known.knots, start.knots, [](auto& one, auto& other) {
                        return distance_between(one, other) < kSameSide;
                    });
                })) {
                continue;
            }
            tried_.push_back(start);
            ++descents;
            if (Attempt next = descend(start, FreedomSet().set(), true); is_better(next, attempt)) {
                attempt = std::move(next);
            }
        }
        fruitless = attempt.cost < 0.7 * cost ? 0 : fruitless + 1;
    }
    return attempt;
}

Attempt ArmSearch::shrink(Attempt attempt) {
    if (!attempt.holds || peak_of(attempt.correction) < kModestTurn ||
        2 * problem_.work > budget_) {
        return attempt;
    }
    const auto widest = std::ranges::max_element(attempt.samples, {}, [&](int sample) {
        return distance_between(attempt.correction.at(problem_.samples[sample].time), {});
    });
    const std::vector<Correction> starts =
        other_sides(attempt, static_cast<int>(widest - attempt.samples.begin()));
    for (std::size_t at = 0; at < std::min<std::size_t>(starts.size(), 2) && has_work_left();
         ++at) {
        if (Attempt next = descend(starts[at], FreedomSet().set(), true);
            is_better(next, attempt)) {
            attempt = std::move(next);
        }
    }
    return attempt;
}

Attempt ArmSearch::first_attempt() {
    Attempt attempt = optimiser_.assess(zero_, active_samples());
    if (activate_missed(attempt, 0) > 0) {
        attempt = optimiser_.assess(zero_, active_samples());
    }
    for (std::size_t at = 0; at < attempt.samples.size(); ++at) {
        if (broken_cost(attempt.constraints[at]) > 0) {
            failing_times_.push_back(problem_.samples[attempt.samples[at]].time);
        }
    }
    return shrink(escape(descend(zero_, FreedomSet().set(), true)));
}

Attempt ArmSearch::resume(const Correction& start, const FreedomSet& free, bool other_sides) {
    Attempt attempt = descend(start, free, false);
    return other_sides ? escape(std::move(attempt)) : attempt;
}

std::optional<Attempt> ArmSearch::with_fewer_joints(const Attempt& attempt, FreedomSet& free) {
    FreedomSet wrists;
    FreedomSet busy;
    FreedomSet moved;
    for (const TurnedJoint& joint : problem_.freedoms.joints) {
        const double peak = attempt.correction.peak(joint);
        for (int at = joint.first; at < joint.first + joint.count; ++at) {
            wrists[at] = joint.is_wrist && problem_.task.arms[joint.arm].holds && peak > 0;
            busy[at] = peak > kIdleJointTurn;
            moved[at] = peak > 0;
        }
    }
    const double most = std::max(kEasyWristTurn, kWristAgainstArm * peak_of(attempt.correction));
    for (const FreedomSet& fewer : {wrists, busy}) {
        if (fewer.none() || fewer == moved) {
            continue;
        }
        Attempt lighter = descend(only_turning(attempt.correction, fewer), fewer, false);
        if (lighter.holds && peak_of(lighter.correction) <= most) {
            free = fewer;
            return lighter;
        }
    }
    return std::nullopt;
}

}  // namespace haft::validate
