#include "formats/report/problems.h"

#include <fmt/core.h>

#include <array>
#include <functional>
#include <utility>

#include "asset/pairing/shapes.h"
#include "asset/report/finding_text.h"
#include "asset/report/mend_report.h"
#include "core/figure_text.h"
#include "formats/report/finding_json.h"

namespace haft::formats {

namespace {

std::string baseline_remark(const Finding& finding) {
    switch (finding.objection) {
        case Objection::kNew:
            return "; new since the baseline";
        case Objection::kDeeper:
            return fmt::format("; deeper than the baseline's {:g} mm",
                               finding.recorded_mm.value_or(0));
        case Objection::kOtherTimes: {
            std::string times;
            for (const TimeRange& range : finding.ranges) {
                times += fmt::format("{}{:.2f} to {:.2f} s", times.empty() ? "" : ", ", range.from,
                                     range.to);
            }
            return "; outside the baseline's times, now " + times;
        }
        case Objection::kAbsent:
            break;
    }
    return finding.accepted ? "; accepted by the baseline" : "";
}

std::vector<Hint> hints_for(const Finding& finding) {
    if (finding.anchor) {
        return {std::array{Hint::kSlack, Hint::kSecondHand, Hint::kGap, Hint::kGround}.at(
            static_cast<std::size_t>(*finding.anchor))};
    }
    if (finding.kind == ContactKind::kShows) {
        const Hint of_garment =
            finding.subject.refitted ? Hint::kRefittedShows : Hint::kGarmentShows;
        return {finding.subject.skinned ? of_garment : Hint::kPieceShows};
    }
    if (finding.subject.shape.is_swing()) {
        return {Hint::kSwing};
    }
    std::vector<Hint> hints;
    if (finding.kind == ContactKind::kThrough) {
        hints.push_back(Hint::kThrough);
    }
    if (finding.subject.worn) {
        hints.push_back(Hint::kWorn);
        return hints;
    }
    const bool in_hand = finding.kind == ContactKind::kHand;
    const bool in_item = finding.kind == ContactKind::kGear || finding.subject.other;
    hints.push_back(in_hand ? Hint::kHand : (in_item ? Hint::kOtherItem : Hint::kBody));
    if (is_of_drawn_bow(finding)) {
        hints.push_back(Hint::kDrawnBow);
        if (in_hand) {
            hints.push_back(Hint::kBowHand);
        }
    }
    return hints;
}

// A part that sits badly meets the hand, the wrist and the sleeve, inside them and through them,
// and that is all one fault.
std::vector<std::string> cause_keys(const Finding& finding) {
    if (finding.anchor) {
        return {finding.socket, finding.item, finding.part, finding.piece, finding.bone};
    }
    // A piece that is too small is too small for all its parts, and for the hair as for the head.
    if (finding.kind == ContactKind::kShows) {
        return {finding.socket, finding.item};
    }
    if (finding.subject.on_holding_arm) {
        return {finding.socket, finding.item, finding.part};
    }
    return {finding.socket, finding.item, finding.part, finding.piece};
}

Problem problem_of(const PairingResult& result, const Finding& finding) {
    return {.status = finding.accepted ? Status::kAccepted : Status::kFailed,
            .text = describe_contact(result, finding),
            .kind = finding_json::kind_name(finding.kind) + finding.subject.shape.name +
                    (finding.anchor ? finding.piece : ""),
            .alike = cause_keys(finding),
            .hints = hints_for(finding),
            .finding = &finding};
}

Problem problem_of(const Undecided& interval) {
    return {.status = Status::kUndecided,
            .text = fmt::format("could not prove {} clear in \"{}\" from {:.2f} to {:.2f} s",
                                interval.item, interval.clip.value_or("the rest pose"),
                                interval.range.from, interval.range.to),
            .kind = "undecided",
            .undecided = &interval};
}

Problem problem_of(const SpriteFinding& finding) {
    return {.text = fmt::format("frame {}, tile \"{}\": {}", finding.frame, finding.tile,
                                finding.message),
            .kind = sprite_rule_name(finding.rule)};
}

Outcome with_worst_status(Outcome outcome) {
    for (const Problem& problem : outcome.problems) {
        outcome.status = std::max(outcome.status, problem.status);
    }
    return outcome;
}

// Such as "1 of 3 pairings and 0 of 2 holds".
std::string failures_counted(const ClipReport& report) {
    std::string text;
    const auto add = [&](const auto& results, const char* noun) {
        if (!results.empty()) {
            const auto failed =
                std::ranges::count_if(results, [](const auto& one) { return !one.passed(); });
            text += fmt::format("{}{} of {}", text.empty() ? "" : " and ", failed,
                                counted(results.size(), noun));
        }
    };
    add(report.pairings, "pairing");
    add(report.holds, "hold");
    return text;
}

std::pair<Severity, double> worst_failure(const Outcome* outcome) {
    for (const Problem& problem : outcome->problems) {
        if (problem.finding != nullptr && is_failure(problem.status)) {
            return {problem.finding->severity, problem.finding->depth_mm};
        }
    }
    return {};
}

}  // namespace

Outcome outcome_of(const PairingResult& result) {
    Outcome outcome{.name = result.name, .title = result.name + " clips", .pairing = &result};
    for (const Slip& slip : result.slips) {
        outcome.problems.push_back({.text = slip.message, .kind = "slip"});
    }
    if (!result.slips.empty() && result.findings.empty()) {
        const bool is_stale = std::ranges::all_of(result.slips, is_stale_mend);
        // Only a piece of gear has a slash in its name.
        const bool is_worn = result.slips.front().item.find('/') != std::string::npos;
        const char* wrong = is_worn ? " is worn wrongly" : " is held wrongly";
        outcome.title = result.name + (is_stale ? " must be mended again" : wrong);
    }
    for (const Finding& finding : result.findings) {
        outcome.problems.push_back(problem_of(result, finding));
    }
    for (const Undecided& interval : result.undecided) {
        outcome.problems.push_back(problem_of(interval));
    }
    return with_worst_status(std::move(outcome));
}

Outcome outcome_of(const HoldResult& hold) {
    const std::string name = hold_name(hold);
    Outcome outcome{.name = name, .title = name + " breaks a sprite rule", .hold = &hold};
    for (const SpriteFinding& finding : hold.findings) {
        outcome.problems.push_back(problem_of(finding));
    }
    return with_worst_status(std::move(outcome));
}

std::string RunFailure::text() const {
    return where.file.empty() && where.key.empty() ? message : diagnostic(where, "error", message);
}

RunFailure strict_failure(const Warnings& warnings) {
    RunFailure failure{.message = "--strict fails on warnings, and the run gave one or more"};
    for (const Warning& warning : warnings) {
        failure.details.push_back(diagnostic(warning.where, "warning", warning.message));
    }
    return failure;
}

RunVerdict run_verdict(const ClipReport& report, std::optional<RunFailure> failure) {
    RunVerdict verdict{.fps = report.fps, .failure = std::move(failure)};
    for (const PairingResult& result : report.pairings) {
        verdict.outcomes.push_back(outcome_of(result));
    }
    for (const HoldResult& hold : report.holds) {
        verdict.outcomes.push_back(outcome_of(hold));
    }
    for (const Outcome& outcome : verdict.outcomes) {
        verdict.status = std::max(verdict.status, outcome.status);
    }
    verdict.subject = verdict.passed()
                          ? pairings_and_holds(report.pairings.size(), report.holds.size())
                          : failures_counted(report);
    if (verdict.failure && verdict.passed()) {
        verdict.subject = "the run";
        verdict.status = Status::kFailed;
    }
    return verdict;
}

std::vector<std::string> Outcome::failures() const {
    std::vector<std::string> lines;
    for (const Problem& problem : problems) {
        if (is_failure(problem.status)) {
            lines.push_back(problem.text);
        }
    }
    return lines;
}

std::vector<const Outcome*> RunVerdict::failed() const {
    std::vector<const Outcome*> worst_first;
    for (const Outcome& outcome : outcomes) {
        if (!outcome.passed()) {
            worst_first.push_back(&outcome);
        }
    }
    std::ranges::stable_sort(worst_first, std::greater(), worst_failure);
    return worst_first;
}

const char* hint_text(Hint hint) {
    switch (hint) {
        case Hint::kThrough:
            return R"(through: it crosses or lies within something without being deep in it, )"
                   R"(and only a move that long would undo it; if that is cloth which the game )"
                   R"(simulates, list it under "sheet")";
        case Hint::kSwing:
            return R"(a bag's swing, which no fit moves: lower its "cord_length" or "bag_radius", )"
                   R"(try another "tick" or "snap_tick", swing it in a clip that keeps the hand )"
                   R"(further from the body, or allow meant contact with "touches")";
        case Hint::kDrawnBow:
            return R"(a drawn bow: list the clips that it is drawn in as "drawn_in" under its )"
                   R"("generate", shorten its "draw_length", or allow the hand that draws the )"
                   R"(string with "touches")";
        case Hint::kBowHand:
            return R"(a bow's hand: hold it below its arrow, by the "origin" of its "frame", and )"
                   R"("turn" it about the haft until the string clears the wrist)";
        case Hint::kHand:
            return R"(in the hand: move or scale the item with "nudge" or "multiplier" under )"
                   R"("fits", or lengthen its hilt with "make_room"; if that is its haft, make its )"
                   R"("grip" cover it)";
        case Hint::kBody:
            return R"(in the body: "turn" or "nudge" the item under "fits", "skip" clips that it )"
                   R"(is never held in, or allow meant contact with "touches")";
        case Hint::kOtherItem:
            return R"(in another item: "turn" or "nudge" one of them under "fits", "skip" )"
                   R"(clips where both are not held, or allow meant contact with "touches" and )"
                   R"(its "item")";
        case Hint::kSlack:
            return R"(out of the fist: put the "origin" of the socket's "frame" in the hole of the )"
                   R"(fist, take back any "nudge" under "fits", and make the item's "grip" follow )"
                   R"(its haft; if a clip throws it, end that clip early under "clips")";
        case Hint::kSecondHand:
            return R"(a second hand: put its "grip" where that hand is, "turn" the item under )"
                   R"("fits" to meet it, or take clips in which it lets go out of that grip's )"
                   R"("clips")";
        case Hint::kGap:
            return R"(off the body: move the "origin" of the socket's "frame" or of the item's, or )"
                   R"(put the socket on the bone that moves the skin beneath it)";
        case Hint::kGround:
            return R"(under the ground: end the clip before the item is dropped, with {"name": )"
                   R"(CLIP, "to": SECONDS} under "clips", or raise "ground_mm" in its "check")";
        case Hint::kGarmentShows:
            return R"(skin through a garment: "refit": true reshapes it for this body, and a piece )"
                   R"(that need not hide skin takes "covers": false)";
        case Hint::kRefittedShows:
            return R"(skin through a refitted garment: check the body's "bones" if it sits wrongly, )"
                   R"("skip" clips that it is never worn in, allow what is meant with "touches" )"
                   R"(or a sliver with "check": {"shows_mm": MM}; a piece that need not hide skin )"
                   R"(takes "covers": false)";
        case Hint::kPieceShows:
            return R"(skin through a piece: `haft fit` seats it on this body, as "multiplier", )"
                   R"("nudge" and "turn" under "fits" do; "ignore" hair that the game hides under )"
                   R"(it; where no seat clears it, move it with its "nudge", or allow a )"
                   R"(sliver with "check": {"shows_mm": MM} on it)";
        case Hint::kWorn:
            break;
    }
    return R"(worn gear: put its socket on the bone that moves the skin beneath it, move the )"
           R"(socket's "frame", give the piece a fit under "fits", or allow meant contact with "touches")";
}

std::string describe_contact(const PairingResult& result, const Finding& finding) {
    // Whole millimetres, unless they would hide which side of the limit it is on.
    const double margin = std::abs(finding.depth_mm - finding.limit_mm);
    const int digits = margin < 0.1 ? 2 : (margin < 1 || finding.depth_mm < 10 ? 1 : 0);
    const bool item_is_plain = result.items.size() < 2 && !finding.subject.worn;
    return fmt::format("{}{} {}; {}",
                       describe_depth(finding, digits, item_is_plain ? "" : finding.item + "'s "),
                       describe_bone(finding), describe_pose(finding),
                       finding.limit_mm == kInfinity
                           ? "that contact is meant"
                           : fmt::format("the limit is {:g} mm", finding.limit_mm)) +
           baseline_remark(finding);
}

std::string brief_contact(const Finding& finding) {
    return describe_depth(finding, 1);
}

std::string describe_mended(const FindingKey& key) {
    const char* verb = key.kind == ContactKind::kShows ? "no longer shows" : "no longer clips";
    return fmt::format("gone: {}'s {} {} {}{} {}", key.item, key.part,
                       key.kind == ContactKind::kAdrift ? "is no longer adrift of" : verb,
                       key.piece, key.bone ? " (" + *key.bone + ")" : "",
                       key.clip ? "in \"" + *key.clip + "\"" : "at rest");
}

std::string hold_name(const HoldResult& hold) {
    return hold.sprite + "/" + hold.animation;
}

const char* sprite_rule_name(SpriteRule rule) {
    switch (rule) {
        case SpriteRule::kGripOffHand:
            return "grip_off_hand";
        case SpriteRule::kHandUnderItem:
            return "hand_under_item";
        case SpriteRule::kTiltJump:
            return "tilt_jump";
        case SpriteRule::kHandJump:
            return "hand_jump";
        case SpriteRule::kItemTooSmall:
            return "item_too_small";
        case SpriteRule::kEndOn:
            break;
    }
    return "end_on";
}

std::string pairings_and_holds(std::size_t pairings, std::size_t holds) {
    if (holds == 0) {
        return counted(pairings, "pairing");
    }
    return (pairings > 0 ? counted(pairings, "pairing") + " and " : "") + counted(holds, "hold");
}

}  // namespace haft::formats
