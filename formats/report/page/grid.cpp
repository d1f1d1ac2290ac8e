#include <algorithm>

#include <fmt/core.h>

#include "formats/report/markup.h"
#include "formats/report/page/sections.h"

namespace haft::formats::page {
namespace {

// Up to this many columns fit a laptop's screen at a comfortable width.
constexpr std::size_t kRoomyColumns = 30;

std::string grid_cell(const ClipOutcome* clip, std::size_t column) {
    const auto [style, sign, word] = look_of(clip != nullptr ? clip->status : Status::kUnchecked);
    const std::string start = fmt::format(R"(<td class="{}" data-clip="{}")", style, column);
    if (clip == nullptr) {
        return fmt::format(R"({} title="{}">{}</td>)", start, word, sign);
    }
    std::string title = fmt::format("{}: {}", clip_label(clip->clip), word);
    std::string severity;
    if (!clip->findings.empty()) {
        const Finding& worst = *clip->findings.front();
        title += fmt::format(", {}; {}", severity_name(worst.severity), finding_label(worst));
        severity = fmt::format(R"( data-severity="{}")", severity_name(worst.severity));
    }
    return fmt::format(
        R"({} data-at="{}"{} title="{}">{}</td>)", start, clip->number, severity, title,
        clip->status == Status::kPassed
            ? sign
            : fmt::format(R"(<a href="#{}" aria-label="{}">{}</a>)", clip->anchor, word, sign));
}

std::string grid_row(const std::string& name, const PairingOutcome& pairing, std::size_t columns) {
    std::vector<const ClipOutcome*> cells(columns);
    for (const ClipOutcome& clip : pairing.clips) {
        cells[clip.column] = &clip;
    }
    std::string html =
        fmt::format(R"(<tr data-pairing="{0}"><th scope="row" title="{1}">{2} {1}</th>)",
                    pairing.number, escaped(name), sign_html(pairing.status));
    for (std::size_t column = 0; column < columns; ++column) {
        html += grid_cell(cells[column], column);
    }
    return html + "</tr>\n";
}

std::string grid_legend() {
    std::string html = R"(<div class="legend soft">)";
    for (const Severity severity : {Severity::kGlaring, Severity::kVisible, Severity::kHidden}) {
        html += fmt::format(R"(<span><span class="sign {0}">{1}</span> failed, {0}</span>)",
                            severity_name(severity), look_of(Status::kFailed).sign);
    }
    for (const Status status :
         {Status::kUndecided, Status::kAccepted, Status::kPassed, Status::kUnchecked}) {
        html += fmt::format("<span>{} {}{}</span>", sign_html(status), look_of(status).word,
                            status == Status::kAccepted ? " by the baseline" : "");
    }
    return html + "</div>\n";
}

}  // namespace

std::string grid_section(const PageOutcomes& outcomes, std::span<const std::string> unchecked) {
    const auto& [pairings, columns] = outcomes;
    if (pairings.empty() && unchecked.empty()) {
        return "";
    }
    std::string html = grid_legend();
    html += fmt::format(R"(<div class="card scroll grid{}"><table><thead><tr><th></th>)",
                        columns.size() <= kRoomyColumns ? " roomy" : "");
    for (std::size_t column = 0; column < columns.size(); ++column) {
        html += fmt::format(R"(<th scope="col" data-clip="{0}" title="{1}"><span>{1}</span></th>)",
                            column, clip_label(columns[column]));
    }
    html += "</tr></thead><tbody>\n";
    std::vector<const PairingOutcome*> rows;
    rows.reserve(pairings.size());
    for (const PairingOutcome& pairing : pairings) {
        rows.push_back(&pairing);
    }
    std::ranges::stable_sort(rows, std::greater(), &PairingOutcome::status);
    for (const PairingOutcome* row : rows) {
        html += grid_row(row->result->name, *row, columns.size());
    }
    for (const std::string& name : unchecked) {
        html += grid_row(name, {.number = pairings.size(), .status = Status::kUnchecked},
                         columns.size());
    }
    return html + "</tbody></table></div>\n";
}

}  // namespace haft::formats::page
