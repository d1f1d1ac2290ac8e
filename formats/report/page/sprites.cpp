#include <algorithm>

#include <fmt/core.h>

#include "formats/report/markup.h"
#include "formats/report/page/sections.h"
#include "formats/report/problems.h"

namespace haft::formats::page {
namespace {

// Beyond this a browser labours, so further sheets are links to their files.
constexpr std::size_t kSpritePictureBytes = std::size_t{48} << 20U;

std::string broken_rules_table(const HoldResult& hold) {
    if (hold.passed()) {
        return "";
    }
    std::string html =
        R"(<div class="scroll"><table class="list"><thead><tr><th class="number">Frame<th>Tile)"
        "<th>What is wrong</thead><tbody>\n";
    for (const SpriteFinding& finding : hold.findings) {
        html += fmt::format("<tr><td class=\"number\">{}<td>{}<td>{}</tr>\n", finding.frame,
                            escaped(finding.tile), escaped(finding.message));
    }
    return html + "</tbody></table></div>";
}

}  // namespace

std::string sprites_section(const Page& page, const RunVerdict& verdict) {
    std::size_t spent = 0;
    const auto figure = [&](const Picture& picture) {
        spent += picture.png.size();
        return spent <= kSpritePictureBytes
                   ? figure_html(picture)
                   : "<p>" + picture_link(picture, escaped(picture.path)) + "</p>";
    };
    std::string html;
    for (const Status status : {Status::kFailed, Status::kPassed}) {
        for (const Outcome& outcome : verdict.outcomes) {
            if (outcome.hold == nullptr || outcome.status != status) {
                continue;
            }
            const std::string& name = outcome.name;
            const auto sheet = std::ranges::find(page.sprite_pictures, name, &Picture::pairing);
            html += fmt::format("<article class=\"card\"><h3>{} {}</h3>{}{}</article>\n",
                                sign_html(status), escaped(name), broken_rules_table(*outcome.hold),
                                sheet == page.sprite_pictures.end() ? "" : figure(*sheet));
        }
    }
    for (const Picture& picture : page.sprite_pictures) {
        if (std::ranges::count(page.report.holds, picture.pairing, hold_name) == 0) {
            html += fmt::format("<article class=\"card\"><h3>{}</h3>{}</article>\n",
                                escaped(picture.pairing), figure(picture));
        }
    }
    return html;
}

}  // namespace haft::formats::page
