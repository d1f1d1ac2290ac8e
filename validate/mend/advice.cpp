#include "validate/mend/advice.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "asset/pairing/playing.h"
#include "asset/pairing/shapes.h"
#include "core/names.h"
#include "core/unicode.h"
#include "geometry/animation/pose.h"
#include "validate/fit/touches.h"
#include "validate/mend/intent.h"
#include "validate/mend/one_clip.h"

namespace haft::validate {
namespace {

constexpr double kLastingFraction = 0.8;  // Of a clip, for contact that belongs to the hold.
constexpr int kMostCutsTried = 3;
constexpr double kGrazeMm = 10;
constexpr double kShortestKeptSeconds = 0.15;

double seconds_in_use(const Pairing& pairing) {
    double seconds = 0;
    for (const Playback& played : playbacks(pairing, pairing.clips.front())) {
        seconds += played.to - played.from;
    }
    return seconds;
}

bool lasts_all_through(const Finding& finding, const Pairing& pairing) {
    double seconds = 0;
    for (const TimeRange& range : finding.ranges) {
        seconds += range.to - range.from;
    }
    return seconds >= kLastingFraction * seconds_in_use(pairing);
}

// And not in the wrist or the forearm, where a strap or a stock belongs.
bool is_in_own_hand(const Finding& finding, const Pairing& pairing) {
    const Model& model = pairing.body->model;
    return finding.kind == ContactKind::kHand &&
           std::ranges::any_of(pairing.attachments, [&](const Attachment& held) {
               return held.socket == finding.socket &&
                      is_under(model, node_of_finding(model, finding), held.hand);
           });
}

bool is_in_own_arm(const Finding& finding, const Pairing& pairing, std::span<const Arm> arms) {
    const Model& model = pairing.body->model;
    const int node = node_of_finding(model, finding);
    const int arm = node == kNone ? kNone : arm_of_node(model, arms, node);
    return arm != kNone && !finding.subject.other &&
           std::ranges::any_of(pairing.attachments, [&](const Attachment& held) {
               return held.socket == finding.socket && held.hand != kNone && !held.worn &&
                      arm_of_node(model, arms, held.bone) == arm;
           });
}

// A piece of gear on the head, or a mesh of the body that is named as headgear.
bool is_against_helmet(const Finding& finding) {
    const std::string piece = without_letter_case(finding.piece);
    return !finding.subject.worn &&
           std::ranges::any_of(
               std::array{"*helm*", "*hood*", "*crown*", "hat*", "*[_./ ]hat*", "*/head*"},
               [&](const char* glob) { return glob_matches(glob, piece); });
}

// Whether the body lies down or rolls over.
bool goes_to_the_ground(const Model& model, const Clip& clip) {
    constexpr int kLooks = 30;
    std::vector<Pose> poses;
    for (int look = 0; look <= kLooks; ++look) {
        poses.push_back(
            pose_at(model, clip, std::lerp(clip.start, clip.duration, 1.0 * look / kLooks)));
    }
    return is_down_in_any(model, poses);
}

// A contact that lasts may pass from bone to bone, and so last on none of them. A stock that lies
// on the forearm meets the upper arm as the elbow bends.
template <typename IsMeant>
std::vector<TouchAdvice> meant_touches(const Pairing& pairing, const PairingResult& before,
                                       const IsMeant& is_meant, const SurfaceCache& prepared) {
    const std::vector<Arm> arms = find_arms(pairing);
    const auto is_chosen = [&](const Finding& finding, const PairingResult&) {
        return is_meant(finding) || std::ranges::any_of(before.findings, [&](const Finding& whole) {
                   const bool is_beside =
                       whole.kind == finding.kind && whole.piece == finding.piece &&
                       (whole.bone == finding.bone ||
                        std::ranges::count(finding.subject.nearby_bones, whole.bone) > 0);
                   return is_meant(whole) && whole.socket == finding.socket &&
                          whole.part == finding.part &&
                          (is_beside || (whole.kind == ContactKind::kBody &&
                                         is_in_own_arm(whole, pairing, arms) &&
                                         is_in_own_arm(finding, pairing, arms)));
               });
    };
    std::vector<TouchAdvice> touches;
    for (const TouchOffer& offer : touches_that_allow(pairing, is_chosen, prepared)) {
        touches.push_back({offer.bone, offer.other, offer.part, offer.max_mm});
    }
    return touches;
}

// What is in use before the first problem and after the last, in hundredths of a second.
std::vector<TimeRange> clear_ends(Pairing trial, PairingResult found, const Surfaces& surfaces) {
    const int clip = trial.clips.front();
    if (!trial.spans.empty()) {
        return {};  // A further range would add to those that it has.
    }
    const Playback whole = whole_clip(trial, clip);
    TimeRange bad{kInfinity, -kInfinity};
    std::vector<TimeRange> ends;
    for (int round = 0; round < 3 && !found.passed(); ++round) {
        const auto widen = [&](const TimeRange& range) {
            bad = {std::min(bad.from, std::floor(range.from * 100 - 2) / 100),
                   std::max(bad.to, std::ceil(range.to * 100 + 2) / 100)};
        };
        for (const Finding& finding : found.findings) {
            widen({finding.time, finding.time});
            std::ranges::for_each(finding.ranges, widen);
        }
        std::ranges::for_each(found.undecided, widen, &Undecided::range);
        ends.clear();
        trial.spans.clear();
        for (const TimeRange& end : {TimeRange{whole.from, bad.from}, {bad.to, whole.to}}) {
            if (end.to - end.from >= kShortestKeptSeconds) {
                ends.push_back(end);
                trial.spans.push_back({clip, end.from, end.to});
            }
        }
        if (ends.empty()) {
            return {};
        }
        found = check_one_clip(trial, surfaces);
    }
    if (!found.passed()) {
        return {};
    }
    ends.front().from = ends.front().from == whole.from ? -kInfinity : ends.front().from;
    ends.back().to = ends.back().to == whole.to ? kInfinity : ends.back().to;
    return ends;
}

// The start of a clip, up to where the item is dropped or the arms can do no more, if a mend of
// that much is proved.
std::vector<TimeRange> mendable_start(Pairing trial, ArmMend attempt, const MendLimits& limits,
                                      const Surfaces& surfaces) {
    const int clip = trial.clips.front();
    const Playback whole = whole_clip(trial, clip);
    double end = whole.to;
    for (int round = 0; round < kMostCutsTried; ++round) {
        double cut = kInfinity;
        for (const Finding& finding : attempt.left) {
            for (const TimeRange& range : finding.ranges) {
                const double time = std::floor(range.from * 100 - 2) / 100;
                if (finding.time <= range.to && time - whole.from >= kShortestKeptSeconds) {
                    cut = std::min(cut, time);
                }
            }
        }
        end = cut < end ? cut : std::floor(100 * std::midpoint(whole.from, end)) / 100;
        if (end - whole.from < kShortestKeptSeconds) {
            break;
        }
        trial.spans = {{clip, whole.from, end}};
        attempt = mend_arms(trial, whole, limits, surfaces);
        if (attempt.obstacle == Obstacle::kAbsent) {
            return {{-kInfinity, end}};
        }
    }
    return {};
}

}  // namespace

Diagnosis diagnose(const Pairing& pairing, const PairingResult& before, const ArmMend& attempt,
                   const MendLimits& limits, const Surfaces& surfaces,
                   const SurfaceCache& prepared) {
    const Model& model = pairing.body->model;
    const std::vector<Arm> arms = find_arms(pairing);
    const bool is_pinned =
        attempt.obstacle == Obstacle::kNoArm || attempt.obstacle == Obstacle::kAim;
    const bool falls = goes_to_the_ground(model, model.clips[pairing.clips.front()]);
    // To allow a graze hides far less than to leave its clip unchecked.
    const bool only_grazes = std::ranges::all_of(before.findings, [](const Finding& finding) {
        return finding.kind == ContactKind::kHand && finding.depth_mm <= kGrazeMm;
    });
    const auto is_meant = [&](const Finding& finding) {
        if (finding.kind == ContactKind::kAdrift || is_against_helmet(finding)) {
            return false;
        }
        if (only_grazes || (finding.kind == ContactKind::kHand &&
                            attempt.obstacle == Obstacle::kInHand && !falls)) {
            return true;
        }
        return (finding.kind == ContactKind::kHand || is_in_own_arm(finding, pairing, arms) ||
                is_pinned) &&
               lasts_all_through(finding, pairing);
    };
    const std::vector<Finding>& left = attempt.left.empty() ? before.findings : attempt.left;
    Diagnosis made;
    const auto blame = [&](MendCause cause, const std::vector<Finding>& among, const auto& test) {
        const auto found = std::ranges::find_if(among, test);
        if (found != among.end()) {
            made = {{cause}, *found};
        }
        return found != among.end();
    };
    const auto is_not_held = [&](const Finding& finding) {
        return (finding.anchor == Anchor::kFist || finding.anchor == Anchor::kBody) &&
               lasts_all_through(finding, pairing) && !falls;
    };
    if (blame(MendCause::kSwing, before.findings,
              [](const Finding& finding) { return finding.subject.shape.is_swing(); })) {
        return made;
    }
    // What a hand touches while it is off its grip says nothing of what is meant.
    const bool out_of_reach =
        attempt.obstacle == Obstacle::kSecondHand && !falls &&
        blame(MendCause::kLimits, before.findings,
              [](const Finding& finding) { return finding.anchor == Anchor::kSecondHand; });
    if (!out_of_reach && blame(MendCause::kMeantContact, before.findings, is_meant)) {
        made.advice.cause =
            is_in_own_hand(*made.culprit, pairing) ? MendCause::kSeat : made.advice.cause;
        made.advice.touches = meant_touches(pairing, before, is_meant, prepared);
    } else if (!out_of_reach && !blame(MendCause::kSeat, before.findings, is_not_held) &&
               (falls || !blame(MendCause::kHelmet, left, is_against_helmet))) {
        blame(falls ? MendCause::kStow : MendCause::kLimits, left,
              [](const Finding&) { return true; });
    }
    if (made.advice.touches.empty()) {
        made.advice.keep = clear_ends(pairing, before, surfaces);
    }
    // An item that is stowed from the start stays so.
    if (falls && !made.advice.keep.empty() && std::isfinite(made.advice.keep.front().from)) {
        made.advice.keep.clear();
    }
    const bool drops = std::ranges::any_of(left, [&](const Finding& finding) {
        return finding.anchor == Anchor::kFist && !lasts_all_through(finding, pairing);
    });
    if ((falls || drops) && made.advice.touches.empty() && made.advice.keep.empty() &&
        pairing.spans.empty()) {
        made.advice.keep = mendable_start(pairing, attempt, limits, surfaces);
    }
    return made;
}

}  // namespace haft::validate
