#include "formats/report/page/page.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/base64.h"
#include "formats/report/loadout.h"
#include "formats/report/markup.h"
#include "formats/report/page/sections.h"
#include "formats/report/plots/plot_files.h"
#include "formats/report/problems.h"
#include "formats/tables/credits.h"

// Files that formats/CMakeLists.txt builds in.
extern "C" const char haft_page_style[];
extern "C" const char haft_viewer_style[];
extern "C" const char haft_viewer_markup[];
extern "C" const char haft_viewer_script[];
extern "C" const char haft_viewer_script_hash[];

namespace haft::formats {
namespace page {
namespace {

// The policy makes the browser itself refuse any request, and any script but the page's own.
constexpr const char* kPageHead = R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src {}; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
)";

// CMake gives the script's SHA-256 in hex, and a policy wants it in base64.
std::string script_source() {
    const std::string hex = haft_viewer_script_hash;
    std::string digest;
    for (std::size_t at = 0; at < hex.size(); at += 2) {
        digest += static_cast<char>(std::stoi(hex.substr(at, 2), nullptr, 16));
    }
    return "'sha256-" + base64_encoded(digest) + "'";
}

struct PageSection {
    const char* anchor;
    const char* heading;
    std::string content;
};

std::string page_headline(const RunVerdict& verdict) {
    if (verdict.status == Status::kUnchecked) {
        return "Nothing was checked";
    }
    return verdict.headline() +
           (verdict.status == Status::kAccepted ? ", with accepted findings" : "");
}

std::string page_method(const Page& page) {
    std::string text;
    if (!page.report.pairings.empty()) {
        text = page.report.fps ? fmt::format(
                                     "Tested at {:g} poses a second, so a brief contact may "
                                     "have been missed.",
                                     *page.report.fps)
                               : "Tested at every instant.";
    }
    if (!page.unchecked.empty() || page.unchecked_holds > 0) {
        text += fmt::format(" This run left out {}.",
                            pairings_and_holds(page.unchecked.size(), page.unchecked_holds));
    }
    return text;
}

std::string failure_section(const std::optional<RunFailure>& failure) {
    return failure ? fmt::format(R"(<div class="card"><p>{} {}</p></div>)",
                                 sign_html(Status::kFailed), escaped(failure->text()))
                   : "";
}

std::string grips_section(std::span<const PairingOutcome> pairings) {
    std::string rows;
    for (const PairingOutcome& pairing : pairings) {
        for (const Picture* picture : pairing.pictures) {
            if (!picture->finding) {
                rows +=
                    fmt::format("<p>{}</p>\n", picture_link(*picture, escaped(picture->caption)));
            }
        }
    }
    return rows.empty() ? "" : fmt::format(R"(<div class="card">{}</div>)", rows);
}

std::string motion_section(std::span<const Plot> plots) {
    std::string figures;
    for (const Plot& plot : plots) {
        figures += fmt::format(
            "<figure class=\"card\"><h3>{}</h3>{}<figcaption>{}</figcaption></figure>\n",
            escaped(plot.title), plot_svg_element(plot), escaped(plot.caption));
    }
    return figures.empty() ? "" : fmt::format(R"(<div class="plots">{}</div>)", figures);
}

std::string notes_section(std::span<const PairingOutcome> pairings) {
    std::string rows;
    for (const PairingOutcome& pairing : pairings) {
        const PairingResult& result = *pairing.result;
        const auto add = [&](const char* kind, const std::string& html) {
            rows += fmt::format("<tr><th scope=\"row\">{}<th class=\"soft\">{}<td>{}</tr>\n",
                                escaped(result.name), kind, html);
        };
        for (const std::string& warning : result.warnings) {
            add("warning", escaped(warning));
        }
        for (const std::string& note : loadout_notes(result)) {
            add("used", escaped(note));
        }
        for (const FindingKey& key : result.mended) {
            add("baseline", escaped(describe_mended(key)));
        }
        for (const std::string& assumption : result.assumptions) {
            add("assumed", escaped(assumption));
        }
        if (const std::optional<Finding>& deepest = result.deepest) {
            add("deepest", fmt::format("{} in {}; the limit is {:g} mm", finding_label(*deepest),
                                       clip_label(deepest->clip), deepest->limit_mm));
        }
    }
    return rows.empty()
               ? ""
               : fmt::format(R"(<div class="card scroll"><table class="list">{}</table></div>)",
                             rows);
}

std::string license_cells(std::span<const License> licenses) {
    if (licenses.empty()) {
        return R"(<td colspan="3" class="soft">none given)";
    }
    std::string terms = "<td>";
    std::string authors = "<td>";
    std::string sources = "<td>";
    for (const License& license : licenses) {
        const std::string source = escaped(license.source);
        terms += escaped(license.spdx) + "<br>";
        authors += escaped(license.author) +
                   (license.notice.empty()
                        ? ""
                        : R"( <span class="soft">)" + escaped(license.notice) + "</span>") +
                   "<br>";
        sources += is_web_address(license.source)
                       ? fmt::format(R"(<a href="{0}" rel="noreferrer">{0}</a><br>)", source)
                       : source + "<br>";
    }
    return terms + authors + sources;
}

std::string items_section(std::span<const PageItem> items) {
    if (items.empty()) {
        return "";
    }
    std::string html =
        R"(<div class="card scroll"><table class="list"><thead><tr><th>Item)"
        R"(<th class="number">Triangles<th class="number">In the source<th class="number">Deviation)"
        "<th>Licence<th>Author<th>Source</thead><tbody>\n";
    for (const PageItem& item : items) {
        html += fmt::format(R"(<tr><th scope="row">{}<td class="number">{}<td class="number">{})"
                            "<td class=\"number\">{:.2f} mm{}</tr>\n",
                            escaped(item.name), item.triangles, item.source_triangles,
                            item.deviation_mm, license_cells(item.licenses));
    }
    return html + "</tbody></table></div>\n";
}

std::string section_link(const PageSection& section) {
    return section.content.empty()
               ? ""
               : fmt::format(R"(<a href="#{}">{}</a>)", section.anchor, section.heading);
}

std::string section_html(const PageSection& section) {
    return section.content.empty() ? ""
                                   : fmt::format("<section id=\"{}\"><h2>{}</h2>\n{}</section>\n",
                                                 section.anchor, section.heading, section.content);
}

std::string whole_page(const Page& page) {
    const RunVerdict verdict = run_verdict(page.report, page.failure);
    const std::vector<Cause> causes = causes_of(verdict, page.recipe);
    const PageOutcomes outcomes = outcomes_of(page, verdict);
    const std::vector<PageSection> sections = {
        {"findings", "All findings", findings_section(outcomes.pairings)},
        {"sprites", "Sprites", sprites_section(page, verdict)},
        {"grips", "Grips", grips_section(outcomes.pairings)},
        {"motion", "Bows, bags and flights", motion_section(page.plots)},
        {"notes", "Notes", notes_section(outcomes.pairings)},
        {"items", "Items", items_section(page.items)}};
    const bool plays = !page.viewer.empty();
    const PageSection grid{"grid", "Pairings and clips", grid_section(outcomes, page.unchecked)};
    std::string links = section_link(grid);
    std::string body =
        section_html({"failure", "Why the run failed", failure_section(page.failure)}) +
        fmt::format("<div class=\"desk\">{}{}{}{}</div>\n", problems_section(outcomes, causes),
                    plays ? haft_viewer_markup : "",
                    section_html({"stills", "Pictures", stills_section(outcomes, causes)}),
                    section_html(grid));
    for (const PageSection& section : sections) {
        links += section_link(section);
        body += section_html(section);
    }
    return fmt::format(kPageHead, plays ? script_source() : "'none'") +
           fmt::format(
               "<title>haft: {0}</title><style>{1}{2}{3}</style></head>\n<body><header>"
               "<h1>{4} {0}</h1>{5}<p class=\"soft\">{6}</p><nav>{7}</nav></header>\n"
               "<main>{8}</main>\n{9}{10}</body></html>\n",
               page_headline(verdict), haft_page_style, plays ? haft_viewer_style : "",
               page.plots.empty() ? "" : plot_style_sheet(), sign_html(verdict.status),
               tally_html(causes), page_method(page), links, body, page.viewer,
               plays ? fmt::format("<script>{}</script>", haft_viewer_script) : "");
}

}  // namespace
}  // namespace page

PageItem page_item(const BakedItem& item) {
    return {item.name, item.mesh.triangles.size(), item.source_triangles, item.deviation_mm,
            item.licenses};
}

std::string report_html(const Page& page) {
    return page::whole_page(page);
}

}  // namespace haft::formats
