#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <functional>
#include <map>
#include <tuple>

#include "core/figure_text.h"
#include "formats/json/edit.h"
#include "formats/report/problems.h"

namespace haft::formats {
namespace {

constexpr std::size_t kClipsInRemedy = 4;

std::string shell_word(const std::string& text) {
    const auto is_plain = [](char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
               std::string_view("_-+./@").find(letter) != std::string_view::npos;
    };
    if (std::ranges::all_of(text, is_plain)) {
        return text;
    }
    std::string word = "'";
    for (const char letter : text) {
        word += letter == '\'' ? R"('\'')" : std::string(1, letter);
    }
    return word + "'";
}

/// Where the findings of a cause are.
struct CauseExtent {
    std::map<std::string, double> clips;  ///< When it starts in each.
    bool at_rest = false;
    bool recovers = false;  ///< In some clip it is over before the end, as in a stride.
    double deepest_mm = 0;
};

bool ends_before_its_clip(const PairingResult& result, const Finding& finding) {
    const auto clip = std::ranges::find(result.clips, *finding.clip) - result.clips.begin();
    return clip < std::ssize(result.spans) && !finding.ranges.empty() &&
           finding.ranges.back().to < result.spans[clip].to - 0.05;
}

CauseExtent extent_of(const Cause& cause) {
    CauseExtent extent;
    for (const Problem* problem : cause.problems) {
        if (const Finding* finding = problem->finding) {
            extent.deepest_mm = std::max(extent.deepest_mm, finding->depth_mm);
            extent.at_rest = extent.at_rest || !finding->clip;
            if (finding->clip) {
                extent.recovers =
                    extent.recovers || ends_before_its_clip(*cause.outcome->pairing, *finding);
                double& from = extent.clips.emplace(*finding->clip, finding->time).first->second;
                for (const TimeRange& range : finding->ranges) {
                    from = std::min(from, range.from);
                }
            }
        }
    }
    return extent;
}

double allowance_for(double depth_mm) {
    return std::ceil(depth_mm * 1.02 + 1);
}

// Ends each clip before its first finding, where that leaves some of every one.
std::string cut_remedy(const CauseExtent& extent) {
    std::string skipped;
    std::string ended;
    bool all_start_well = true;
    for (const auto& [clip, from] : extent.clips) {
        const char* comma = skipped.empty() ? "" : ", ";
        skipped += comma + json_quoted(clip);
        ended += fmt::format(R"({}{{"name": {}, "to": {:.2f}}})", comma, json_quoted(clip),
                             from - 0.04);  // A sampled check first sees it a frame late.
        all_start_well = all_start_well && from > 0.1;
    }
    return all_start_well
               ? ended + R"( under "clips" in place of each name, if it is let go by then)"
               : R"("skip": [)" + skipped + "], if it is not held there";
}

std::string garment_remedy(const Cause& cause, const Finding& worst, double allowed_mm) {
    if (!worst.subject.refitted) {
        return R"("refit": true on )" + worst.item;
    }
    std::map<std::string, double> depths;
    for (const Problem* problem : cause.problems) {
        double& depth = depths[problem->finding->bone];
        depth = std::max(depth, problem->finding->depth_mm);
    }
    std::string touches;
    for (const auto& [bone, depth] : depths) {
        touches += fmt::format(R"({}{{"bone": {}, "max_mm": {:g}}})", touches.empty() ? "" : ", ",
                               json_quoted(bone), allowance_for(depth));
    }
    return fmt::format(
        R"(more room or more vertices at {} in {}, by its model or its "max_triangles"; or if that skin may show, "touches": [{}] on it, or for every bone, "check": {{"shows_mm": {:g}}})",
        worst.bone, worst.item, touches, allowed_mm);
}

std::string remedy_for(const Cause& cause, const CauseExtent& extent, const std::string& recipe) {
    const Finding& worst = *cause.problems.front()->finding;
    const auto command = [&](const char* name) {
        return fmt::format("haft {}{} --only {} --write", name,
                           recipe.empty() ? "" : " " + shell_word(recipe),
                           shell_word(cause.outcome->name));
    };
    const std::size_t clips = cause.outcome->pairing->clips.size();
    // What is there whatever the arm does comes from how the item sits, and not from a clip.
    const bool is_constant = extent.at_rest || 5 * extent.clips.size() >= 4 * clips;
    // Cutting a clip leaves the rest unchecked, so it is only for an item that may have been let
    // go.
    const bool is_let_go =
        worst.anchor == Anchor::kFist ||
        (worst.anchor == Anchor::kGround && !worst.subject.on_mount && !extent.recovers);
    const bool may_cut = is_let_go && !extent.at_rest && extent.clips.size() <= kClipsInRemedy;
    const double allowed_mm = allowance_for(extent.deepest_mm);
    if (worst.kind == ContactKind::kShows) {
        return worst.subject.skinned ? garment_remedy(cause, worst, allowed_mm) : command("fit");
    }
    if (worst.anchor == Anchor::kSecondHand) {
        return command("mend");
    }
    if (worst.anchor && worst.anchor != Anchor::kGround &&
        (extent.at_rest || extent.clips.size() == clips)) {
        return fmt::format(
            R"(correct {}, or if all on socket {} are as far out, move its "origin" as the note says)",
            worst.subject.worn ? R"(its "frame")" : R"(its "nudge", "frame" or "grip")",
            worst.socket);
    }
    if (may_cut) {
        return cut_remedy(extent);
    }
    if (worst.anchor) {
        const std::array keys{"slack_mm", "slack_mm", "gap_mm", "ground_mm"};
        return fmt::format(R"("check": {{"{}": {:g}}} on {}, if that is meant)",
                           keys.at(static_cast<std::size_t>(*worst.anchor)), allowed_mm,
                           worst.item);
    }
    if (!worst.subject.worn && !worst.subject.on_mount && !worst.subject.shape.is_swing()) {
        const bool by_hand = worst.subject.on_holding_arm || worst.kind == ContactKind::kHand;
        return command(extent.at_rest || (is_constant && by_hand) ? "fit" : "mend");
    }
    // To allow what can be seen would pass the check and leave the game looking wrong.
    const bool shows = worst.severity != Severity::kHidden && !worst.subject.shape.is_swing();
    if (worst.subject.on_mount && (is_constant || shows)) {
        return command("fit");
    }
    const bool in_item = worst.kind == ContactKind::kGear || worst.subject.other;
    return fmt::format(
        R"("touches": [{{"{}": {}, "part": {}, "max_mm": {:g}}}] on {}, if that is meant)",
        in_item ? "item" : "bone", json_quoted(in_item ? worst.piece : worst.bone),
        json_quoted(worst.part), allowed_mm, worst.item);
}

void describe_cause(Cause& cause, const std::string& recipe) {
    const Problem& worst = *cause.problems.front();
    cause.text = worst.text;
    if (worst.undecided != nullptr) {
        cause.text += fmt::format(" ({} in all); give it more room, or sample with --fps",
                                  cause.problems.size());
    }
    if (worst.finding == nullptr) {
        return;
    }
    const CauseExtent extent = extent_of(cause);
    const std::size_t others = extent.clips.size() - (worst.finding->clip ? 1 : 0);
    cause.severity = worst.finding->severity;
    cause.text += others > 0 ? " (also in " + counted(others, "other clip") + ")" : "";
    cause.remedy = is_failure(worst.status) ? remedy_for(cause, extent, recipe) : "";
}

// Failures, then by severity. Among those of one severity, what has no pose comes first, since an
// item that is held wrongly explains the rest. Then it goes by the depth of all its findings that
// are as severe, so that what is in every walk comes before one bad frame.
auto cause_rank(const Cause& cause) {
    const Problem& worst = *cause.problems.front();
    double squares = 0;
    for (const Problem* problem : cause.problems) {
        if (problem->finding != nullptr && problem->finding->severity == cause.severity) {
            squares += problem->finding->depth_mm * problem->finding->depth_mm;
        }
    }
    return std::tuple(is_failure(worst.status), cause.severity, !worst.has_pose(), squares);
}

}  // namespace

std::vector<Cause> causes_of(const RunVerdict& verdict, const std::string& recipe) {
    std::vector<Cause> causes;
    for (const Outcome& outcome : verdict.outcomes) {
        const auto first = std::ssize(causes);
        for (const Problem& problem : outcome.problems) {
            const auto same =
                std::find_if(causes.begin() + first, causes.end(), [&](const Cause& cause) {
                    const Problem& worst = *cause.problems.front();
                    return worst.status == problem.status && worst.alike == problem.alike &&
                           (!problem.alike.empty() || problem.status == Status::kUndecided);
                });
            (same != causes.end() ? *same : causes.emplace_back(Cause{&outcome}))
                .problems.push_back(&problem);
        }
    }
    for (Cause& cause : causes) {
        describe_cause(cause, recipe);
    }
    std::ranges::stable_sort(causes, std::greater(), cause_rank);
    return causes;
}

}  // namespace haft::formats
