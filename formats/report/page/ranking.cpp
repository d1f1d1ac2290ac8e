#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "core/figure_text.h"
#include "formats/report/markup.h"
#include "formats/report/page/sections.h"

namespace haft::formats::page {
namespace {

// Enough for a reader without scripts. The rest are links to their files.
constexpr std::size_t kEmbeddedStills = 4;

const char* cause_word(const Cause& cause) {
    const Status status = cause.problems.front()->status;
    return status == Status::kFailed ? severity_name(cause.severity) : look_of(status).word;
}

std::string filter_html(const char* name, const char* any, const std::string& options) {
    return fmt::format(R"(<select id="filter-{0}" aria-label="Filter by {0}" autocomplete="off">)"
                       R"(<option value="">{1}{2}</select>)",
                       name, any, options);
}

std::string filters_html(const PageOutcomes& outcomes) {
    constexpr const char* kOption = R"(<option value="{}">{})";
    std::string pairings;
    for (const PairingOutcome& pairing : outcomes.pairings) {
        pairings += fmt::format(kOption, pairing.number, escaped(pairing.result->name));
    }
    std::string clips;
    for (std::size_t column = 0; column < outcomes.columns.size(); ++column) {
        clips += fmt::format(kOption, column, clip_label(outcomes.columns[column]));
    }
    return R"(<div id="filters" hidden>)" + filter_html("pairing", "All pairings", pairings) +
           filter_html("clip", "All clips", clips) +
           filter_html("severity", "Any severity", "<option>glaring<option>visible<option>hidden") +
           filter_html("status", "New and accepted", "<option>new<option>accepted") + "</div>\n";
}

std::string case_html(const PairingOutcome& pairing, const Problem& problem) {
    const auto found = std::ranges::find_if(
        pairing.clips, [&](const ClipOutcome& one) { return problem.is_in(one.clip); });
    if (found == pairing.clips.end()) {
        return fmt::format(R"(<a class="case" href="#grid" {}>{}</a>)",
                           case_attributes(pairing, pairing.clips.front(), nullptr),
                           clip_label(pairing.clips.front().clip));
    }
    const Finding* finding = problem.finding;
    return fmt::format(R"(<a class="case" href="#{}" {} title="{}">{}{}</a>)", found->anchor,
                       case_attributes(pairing, *found, finding), escaped(problem.text),
                       clip_label(found->clip),
                       finding != nullptr && finding->clip
                           ? fmt::format(R"( <span class="soft">{}</span>)", finding->frame)
                           : "");
}

std::string cause_html(const Cause& cause, const PairingOutcome* pairing) {
    std::string cases;
    std::set<std::optional<std::string>> clips;
    for (const Problem* problem : cause.problems) {
        cases += pairing != nullptr ? case_html(*pairing, *problem) : "";
        if (problem->finding != nullptr && problem->finding->clip) {
            clips.insert(problem->finding->clip);
        }
    }
    if (pairing == nullptr) {
        cases = R"(<a class="case" href="#sprites" data-status="new">Its frames</a>)";
    }
    return fmt::format(
        R"(<li class="problem" tabindex="0" data-severity="{6}"><h3><span class="tag {0}">{0}</span> {1})"
        R"(<span class="soft">{2}</span></h3><p>{3}</p><div class="cases">{4}</div>{5}</li>)"
        "\n",
        cause_word(cause), escaped(cause.outcome->name),
        clips.empty() ? "" : counted(clips.size(), "clip"), escaped(cause.text), cases,
        cause.remedy.empty()
            ? ""
            : fmt::format(R"(<div class="remedy"><code>{}</code></div>)", escaped(cause.remedy)),
        severity_name(cause.severity));
}

}  // namespace

std::string tally_html(std::span<const Cause> causes) {
    std::string html;
    for (const std::string_view word : {"glaring", "visible", "hidden", "undecided", "accepted"}) {
        if (const auto count = std::ranges::count(causes, word, cause_word); count > 0) {
            html += fmt::format(R"(<span class="tag {0}">{1} {0}</span>)", word, count);
        }
    }
    return html.empty() ? "" : R"(<p class="tally" title="Problems">)" + html + "</p>";
}

std::string problems_section(const PageOutcomes& outcomes, std::span<const Cause> causes) {
    if (outcomes.pairings.empty() && causes.empty()) {
        return "";
    }
    std::string list;
    for (const Cause& cause : causes) {
        list += cause_html(cause, outcomes.pairing_of(cause));
    }
    return fmt::format(
        R"(<section id="problems" class="card"><h2>{}<span id="shown" class="soft"></span></h2>)"
        "{}<p id=\"no-viewer\" class=\"soft\" hidden></p><ol>{}</ol></section>\n",
        causes.empty() ? "No problems were found" : "What to fix first", filters_html(outcomes),
        list);
}

std::string stills_section(const PageOutcomes& outcomes, std::span<const Cause> causes) {
    std::vector<const Picture*> worst;
    const auto add = [&](const Picture* picture) {
        if (picture != nullptr && worst.size() < kEmbeddedStills &&
            std::ranges::count(worst, picture) == 0) {
            worst.push_back(picture);
        }
    };
    for (const Cause& cause : causes) {
        if (const Finding* finding = cause.problems.front()->finding) {
            add(outcomes.pairing_of(cause)->picture_of(*finding));
        }
    }
    for (const PairingOutcome& pairing : outcomes.pairings) {
        for (const Picture* picture : pairing.pictures) {
            add(picture->finding ? nullptr : picture);
        }
    }
    std::string figures;
    for (const Picture* picture : worst) {
        figures += figure_html(*picture);
    }
    return figures.empty() ? "" : R"(<div class="gallery">)" + figures + "</div>";
}

}  // namespace haft::formats::page
