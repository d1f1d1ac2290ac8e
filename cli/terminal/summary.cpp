#include "cli/terminal/summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <span>

#include "cli/terminal/log.h"
#include "core/figure_text.h"
#include "formats/report/loadout.h"

namespace haft::cli {
namespace {

using formats::Cause;
using formats::Outcome;
using formats::Problem;
using formats::RunVerdict;

// Of pairings, and again of holds.
constexpr std::size_t kOutcomesShown = 10;
constexpr std::size_t kCausesShown = 6;
constexpr std::size_t kMendedShown = 5;

// The worst of each outcome and remedy, so that one bad pairing does not fill the screen, and then
// the next worst. A further remedy earns no place for what is milder than its outcome's worst.
// Each kind is shown once however it ranks, since it has a remedy of its own.
std::vector<bool> choose_causes(std::span<const Cause* const> causes) {
    std::vector<bool> chosen(causes.size());
    std::size_t count = 0;
    std::set<std::pair<const Outcome*, std::string>> remedies;
    std::map<const Outcome*, Severity> worst;
    std::set<std::string> kinds;
    for (std::size_t at = 0; at < causes.size(); ++at) {
        const Cause& cause = *causes[at];
        const bool is_new =
            worst.emplace(cause.outcome, cause.severity).first->second == cause.severity &&
            remedies.emplace(cause.outcome, cause.remedy).second;
        const bool is_minor = cause.severity == Severity::kHidden && count >= kCausesShown;
        chosen[at] = (kinds.insert(cause.problems.front()->kind).second && !is_minor) ||
                     (is_new && count < kCausesShown);
        count += chosen[at] ? 1 : 0;
    }
    for (std::size_t at = 0; at < causes.size() && count < kCausesShown; ++at) {
        count += chosen[at] ? 0 : 1;
        chosen[at] = true;
    }
    return chosen;
}

Line cause_line(const Cause& cause) {
    const std::string text = cause.outcome->name + ": " + cause.text;
    const Finding* finding = cause.problems.front()->finding;
    if (finding == nullptr) {
        return text;
    }
    const std::array colors{Color::kPlain, Color::kYellow, Color::kRed};
    return {text + " [", colors.at(static_cast<std::size_t>(cause.severity)),
            formats::severity_name(cause.severity),
            finding->clip ? fmt::format(", frame {}]", finding->frame) : "]"};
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
    CheckSummary(const RunVerdict& verdict, const std::string& recipe, const CommonOptions& options)
        : verdict_(verdict),
          causes_(formats::causes_of(verdict, recipe)),
          quiet_(options.quiet),
          full_(options.verbose && !options.quiet) {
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
        std::vector<const Cause*> failures;
        for (const Cause& cause : causes_) {
            if (is_chosen(*cause.outcome) && is_failure(cause.problems.front()->status)) {
                failures.push_back(&cause);
            }
        }
        print_failures(failures);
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
        const std::size_t hidden =
            std::ranges::count_if(
                causes_,
                [](const Cause& cause) { return is_failure(cause.problems.front()->status); }) -
            causes_shown_;
        print_result(verdict_line(
            verdict_.subject + " ", verdict_.passed(),
            fmt::format("{}; {} {}", mode,
                        hidden == 0 ? "see" : counted(hidden, "more problem") + " in", path)));
    }

private:
    // Causes that one remedy may clear stand together above it.
    void print_failures(std::span<const Cause* const> causes) {
        std::vector<bool> due = full_ ? std::vector(causes.size(), true) : choose_causes(causes);
        std::set<const Outcome*> named;
        for (std::size_t first = 0; first < causes.size(); ++first) {
            const std::string& remedy = causes[first]->remedy;
            if (!due[first]) {
                continue;
            }
            for (std::size_t at = first; at < causes.size(); ++at) {
                if (due[at] && (at == first || (!remedy.empty() && causes[at]->remedy == remedy))) {
                    due[at] = false;
                    named.insert(causes[at]->outcome);
                    print_cause(*causes[at]);
                }
            }
            if (!remedy.empty()) {
                print_result({"  ", Color::kCyan, "try:", " " + remedy});
            }
        }
        std::string others;
        std::size_t count = 0;
        for (const Cause* cause : causes) {
            if (named.insert(cause->outcome).second && ++count <= kOutcomesShown) {
                others += (count == 1 ? "also failing: " : ", ") + cause->outcome->name;
            }
        }
        if (count > 0) {
            print_result(others + (count > kOutcomesShown
                                       ? fmt::format(" and {} more", count - kOutcomesShown)
                                       : ""));
        }
    }

    void print_cause(const Cause& cause) {
        const Problem& worst = *cause.problems.front();
        const Line line = cause_line(cause);
        // One item in each hand can fail in the very same words.
        if (lines_.insert(line.before).second) {
            print_result(line);
        }
        ++causes_shown_;
        hints_.insert(worst.hints.begin(), worst.hints.end());
    }

    const RunVerdict& verdict_;
    std::vector<Cause> causes_;
    bool quiet_;
    bool full_;
    std::vector<const PairingResult*> pairings_;
    std::set<formats::Hint> hints_;
    std::set<std::string> lines_;
    std::size_t causes_shown_ = 0;
};

}  // namespace

void print_check(const RunVerdict& verdict, const std::string& recipe,
                 const std::string& report_path, const CommonOptions& options) {
    CheckSummary summary(verdict, recipe, options);
    if (!options.quiet && verdict.passed()) {
        summary.print_assumptions();
    }
    summary.print_outcomes(false);
    summary.print_outcomes(true);
    if (!options.quiet && !verdict.passed()) {
        summary.print_assumptions();
    }
    if (!options.quiet) {
        summary.print_advice();
    }
    if (!options.quiet || !verdict.passed()) {
        summary.print_verdict(report_path);
    }
}

}  // namespace haft::cli
