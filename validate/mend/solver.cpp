#include "validate/mend/solver.h"

#include <algorithm>

#include "asset/pairing/playing.h"
#include "asset/pairing/shapes.h"
#include "validate/mend/arm_search.h"
#include "validate/mend/audit.h"
#include "validate/penetration/clip_check.h"
#include "validate/rank/finding_items.h"

namespace haft::validate {
namespace {

// How often a solution may be sent back by the audit or the proof.
constexpr int kMostMendProofs = 8;
// In seconds. A longer clip's one search has had more work.
constexpr double kLongestSearchedTwice = 3;
constexpr std::uint32_t kDrawsToASearch = 1U << 20U;
// The search leaves itself some room, so a correction that misses by less may pass all the same.
constexpr double kNearMiss = 2 * kMillimetre;

// With `first_only` it stops at the first stretch that fails.
PairingResult check_stretches(const MendTask& task, const std::shared_ptr<const Clip>& keys,
                              bool first_only) {
    PairingResult all;
    for (Playback stretch : task.stretches) {
        stretch.keys = keys;
        const PairingResult result = check_playback(task.pairing, stretch, {}, task.surfaces);
        all.findings.insert(all.findings.end(), result.findings.begin(), result.findings.end());
        all.undecided.insert(all.undecided.end(), result.undecided.begin(), result.undecided.end());
        if (first_only && !all.passed()) {
            break;
        }
    }
    std::ranges::stable_sort(all.findings, std::greater(), &Finding::depth_mm);
    return all;
}

bool is_clear_at(const MendTask& task, double time) {
    return std::ranges::none_of(task.stretches,
                                [time](const Playback& stretch) {
                                    return stretch.from <= time && time <= stretch.to;
                                }) ||
           check_playback(task.pairing, at_time(task.played, time), {}, task.surfaces).passed();
}

void find_arms_and_intent(MendTask& task, std::span<const Finding> findings) {
    std::vector<int> bones;
    for (const Finding& finding : findings) {
        bones.push_back(node_of_finding(task.model(), finding));
    }
    for (const Attachment& attachment : task.pairing.attachments) {
        bones.push_back(attachment.bone);
    }
    std::erase(bones, kNone);
    task.arms = find_arms(task.pairing, bones);
    // A bag's swing was simulated on the clip's own keys, so its arm has to keep them.
    std::erase_if(task.arms, [&](const Arm& arm) {
        return std::ranges::any_of(task.pairing.attachments, [&](const Attachment& item) {
            return item.shape.is_swing() && clip_of_swing(item) == task.played.source &&
                   is_under(task.model(), item.bone, arm.shoulder);
        });
    });
    ClipIntent& intent = task.intent;
    intent = read_intent(task.pairing, task.played, task.arms, findings, task.limits);
    if (!intent.cyclic) {
        const bool start = is_clear_at(task, task.played.from);
        const bool end = is_clear_at(task, task.played.to);
        intent.keeps_start = start;
        intent.keeps_end = end;
        // Ends that differ in this are not the same pose to the check.
        intent.closed = intent.closed && start == end;
    }
}

class ArmMender {
public:
    ArmMender(const MendTask& task, ArmMend& mend, std::uint32_t first_draw)
        : task_(task),
          mend_(mend),
          arm_depth_(task.model(),
                     task.surfaces.body(*task.pairing.body, task.pairing.attachments[0]), task.arms,
                     task.played, task.intent.ground),
          problem_(task, arm_depth_),
          search_(problem_) {
        problem_.draws = first_draw;
    }

