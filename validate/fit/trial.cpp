#include "validate/fit/trial.h"

#include <algorithm>

#include "asset/pairing/moving.h"
#include "asset/pairing/playing.h"
#include "asset/recipe/recipe.h"
#include "validate/baseline/acceptance.h"
#include "validate/penetration/clip_check.h"

namespace haft::validate {
namespace {

constexpr int kMostPosesLearnt = 3;

// The instants beside a kept pose can be a little deeper, and a check may overlook this much.
constexpr double kPoseMarginMm = 0.25;

void tighten_limits(Attachment& attachment) {
    const auto tighten = [](double& limit_mm) {
        limit_mm = std::max(limit_mm - kPoseMarginMm, 0.0);
    };
    Limits& limits = attachment.limits;
    for (double* limit_mm :
         {&limits.hand_mm, &limits.held_mm, &limits.slack_mm, &limits.gap_mm, &limits.ground_mm}) {
        tighten(*limit_mm);
    }
    for (std::vector<Touch>* touches : {&attachment.touches, &attachment.item_touches}) {
        for (Touch& touch : *touches) {
            tighten(touch.max_mm);
        }
    }
    for (SecondHand& second : attachment.second_hands) {
        tighten(second.limit_mm);
    }
}

// In metres, beyond its limit or beyond what a baseline has.
double excess_of(const Finding& finding) {
    const double allowed_mm =
        finding.objection == Objection::kDeeper ? *finding.recorded_mm : finding.limit_mm;
    return (finding.depth_mm - allowed_mm) * kMillimetre;
}

}  // namespace

void FitRules::accept(PairingResult& result) const {
    if (!baseline.empty() && !result.findings.empty()) {
        ClipReport report;
        report.pairings.push_back(std::move(result));
        apply_baseline(baseline, bodies, report);
        result = std::move(report.pairings.front());
    }
}

Trial::Trial(std::vector<Pairing> pairings, std::vector<Seat> seats, const FitRules& rules,
             const SurfaceCache& prepared)
    : pairings_(std::move(pairings)),
      seats_(std::move(seats)),
      rules_(&rules),
      by_bone_(names_bones(rules.baseline)),
      surfaces_(pairings_, prepared, by_bone_) {}

Pairing Trial::fitted(Pairing pairing, std::span<const Fit> fits) const {
    for (Attachment& attachment : pairing.attachments) {
        for (std::size_t seat = 0; seat < seats_.size(); ++seat) {
            if (seats_[seat].is(pairing, attachment)) {
                attachment.bone_from_item = seats_[seat].bone_from_item(fits[seat]);
            }
        }
    }
    return pairing;
}

Pairing Trial::baked(std::size_t pairing, std::span<const Fit> fits) const {
    Pairing made = fitted(pairings_[pairing], fits);
    schedule_moves(made);
    made.slips = rules_->slips_of(made);
    return made;
}

std::vector<PairingResult> Trial::prove(std::span<const Fit> fits) const {
    std::vector<Pairing> placed;
    placed.reserve(pairings_.size());
    for (std::size_t at = 0; at < pairings_.size(); ++at) {
        placed.push_back(baked(at, fits));
    }
    std::vector<PairingResult> results =
        check_clips(placed, {.find_deepest = false, .by_bone = by_bone_}, surfaces_);
    for (PairingResult& result : results) {
        rules_->accept(result);
    }
    return results;
}

bool Trial::slips(std::span<const Fit> fits) const {
    return std::ranges::any_of(pairings_, [&](const Pairing& pairing) {
        return rules_->slips_of(fitted(pairing, fits)).size() > pairing.slips.size();
    });
}

bool Trial::can_change(const std::string& pairing, const Finding& finding) const {
    return !finding.accepted && std::ranges::any_of(seats_, [&](const Seat& seat) {
        return seat.bears_on(pairing, finding);
    });
}

bool Trial::keep(std::size_t pairing, const std::optional<std::string>& clip, double time,
                 std::optional<Anchor> anchor) {
    std::size_t group = poses_.size();
    for (const KeptPose& pose : poses_) {
        if (pose.pairing == pairing && pose.clip == clip) {
            if (pose.time == time && pose.anchor == anchor) {
                return false;
            }
            group = pose.group;
        }
    }
    const Pairing& whole = pairings_[pairing];
    const Playback played =
        whole_clip(whole, clip ? index_named(whole.body->model.clips, *clip) : kNone);
    Pairing tightened{.name = whole.name, .body = whole.body};
    for (const Attachment& present : whole.attachments) {
        if (!is_there_at(present, played.source, time)) {
            continue;
        }
        Attachment& attachment = tightened.attachments.emplace_back(present);
        attachment.stays.clear();
        // These two pose the whole body, which takes longer than all the rest.
        if (anchor != Anchor::kBody) {
            attachment.limits.gap_mm = kInfinity;
        }
        if (anchor != Anchor::kGround) {
            attachment.limits.ground_mm = kInfinity;
        }
        if (std::ranges::any_of(seats_,
                                [&](const Seat& seat) { return seat.is(whole, present); })) {
            tighten_limits(attachment);
        } else if (attachment.worn) {
            // No fit changes how gear lies on the body.
            attachment.limits = {.worn_mm = kInfinity};
        }
    }
    // Frozen keys are at time 0, and a swing's own keys would be left behind.
    const bool swings =
        std::ranges::any_of(tightened.attachments, &ItemShape::is_swing, &Attachment::shape);
    Playback pose = swings ? at_time(played, time) : frozen(played, time);
    poses_.push_back({pairing, clip, time, anchor, group, std::move(pose), std::move(tightened)});
    return true;
}

bool Trial::keep(std::size_t pairing, const Finding& finding) {
    bool kept = keep(pairing, finding.clip, finding.time, finding.anchor);
    // A baseline may accept its deepest pose, and not its first or last.
    if (finding.objection == Objection::kOtherTimes) {
        for (const TimeRange& range : finding.ranges) {
            kept = keep(pairing, finding.clip, range.from, finding.anchor) || kept;
            kept = keep(pairing, finding.clip, range.to, finding.anchor) || kept;
        }
    }
    return kept;
}

bool Trial::learn(std::span<const PairingResult> results) {
    const auto known = std::ssize(poses_);
    for (std::size_t pairing = 0; pairing < results.size(); ++pairing) {
        const PairingResult& result = results[pairing];
        // One pose for each thing that is hit teaches more than several of the deepest.
        std::vector<std::string> contacts;
        for (const Finding& finding : result.findings) {
            const std::string contact = finding.part + "/" + finding.piece + "/" + finding.bone;
            if (std::ssize(contacts) < kMostPosesLearnt && can_change(result.name, finding) &&
                std::ranges::count(contacts, contact) == 0 && keep(pairing, finding)) {
                contacts.push_back(contact);
            }
        }
        if (!result.undecided.empty()) {
            const Undecided& stretch = result.undecided.front();
            keep(pairing, stretch.clip, (stretch.range.from + stretch.range.to) / 2, std::nullopt);
        }
    }
    std::rotate(poses_.begin(), poses_.begin() + known, poses_.end());
    return std::ssize(poses_) > known;
}

std::vector<Trial::FailingClip> Trial::failing_clips(std::span<const PairingResult> results) const {
    std::vector<FailingClip> clips;
    for (std::size_t pairing = 0; pairing < results.size(); ++pairing) {
        for (const Finding& finding : results[pairing].findings) {
            if (!can_change(results[pairing].name, finding)) {
                continue;
            }
            const FailingClip found{pairing, &finding, excess_of(finding)};
            const auto known = std::ranges::find_if(clips, [&](const FailingClip& one) {
                return one.pairing == pairing && one.worst->clip == finding.clip;
            });
            if (known == clips.end()) {
                clips.push_back(found);
            } else if (found.excess > known->excess) {
                *known = found;
            }
        }
    }
    return clips;
}

bool Trial::learn_by_clip(std::span<const PairingResult> results, std::span<const Fit> fits,
                          std::size_t most) {
    std::vector<FailingClip> clips = failing_clips(results);
    std::ranges::stable_sort(clips, {}, &FailingClip::excess);
    const auto known = std::ssize(poses_);
    for (const FailingClip& clip : clips) {
        double foreseen = 0;
        for (std::size_t pose = 0; pose < poses_.size(); ++pose) {
            if (poses_[pose].pairing == clip.pairing && poses_[pose].clip == clip.worst->clip) {
                foreseen = std::max(foreseen, excess_in(pose, fits));
            }
        }
        if (most > 0 && foreseen < clip.excess / 2 && keep(clip.pairing, *clip.worst)) {
            --most;
        }
    }
    std::rotate(poses_.begin(), poses_.begin() + known, poses_.end());
    return std::ssize(poses_) > known;
}

double Trial::excess_in(std::size_t pose, std::span<const Fit> fits) const {
    const KeptPose& kept = poses_[pose];
    PairingResult result = check_playback(fitted(kept.tightened, fits), kept.played,
                                          {.fps = 1, .by_bone = by_bone_}, surfaces_);
    for (Finding& finding : result.findings) {
        finding.time = kept.time;
        finding.ranges.clear();
    }
    rules_->accept(result);
    double excess = 0;
    for (const Finding& finding : result.findings) {
        excess += can_change(result.name, finding) ? excess_of(finding) : 0;
    }
    return excess;
}

}  // namespace haft::validate
