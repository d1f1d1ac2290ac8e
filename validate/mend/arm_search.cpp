#include "validate/mend/arm_search.h"

#include <algorithm>
#include <cmath>

#include "asset/pairing/hold.h"

namespace haft::validate {
namespace {

// Between knots, times are so close that an item goes no further than this much of an arm.
constexpr double kSampleTravel = 0.05;
constexpr int kLeastSamplesInStep = 3;
constexpr int kMostSamplesInStep = 20;
// Poses that one clip may measure: enough for twenty descents or more.
constexpr std::int64_t kLeastWork = 32000;
constexpr std::int64_t kWorkPerKnot = 350;
// After this much work, a correction that holds is kept rather than made smaller.
constexpr std::int64_t kLeastWorkToShrink = 8000;
constexpr int kDescentSteps = 30;
constexpr int kMostFruitlessRounds = 3;
// A miss this deep between samples, as a fraction of an arm, is a jump through something.
constexpr double kJumpDepth = 0.02;
constexpr int kMostJumps = 3;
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

int samples_in_step(const MendTask& task, double time, double step) {
    const auto points_at = [&](double at) {
        const Pose pose = pose_at(task.model(), *task.played.keys, at);
        const int trunk = task.model().nodes[task.arms[0].shoulder].parent;
        std::vector<Vec3> points;
        points.reserve(task.arms.size());
        for (const Arm& arm : task.arms) {
            points.push_back(palm_at(arm, pose));
        }
        for (const Attachment& item : task.pairing.attachments) {
            if (is_wielded(item, task.played.source)) {
                points.push_back(transform_point(world_from_item(item, pose), tip_of(*item.item)));
            }
        }
        for (Vec3& point : points) {
            point = (point - node_origin(pose, trunk)) * node_axes(pose, trunk);
        }
        return points;
    };
    const std::vector<Vec3> from = points_at(time);
    const std::vector<Vec3> to = points_at(time + step);
    double travel = 0;
    for (std::size_t at = 0; at < from.size(); ++at) {
        travel += glm::distance(from[at], to[at]);
    }
    return static_cast<int>(std::clamp<double>(travel / (kSampleTravel * task.arms[0].reach),
                                               kLeastSamplesInStep, kMostSamplesInStep));
}

Correction only_turning(Correction correction, const FreedomSet& free) {
    for (Turns& turns : correction.knots) {
        for (int at = 0; at < kMostFreedoms; ++at) {
            turns[at] = free[at] ? turns[at] : 0;
        }
    }
    return correction;
}

bool is_better(const Attempt& one, const Attempt& other) {
    return one.holds != other.holds ? one.holds : one.cost < other.cost;
}

}  // namespace

ArmSearch::ArmSearch(ArmProblem& problem)
    : problem_(problem),
      zero_(shaped_for(problem.task)),
      optimiser_(problem, zero_),
      sides_(problem, optimiser_),
      jump_depth_(kJumpDepth * problem.task.arms[0].reach),
      budget_(std::max(kLeastWork, kWorkPerKnot * zero_.last())) {
    for (int knot = 0; knot <= zero_.last(); ++knot) {
        problem.samples.push_back({.time = zero_.time_of(knot), .active = true});
        const int count = knot < zero_.last()
                              ? samples_in_step(problem.task, zero_.time_of(knot), zero_.step)
                              : 0;
        for (int at = 1; at < count; ++at) {
            problem.samples.push_back({.time = zero_.time_of(knot) + zero_.step * at / count});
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

int ArmSearch::widest_in(const Attempt& attempt) const {
    const auto widest = std::ranges::max_element(attempt.samples, {}, [&](int sample) {
        return distance_between(attempt.correction.at(problem_.samples[sample].time), {});
    });
    return static_cast<int>(widest - attempt.samples.begin());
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

Attempt ArmSearch::descend(const Correction& first, const FreedomSet& free, bool afresh) {
    Correction start = first;
    int jumps = 0;
    for (int round = 0;; ++round) {
        Attempt attempt = optimiser_.assess(start, active_samples());
        if (afresh && attempt.widest_miss > jump_depth_) {
            attempt = optimiser_.choose_side(std::move(attempt), free);
        }
        attempt = optimiser_.improve(std::move(attempt), free, kDescentSteps);
        // Its steps have shrunk at some corner of the skin, and long ones may now get further.
        for (double cost = kInfinity;
             !attempt.holds && attempt.widest_miss < jump_depth_ && attempt.cost < 0.7 * cost;) {
            cost = attempt.cost;
            attempt = optimiser_.improve(std::move(attempt), free, kDescentSteps);
        }
        // Small misses are the noise of the probes, and soon best left to the proof.
        const double miss = attempt.holds ? activate_missed(attempt, round * 1.5 * kMillimetre) : 0;
        if (miss == 0) {
            return attempt;
        }
        afresh = miss > jump_depth_;
        if (afresh && ++jumps == kMostJumps) {
            return optimiser_.assess(attempt.correction, active_samples());
        }
        // A jump cannot be undone from its far side. The new samples now bar the way to it.
        start = afresh ? first : attempt.correction;
    }
}

Attempt ArmSearch::escape(Attempt attempt) {
    int poseless = 0;
    for (int fruitless = 0;
         !attempt.holds && fruitless < kMostFruitlessRounds && has_work_left();) {
        // In a narrow gap, room that is asked for on one side is taken from the other.
        if (!problem_.is_tight && fruitless > 0 && attempt.widest_miss < jump_depth_ / 2) {
            problem_.is_tight = true;
            attempt = descend(attempt.correction, FreedomSet().set(), false);
            continue;
        }
        const std::vector<Correction> starts = sides_.starts(attempt, attempt.worst);
        // Where even one pose cannot be cleared, no motion through it can.
        if (starts.empty() && ++poseless == 2) {
            problem_.is_hopeless = true;
            // Whatever the last descent strained against, the rules of motion are not the cause.
            if (attempt.obstacle == Obstacle::kSpeed || attempt.obstacle == Obstacle::kEnds ||
                attempt.obstacle == Obstacle::kElbow) {
                attempt.obstacle = Obstacle::kTurn;
            }
            break;
        }
        const double time = problem_.samples[attempt.samples[attempt.worst]].time;
        const double cost = attempt.cost;
        int descents = 0;
        for (const Correction& start : starts) {
            if (attempt.holds || attempt.cost < 0.3 * cost || descents == 3 || !has_work_left()) {
                break;
            }
            if (!sides_.is_new(start)) {
                continue;
            }
            ++descents;
            if (Attempt next = descend(sides_.followed(start, time), FreedomSet().set(), true);
                is_better(next, attempt)) {
                attempt = std::move(next);
            }
        }
        fruitless = attempt.cost < 0.7 * cost ? 0 : fruitless + 1;
    }
    return attempt;
}

Attempt ArmSearch::shrink(Attempt attempt) {
    if (!attempt.holds || peak_of(attempt.correction) < kModestTurn ||
        problem_.work > std::max(kLeastWorkToShrink, kWorkPerKnot * zero_.last() / 2)) {
        return attempt;
    }
    const std::vector<Correction> starts = sides_.starts(attempt, widest_in(attempt));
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
            sides_.failing_times.push_back(problem_.samples[attempt.samples[at]].time);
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
        // One pose is far cheaper than the clip, and mostly shows that it is no use.
        const Correction start = only_turning(attempt.correction, fewer);
        const int widest = attempt.samples[widest_in(attempt)];
        const Attempt pose = optimiser_.improve(
            optimiser_.assess({.knots = {start.at(problem_.samples[widest].time)}}, {widest}),
            fewer, kDescentSteps);
        if (pose.widest_miss > jump_depth_ || peak_of(pose.correction) > 1.2 * most) {
            continue;
        }
        Attempt lighter = descend(start, fewer, false);
        if (lighter.holds && peak_of(lighter.correction) <= most) {
            free = fewer;
            return lighter;
        }
    }
    return std::nullopt;
}

}  // namespace haft::validate