    // False where another search, from other random starts, might do better.
    bool run() {
        mend_.left.clear();
        for (const Finding& finding : mend_.before) {
            problem_.attend_to(finding);
            if (!problem_.can_move(finding)) {
                mend_.left.push_back(finding);
            }
        }
        if (!mend_.left.empty()) {
            const Finding& first = mend_.left[0];
            const Attachment* other = other_item_of(problem_.task.pairing, first);
            const bool held = first.subject.has_hand && !first.subject.worn &&
                              (other == nullptr || other->skinning) &&
                              first.anchor != Anchor::kBody;
            mend_.obstacle = held ? Obstacle::kInHand : Obstacle::kNoArm;
            return true;
        }
        const Attempt whole = search_.first_attempt();
        FreedomSet free;
        if (whole.holds) {
            if (const std::optional<Attempt> lighter = search_.with_fewer_joints(whole, free);
                lighter && prove(*lighter, free, false)) {
                return true;
            }
        }
        return prove(whole, free.set(), true) || problem_.is_hopeless;
    }

private:
    // Sends what the audit or the check finds back to the search, until they find nothing.
    bool prove(Attempt attempt, const FreedomSet& free, bool other_sides) {
        Obstacle obstacle = Obstacle::kTurn;
        for (int round = 0; round < kMostMendProofs; ++round) {
            if (!attempt.holds && attempt.widest_miss > kNearMiss) {
                break;
            }
            const auto keys = std::make_shared<const Clip>(corrected_keys(
                task_.model(), *task_.played.keys, problem_.freedoms, attempt.correction));
            obstacle = objection_to(keys);
            if (obstacle == Obstacle::kAbsent) {
                accept(keys);
                return true;
            }
            if (obstacle == Obstacle::kUndecided) {
                break;
            }
            attempt = search_.resume(attempt.correction, free, other_sides);
        }
        if (!attempt.holds) {
            obstacle = attempt.obstacle == Obstacle::kAbsent ? Obstacle::kTurn : attempt.obstacle;
        }
        give_up(attempt, obstacle);
        return false;
    }

    Obstacle objection_to(const std::shared_ptr<const Clip>& keys) {
        const std::vector<BrokenRule> broken = audit_keys(task_, *keys, arm_depth_);
        for (std::size_t at = 0; at < broken.size(); at += broken.size() / 12 + 1) {
            problem_.samples[problem_.sample_at(broken[at].time)].active = true;
        }
        if (!broken.empty()) {
            problem_.tighten(broken[0].rule);
            return broken[0].rule;
        }
        const PairingResult proof = check_stretches(task_, keys, true);
        for (const Finding& finding : proof.findings) {
            problem_.leave_room_at(finding, *keys);
        }
        if (!proof.findings.empty()) {
            return Obstacle::kTurn;
        }
        return proof.undecided.empty() ? Obstacle::kAbsent : Obstacle::kUndecided;
    }

    void accept(const std::shared_ptr<const Clip>& keys) {
        mend_.keys = keys;
        mend_.turns = greatest_turns(task_, *keys);
        mend_.left.clear();
        mend_.obstacle = Obstacle::kAbsent;
    }

    // The findings that stand in the way are those at the time that could not be cleared.
    void give_up(const Attempt& attempt, Obstacle obstacle) {
        const double time = problem_.samples[attempt.samples[attempt.worst]].time;
        mend_.obstacle = obstacle;
        mend_.left = mend_.before;
        std::erase_if(mend_.left, [&](const Finding& finding) {
            return std::ranges::none_of(finding.ranges, [&](const TimeRange& range) {
                return range.from - 0.1 < time && time < range.to + 0.1;
            });
        });
        if (mend_.left.empty() || attempt.holds) {
            mend_.left = mend_.before;
        }
    }

    const MendTask& task_;
    ArmMend& mend_;
    ArmDepth arm_depth_;
    ArmProblem problem_;
    ArmSearch search_;
};

}  // namespace

ArmMend mend_arms(const Pairing& pairing, const Playback& played, const MendLimits& limits,
                  const Surfaces& surfaces) {
    MendTask task{pairing, played, limits, surfaces, playbacks(pairing, played.source)};
    const PairingResult before = check_stretches(task, played.keys, false);
    ArmMend mend{.before = before.findings};
    if (mend.before.empty()) {
        mend.obstacle = before.undecided.empty() ? Obstacle::kAbsent : Obstacle::kUndecided;
        return mend;
    }
    find_arms_and_intent(task, mend.before);
    if (task.arms.empty()) {
        mend.left = mend.before;
        mend.obstacle = Obstacle::kNoArm;
        return mend;
    }
    if (!ArmMender(task, mend, 0).run() && played.to - played.from <= kLongestSearchedTwice) {
        ArmMender(task, mend, kDrawsToASearch).run();
    }
    return mend;
}

}  // namespace haft::validate
