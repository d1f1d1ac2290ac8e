#include "cli/terminal/summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cli/terminal/log.h"
#include "core/figure_text.h"
#include "formats/report/loadout.h"

namespace haft::cli {
namespace {

using formats::Outcome;
using formats::Problem;
using formats::RunVerdict;
using formats::Status;

// Of pairings, and again of holds.
constexpr std::size_t kOutcomesShown = 10;
constexpr std::size_t kProblemsShown = 3;
constexpr std::size_t kMendedShown = 5;

// The worst of some problems that share a line, and how many they are.
struct ProblemGroup {
    const Problem* worst = nullptr;
    std::size_t count = 0;
};

std::vector<ProblemGroup> group_failures(const Outcome& outcome) {
    std::vector<ProblemGroup> groups;
    for (const Problem& problem : outcome.problems) {
        const auto same = std::ranges::find_if(groups, [&](const ProblemGroup& group) {
            return group.worst->kind == problem.kind && group.worst->alike == problem.alike &&
                   (!problem.alike.empty() || problem.status == Status::kUndecided);
        });
        if (is_failure(problem.status)) {
            ++(same != groups.end() ? *same : groups.emplace_back(ProblemGroup{&problem})).count;
        }
    }
    return groups;
}

std::string group_remark(const ProblemGroup& group) {
    if (group.worst->status == Status::kUndecided) {
        return fmt::format(" ({} in all); give it more room, or sample with --fps", group.count);
    }
    return group.count > 1 ? " (also in " + counted(group.count - 1, "other clip") + ")" : "";
}

std::string pass_remark(const Outcome& outcome) {
    if (outcome.hold != nullptr) {
        return ", holding " + outcome.hold->item;
    }
    const PairingResult& result = *outcome.pairing;
    std::string text = result.clips.empty() ? "" : " in " + counted(result.clips.size(), "clip");
    text += result.rest ? (text.empty() ? " at rest" : " and at rest") : "";
    if (!outcome.problems.empty()) {
        text += ", with " + counted(outcome.problems.size(), "accepted finding");
    }
    if (result.deepest) {
        text += "; at worst, " + formats::describe_contact(result, *result.deepest);
    }
    return text;
}

class CheckSummary {
public:
    CheckSummary(const RunVerdict& verdict, const CommonOptions& options)
        : verdict_(verdict), quiet_(options.quiet), full_(options.verbose && !options.quiet) {
        for (const Outcome& outcome : verdict.outcomes) {
            if (outcome.pairing != nullptr) {
                pairings_.push_back(outcome.pairing);
            }
        }
    }

    void print_assumptions() const {
        std::set<std::string> seen;
        for (const PairingResult* result : pairings_) {
            for (const std::string& assumption : result->assumptions) {
                if (seen.insert(assumption).second) {
                    print_result(note_line(result->name + ": " + assumption));
                }
            }
            for (const std::string& note : formats::loadout_notes(*result)) {
                if (seen.insert(note).second || full_) {
                    print_result(note_line(result->name + ": " + note));
                }
            }
        }
    }

    /// Of the holds, or else of the pairings.
    void print_outcomes(bool holds) {
        const auto is_chosen = [holds](const Outcome& one) {
            return (one.hold != nullptr) == holds;
        };
        std::size_t failures = 0;
        for (const Outcome* outcome : verdict_.failed()) {
            if (is_chosen(*outcome) && (++failures <= kOutcomesShown || full_)) {
                print_failure(*outcome);
            }
        }
        const auto count =
            static_cast<std::size_t>(std::ranges::count_if(verdict_.outcomes, is_chosen));
        if (full_ || (!quiet_ && verdict_.passed() && count <= kOutcomesShown)) {
            for (const Outcome& outcome : verdict_.outcomes) {
                if (is_chosen(outcome) && outcome.passed()) {
                    print_result(verdict_line(outcome.name + ": ", true, pass_remark(outcome)));
                }
            }
        }
    }

    void print_advice() const {
        std::size_t mended = 0;
        for (const PairingResult* result : pairings_) {
            for (const FindingKey& key : result->mended) {
                if (++mended <= kMendedShown || full_) {
                    print_result(result->name + ": " + formats::describe_mended(key));
                }
            }
        }
        if (mended > 0) {
            print_result(hint_line(
                counted(mended, "finding") + (mended == 1 ? " is" : " are") +
                " gone, and can leave the baseline; run --update-baseline once the check passes"));
        }
        for (const formats::Hint hint : hints_) {
            print_result(hint_line(formats::hint_text(hint)));
        }
    }

    void print_verdict(const std::string& path) const {
        std::string mode;
        if (!pairings_.empty()) {
            mode = verdict_.fps ? fmt::format(" (sampled at {:g} fps)", *verdict_.fps)
                                : " (continuous)";
        }
        std::size_t findings = 0;
        for (const Outcome& outcome : verdict_.outcomes) {
            findings += std::ranges::count(outcome.problems, Status::kFailed, &Problem::status);
        }
        const std::size_t hidden = findings - findings_shown_;
        print_result(verdict_line(
            verdict_.subject + " ", verdict_.passed(),
            fmt::format("{}; {} {}", mode,
                        hidden == 0 ? "see" : counted(hidden, "more finding") + " in", path)));
    }

private:
    void print_failure(const Outcome& outcome) {
        const std::vector<ProblemGroup> groups = group_failures(outcome);
        std::set<std::string> kinds_shown;
        for (std::size_t at = 0; at < groups.size(); ++at) {
            const Problem& worst = *groups[at].worst;
            if (kinds_shown.insert(worst.kind).second || at < kProblemsShown || full_) {
                print_result(outcome.name + ": " + worst.text + group_remark(groups[at]));
                findings_shown_ += worst.status == Status::kFailed ? 1 : 0;
                hints_.insert(worst.hints.begin(), worst.hints.end());
            }
        }
    }

    const RunVerdict& verdict_;
    bool quiet_;
    bool full_;
    std::vector<const PairingResult*> pairings_;
    std::set<formats::Hint> hints_;
    std::size_t findings_shown_ = 0;
};

}  // namespace

void print_check(const RunVerdict& verdict, const std::string& report_path,
                 const CommonOptions& options) {
    CheckSummary summary(verdict, options);
    if (!options.quiet) {
        summary.print_assumptions();
    }
    summary.print_outcomes(false);
    summary.print_outcomes(true);
    if (!options.quiet) {
        summary.print_advice();
    }
    if (!options.quiet || !verdict.passed()) {
        summary.print_verdict(report_path);
    }
}

}  // namespace haft::cli
