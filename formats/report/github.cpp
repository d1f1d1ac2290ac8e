#include "formats/report/github.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "asset/report/baseline.h"
#include "core/figure_text.h"

namespace haft::formats {
namespace {

// GitHub shows ten of each level for a step, and the tenth is kept for a count of the rest.
constexpr std::size_t kMostAnnotations = 9;
constexpr std::size_t kLinesInAnnotation = 5;
// GitHub drops a summary of over 1 MiB.
constexpr std::size_t kRowsInStepSummary = 200;

std::string percent_escaped(std::string_view text, std::string_view special) {
    std::string safe;
    for (const char letter : text) {
        if (special.find(letter) != std::string_view::npos) {
            safe += fmt::format("%{:02X}", static_cast<int>(letter));
        } else {
            safe += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
        }
    }
    return safe;
}

std::string github_annotation(std::string_view level, const Where& where, std::string_view title,
                              std::string_view message) {
    constexpr std::string_view kInMessage = "%\r\n";
    constexpr std::string_view kInProperty = "%\r\n:,";
    std::string location;
    if (!where.file.empty()) {
        location = "file=" + percent_escaped(where.file, kInProperty) + ",";
        location += where.line > 0 ? fmt::format("line={},", where.line) : "";
    }
    return fmt::format("::{} {}title={}::{}", level, location, percent_escaped(title, kInProperty),
                       percent_escaped(message, kInMessage));
}

std::string annotation_message(std::span<const std::string> lines) {
    const std::size_t shown = std::min(lines.size(), kLinesInAnnotation);
    std::string message;
    for (const std::string& line : lines.first(shown)) {
        message += (message.empty() ? "" : "\n") + line;
    }
    if (lines.size() > shown) {
        message += fmt::format("\nand {} more in clip-report.json", lines.size() - shown);
    }
    return message;
}

std::vector<std::string> lines_of_causes(std::span<const Cause> causes, const Outcome& outcome) {
    std::vector<std::string> lines;
    for (const Cause& cause : causes) {
        if (cause.outcome == &outcome && is_failure(cause.problems.front()->status)) {
            lines.push_back(cause.text);
        }
    }
    return lines;
}

void shorten_annotations(std::vector<std::string>& lines, std::string_view level,
                         const char* noun) {
    if (lines.size() > kMostAnnotations) {
        const std::string rest = counted(lines.size() - kMostAnnotations, noun);
        lines.resize(kMostAnnotations);
        lines.push_back(
            github_annotation(level, {}, "haft", "and " + rest + " in clip-report.json"));
    }
}

// Text that Markdown shows as it is, on one line, even in a table's cell.
std::string markdown_text(const std::string& raw) {
    constexpr std::string_view kMarkup = "\\`*_[]<>|&~$@#!:";
    std::string safe;
    for (const char letter : recorded_name(raw)) {
        if (kMarkup.find(letter) != std::string_view::npos) {
            safe += '\\';
        }
        safe += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
    return safe;
}

std::string pairings_table(const RunVerdict& verdict) {
    std::vector<const Outcome*> rows;
    for (const Outcome& outcome : verdict.outcomes) {
        if (outcome.pairing != nullptr) {
            rows.push_back(&outcome);
        }
    }
    if (rows.empty()) {
        return "";
    }
    const std::vector<const Outcome*> failed = verdict.failed();
    std::ranges::stable_sort(rows, {}, [&](const Outcome* row) {
        return std::ranges::find(failed, row) - failed.begin();
    });
    std::string text =
        verdict.fps ? fmt::format("Sampled at {:g} fps.", *verdict.fps) : "Continuous check.";
    text +=
        "\n\n| Pairing | Result | Failing | Accepted | Gone | Worst failure |\n"
        "|---|---|--:|--:|--:|---|\n";
    const std::size_t shown = std::min(rows.size(), kRowsInStepSummary);
    for (const Outcome* row : std::span(rows).first(shown)) {
        const std::vector<std::string> failures = row->failures();
        text += fmt::format("| {} | {} | {} | {} | {} | {} |\n", markdown_text(row->name),
                            row->passed() ? "passed" : "**failed**", failures.size(),
                            row->problems.size() - failures.size(), row->pairing->mended.size(),
                            failures.empty() ? "" : markdown_text(failures.front()));
    }
    if (rows.size() > shown) {
        text += fmt::format("\nSee `clip-report.json` for {} more.\n", rows.size() - shown);
    }
    return text;
}

std::string failed_holds_table(const RunVerdict& verdict) {
    std::string rows;
    std::size_t count = 0;
    for (const Outcome* outcome : verdict.failed()) {
        if (outcome->hold != nullptr && ++count <= kRowsInStepSummary) {
            rows += fmt::format("| {} | {} | {} |\n", markdown_text(outcome->name),
                                outcome->problems.size(),
                                markdown_text(outcome->problems.front().text));
        }
    }
    return rows.empty() ? rows : "\n| Failed hold | Findings | The first |\n|---|--:|---|\n" + rows;
}

}  // namespace

std::vector<std::string> github_annotations(const RunVerdict& verdict,
                                            const std::map<std::string, Where>& locations) {
    const auto locate = [&](const Outcome& outcome) {
        const auto found = locations.find(outcome.name);
        return found == locations.end() ? Where() : found->second;
    };
    std::vector<std::string> errors;
    if (const std::optional<RunFailure>& failure = verdict.failure) {
        std::vector<std::string> lines{failure->text()};
        std::ranges::copy_n(
            failure->details.begin(),
            std::min<std::ptrdiff_t>(std::ssize(failure->details), kLinesInAnnotation - 1),
            std::back_inserter(lines));
        errors.push_back(
            github_annotation("error", failure->where, "haft failed", annotation_message(lines)));
    }
    const std::vector<Cause> causes = causes_of(verdict);
    for (const Outcome* outcome : verdict.failed()) {
        errors.push_back(github_annotation("error", locate(*outcome), outcome->title,
                                           annotation_message(lines_of_causes(causes, *outcome))));
    }
    std::vector<std::string> notices;
    for (const Outcome& outcome : verdict.outcomes) {
        if (outcome.pairing != nullptr && !outcome.pairing->mended.empty()) {
            std::vector<std::string> mended(outcome.pairing->mended.size());
            std::ranges::transform(outcome.pairing->mended, mended.begin(), describe_mended);
            notices.push_back(github_annotation("notice", locate(outcome),
                                                outcome.name + " can shrink its baseline",
                                                annotation_message(mended)));
        }
    }
    shorten_annotations(errors, "error", "more failure");
    shorten_annotations(notices, "notice", "more improved pairing");
    std::ranges::move(notices, std::back_inserter(errors));
    return errors;
}

std::string github_step_summary(const RunVerdict& verdict, const std::string& scope) {
    std::string text = fmt::format("\n### haft{}: {}\n\n", scope, verdict.headline());
    if (verdict.failure) {
        text += markdown_text(verdict.failure->text()) + "\n\n";
        if (verdict.failed().empty()) {
            return text;  // A table of passes would be read as the verdict.
        }
    }
    return text + pairings_table(verdict) + failed_holds_table(verdict);
}

// The runner obeys "::" after any white space at a line's start, and "##[" anywhere.
std::string without_workflow_commands(std::string_view text) {
    std::string safe;
    bool line_is_blank = true;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto byte = static_cast<unsigned char>(text[at]);
        if (line_is_blank && text.substr(at).starts_with("::")) {
            safe += '\\';
        }
        if (byte == '[' && safe.ends_with("##")) {
            safe += "\\u005b";
        } else {
            safe += text[at];
        }
        const bool may_be_space = byte <= ' ' || byte > '~';
        line_is_blank = byte == '\n' || byte == '\r' || (line_is_blank && may_be_space);
    }
    return safe;
}

}  // namespace haft::formats
