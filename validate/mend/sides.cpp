#include "validate/mend/sides.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>

#include "geometry/math/noise.h"

namespace haft::validate {
namespace {

constexpr int kPoseStarts = 14;
constexpr int kMostPoseHops = 24;
constexpr int kDrawsForStart = 5;
constexpr int kPoseSteps = 16;
constexpr std::size_t kMostSides = 7;
constexpr std::size_t kMostSteadied = 4;
constexpr int kMostSteadySamples = 5;
constexpr std::size_t kSamplesToRank = 10;
constexpr double kSameSide = radians(9);
constexpr double kRampSeconds = 0.3;
constexpr int kFollowSteps = 6;
// Of what one frame had to change, the next starts with this much.
constexpr double kCarriedOn = 0.9;
constexpr int kScannedOffsets = 240;
constexpr std::int64_t kScanWork = 3000;
// A descent gets out of a contact this shallow, as a fraction of an arm, on the side that it is on.
constexpr double kShallowContact = 0.012;

// The run of `times` around one time, over any short gaps.
TimeRange run_around(double time, std::span<const double> times) {
    TimeRange run{time, time};
    for (const double next : times) {
        run.to = next - run.to < 0.15 ? std::max(next, run.to) : run.to;
    }
    for (const double next : std::views::reverse(times)) {
        run.from = run.from - next < 0.15 ? std::min(next, run.from) : run.from;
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

// Whether a correction's cost is mostly that of its speed and its swerves.
bool is_rough(const Attempt& attempt) {
    double size = 0;
    for (const Turns& turns : attempt.correction.knots) {
        size += std::pow(distance_between(turns, {}), 2);
    }
    return attempt.size_cost > 8 * size + 3;
}

// The arms that a sample's constraints are pushing, or that are turned far there.
FreedomSet pushed_arms(const ArmProblem& problem, const Attempt& attempt, int at) {
    const Turns turns = attempt.correction.at(problem.samples[attempt.samples[at]].time);
    FreedomSet pushed;
    for (const TurnedJoint& joint : problem.freedoms.joints) {
        const auto pushes = [&](const Constraint& constraint) {
            return (attempt.holds ? constraint.value > 0 : constraint.is_broken()) &&
                   constraint.depends_on(joint);
        };
        if (std::ranges::any_of(attempt.constraints[at], pushes) ||
            (attempt.holds && glm::length(joint.turn(turns.data())) > kSameSide)) {
            pushed |= problem.freedoms.of_arm(joint.arm);
        }
    }
    return pushed;
}

}  // namespace

bool SideFinder::is_new(const Correction& start) {
    const auto is_like_start = [&](const Correction& known) {
        return std::ranges::equal(known.knots, start.knots,
                                  [](const Turns& one, const Turns& other) {
                                      return distance_between(one, other) < kSameSide;
                                  });
    };
    if (std::ranges::any_of(tried_, is_like_start)) {
        return false;
    }
    tried_.push_back(start);
    return true;
}

Correction SideFinder::followed(Correction start, double time) {
    const int last = start.last();
    const int first = start.locate(time).first;
    for (const int way : {-1, 1}) {
        const int count =
            start.periodic ? (last + (way < 0 ? 1 : 0)) / 2 : (way < 0 ? first + 1 : last - first);
        Turns change{};
        for (int step = 0; step < count; ++step) {
            int knot = way < 0 ? first - step : first + 1 + step;
            knot = start.periodic ? (knot + last) % last : knot;
            if (start.is_fixed(knot)) {
                continue;
            }
            Turns turns = start.knots[knot];
            for (int at = 0; at < kMostFreedoms; ++at) {
                turns[at] += kCarriedOn * change[at];
            }
            const Attempt moved = optimiser_.improve(
                optimiser_.assess({.knots = {turns}}, {problem_.sample_at(start.time_of(knot))}),
                FreedomSet().set(), kFollowSteps, CorrectionOptimiser::Goal::kNearestClear);
            // From inside something, a pose is as likely to leave by the wrong side.
            if (moved.widest_miss < kShallowContact * problem_.task.arms[0].reach) {
                turns = moved.correction.knots[0];
            }
            std::ranges::transform(turns, start.knots[knot], change.begin(), std::minus());
            start.knots[knot] = turns;
        }
    }
    if (start.periodic) {
        start.knots.back() = start.knots.front();
    }
    return start;
}

// `size` is a fraction of the greatest turn.
Turns SideFinder::draw_pose(const FreedomSet& pushed, double size) {
    Turns turns{};
    for (const TurnedJoint& joint : problem_.freedoms.joints) {
        const Vec3 draw = hash_fractions(cell_hash(++problem_.draws, 0, 0)) * 2.0 - 1.0;
        const Vec3 turn = draw * size * radians(problem_.task.limits.max_turn) /
                          (glm::length(draw) + 1e-9) / (joint.is_wrist ? 1 : std::sqrt(joint.cost));
        for (int axis = 0; axis < joint.count && pushed[joint.first]; ++axis) {
            turns[joint.first + axis] = turn[axis];
        }
    }
    return turns;
}

// A draw costs one measure and a descent dozens, so it pays to choose where to descend from.
Attempt SideFinder::best_draw(int sample, const FreedomSet& pushed, const Turns& around,
                              double size) {
    const double most = 0.98 * radians(problem_.task.limits.max_turn);
    Attempt best{.cost = kInfinity};
    for (int draw = 0; draw < kDrawsForStart && !best.holds; ++draw) {
        Turns turns = draw_pose(pushed, size);
        std::ranges::transform(turns, around, turns.begin(), std::plus());
        for (const TurnedJoint& joint : problem_.freedoms.joints) {
            const double angle = glm::length(joint.turn(turns.data()));
            for (int at = joint.first; at < joint.first + joint.count && angle > most; ++at) {
                turns[at] *= most / angle;
            }
        }
        if (Attempt next = optimiser_.assess({.knots = {turns}}, {sample});
            draw == 0 || next.cost < best.cost) {
            best = std::move(next);
        }
    }
    return best;
}

std::vector<int> SideFinder::samples_in(const TimeRange& range, double margin,
                                        bool only_active) const {
    std::vector<int> found;
    for (int at = 0; at < std::ssize(problem_.samples); ++at) {
        const TimeSample& sample = problem_.samples[at];
        if ((sample.active || !only_active) && sample.time >= range.from - margin &&
            sample.time <= range.to + margin) {
            found.push_back(at);
        }
    }
    std::ranges::sort(found, {}, [&](int at) { return problem_.samples[at].time; });
    return found;
}

// Moves a pose until it is clear at all of some samples, or as many as a few tries can manage.
Attempt SideFinder::steadied(Attempt pose, std::span<const int> samples) {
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
std::vector<Attempt> SideFinder::clear_poses(const Attempt& attempt, int at,
                                             const FreedomSet& pushed) {
    std::vector<Attempt> poses;
    const int sample = attempt.samples[at];
    Attempt nearest = optimiser_.assess(
        {.knots = {attempt.correction.at(problem_.samples[sample].time)}}, {sample});
    const auto solve_from = [&](const Turns& around, double size) {
        Attempt solved = optimiser_.improve(best_draw(sample, pushed, around, size),
                                            FreedomSet().set(), kPoseSteps);
        if (solved.holds) {
            poses.insert(std::ranges::upper_bound(poses, solved.cost, {}, &Attempt::cost),
                         std::move(solved));
        } else if (solved.cost < nearest.cost) {
            nearest = std::move(solved);
        }
    };
    for (int start = 0; start < kPoseStarts; ++start) {
        solve_from({}, std::pow(0.12, 1.0 * start / kPoseStarts));
    }
    // Little room is left. It lies far out, or beside the start that came nearest.
    for (int hop = 0; hop < kMostPoseHops && poses.size() < 2; ++hop) {
        solve_from(hop % 2 == 0 ? Turns{} : nearest.correction.knots[0], hop % 2 == 0 ? 1 : 0.3);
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

// A limb that sweeps across a blade only crosses it at another time if the blade is nudged, so no
// descent finds the way round its tip. Ever larger offsets, tried at every sample, do.
std::optional<Correction> SideFinder::scan_offsets(const Attempt& attempt, const FreedomSet& pushed,
                                                   const TimeRange& range, double time) {
    std::vector<int> samples = samples_in(range, kRampSeconds, false);
    const std::int64_t most_work = problem_.work + kScanWork + std::ssize(samples);
    const double shallow = kShallowContact * problem_.task.arms[0].reach;
    // Most often it is the item that has to move: by its wrist, or by its whole arm.
    std::array<FreedomSet, 4> choices{{{}, {}, {}, pushed}};
    for (const TurnedJoint& joint : problem_.freedoms.joints) {
        const Arm& arm = problem_.task.arms[joint.arm];
        choices[1][joint.first] = pushed[joint.first] && arm.holds;
        choices[0][joint.first] = choices[1][joint.first] && (joint.is_wrist || arm.wrists.empty());
    }
    choices[2] = choices[1];
    // A descent puts an elbow, an arm or the ground right without changing sides.
    const auto bars_offset = [&](const Constraint& constraint) {
        const Obstacle rule = constraint.rule;
        return rule == Obstacle::kAbsent
                   ? constraint.miss() > shallow
                   : (rule == Obstacle::kStrike || rule == Obstacle::kWrist) &&
                         constraint.miss() > 5 * shallow;
    };
    // An offset most likely fails near where another did.
    std::vector<double> from_failure(problem_.samples.size(), kInfinity);
    for (int tried = 0; tried < kScannedOffsets && problem_.work < most_work; ++tried) {
        const FreedomSet& choice = choices[tried % choices.size()];
        const Turns pose = draw_pose(choice.any() ? choice : pushed,
                                     std::min(0.2 + tried / 40.0, 0.6 + 0.07 * (tried % 6)));
        Correction start = holding_pose(attempt.correction, pose, pushed, range);
        for (const int at : samples) {
            from_failure[at] =
                std::min(from_failure[at] + 0.01, std::abs(problem_.samples[at].time - time));
        }
        std::ranges::sort(samples, {}, [&](int at) { return std::pair(from_failure[at], at); });
        const auto failed = std::ranges::find_if(samples, [&](int at) {
            return std::ranges::any_of(problem_.measure(at, start.at(problem_.samples[at].time)),
                                       bars_offset);
        });
        if (failed == samples.end()) {
            return start;
        }
        time = problem_.samples[*failed].time;
    }
    return std::nullopt;
}

// All of the contact at a time, and then just the part that still fails, if that is much less.
std::vector<TimeRange> SideFinder::runs_at(const Attempt& attempt, double time) const {
    std::vector<double> failing;
    for (std::size_t at = 0; at < attempt.samples.size(); ++at) {
        if (broken_cost(attempt.constraints[at]) > 0) {
            failing.push_back(problem_.samples[attempt.samples[at]].time);
        }
    }
    const TimeRange part = run_around(time, failing);
    failing.insert(failing.end(), failing_times.begin(), failing_times.end());
    std::ranges::sort(failing);
    const Playback& played = problem_.task.played;
    const TimeRange whole =
        problem_.task.intent.cyclic ? TimeRange{played.from, played.to} : run_around(time, failing);
    if (attempt.holds || whole.to - whole.from < part.to - part.from + 0.1) {
        return {whole};
    }
    return {whole, part};
}

std::vector<Correction> SideFinder::starts(const Attempt& attempt, int at) {
    const double time = problem_.samples[attempt.samples[at]].time;
    const Turns turns = attempt.correction.at(time);
    const FreedomSet pushed = pushed_arms(problem_, attempt, at);
    const std::vector<TimeRange> runs = runs_at(attempt, time);
    const std::vector<int> near = samples_in(runs[0], kRampSeconds / 2, true);
    std::vector<int> ranked{attempt.samples[at]};
    const std::size_t count = std::min(kSamplesToRank, near.size());
    for (std::size_t index = 0; index < count; ++index) {
        ranked.push_back(near[(2 * index + 1) * near.size() / (2 * count)]);
    }
    const bool only_smaller = attempt.holds && !is_rough(attempt);
    const std::vector<Attempt> poses = clear_poses(attempt, at, pushed);
    std::vector<Correction> best;
    std::vector<double> costs;
    for (std::size_t index = 0; index < poses.size(); ++index) {
        for (std::size_t run = 0; run < runs.size(); ++run) {
            Turns side = poses[index].correction.knots[0];
            if (run == 0 && index < kMostSteadied) {
                side = steadied(poses[index], samples_in(runs[0], 0, true)).correction.knots[0];
            }
            if (only_smaller && (distance_between(side, turns) < kSameSide ||
                                 distance_between(side, {}) > distance_between(turns, {}))) {
                continue;
            }
            Attempt start = optimiser_.assess(
                holding_pose(attempt.correction, side, pushed, runs[run]), ranked);
            double cost = 30 * start.size_cost;
            for (const std::vector<Constraint>& constraints : start.constraints) {
                cost += broken_cost(constraints);
            }
            const auto place = std::ranges::upper_bound(costs, cost);
            best.insert(best.begin() + (place - costs.begin()), std::move(start.correction));
            costs.insert(place, cost);
        }
    }
    // No random offset keeps an aim or two hands where they were.
    const ClipIntent& intent = problem_.task.intent;
    if (!poses.empty() && !only_smaller && intent.barrels.empty() && intent.ties.empty() &&
        intent.reaches.empty()) {
        if (std::optional<Correction> clear = scan_offsets(attempt, pushed, runs[0], time)) {
            best.insert(best.begin(), std::move(*clear));
        }
    }
    return best;
}

}  // namespace haft::validate
