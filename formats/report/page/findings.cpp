#include <algorithm>

#include <fmt/core.h>

#include "core/figure_text.h"
#include "formats/report/markup.h"
#include "formats/report/page/sections.h"
#include "formats/report/viewer/viewer.h"

namespace haft::formats::page {
namespace {

constexpr std::size_t kFindingsUnfolded = 8;

double percent_of_clip(double time, const ClipOutcome& clip) {
    return clip.duration() > 0
               ? 100 * std::clamp((time - clip.span.from) / clip.duration(), 0.0, 1.0)
               : 0;
}

std::string timeline_bar(const TimeRange& range, const char* style, const ClipOutcome& clip) {
    const double left = percent_of_clip(range.from, clip);
    const double right = clip.duration() > 0 ? percent_of_clip(range.to, clip) : 100;
    return fmt::format(
        R"(<i class="{}" style="left:{:.2f}%;width:{:.2f}%" title="{:.3f} to {:.3f} s"></i>)",
        style, left, right - left, range.from, range.to);
}

/// A bar for each range, and a tick at the first finding's worst moment.
std::string timeline_html(const ClipOutcome& clip, std::span<const Finding* const> findings,
                          std::span<const Undecided* const> undecided) {
    std::string html = R"(<span class="timeline">)";
    for (const Undecided* interval : undecided) {
        html += timeline_bar(interval->range, look_of(Status::kUndecided).style, clip);
    }
    // Backwards, so that failures lie on top.
    for (std::size_t at = findings.size(); at-- > 0;) {
        for (const TimeRange& range : findings[at]->ranges) {
            html += timeline_bar(range, rank_word(*findings[at]), clip);
        }
    }
    if (!findings.empty() && clip.duration() > 0) {
        html += fmt::format(R"(<b style="left:{:.2f}%"></b>)",
                            percent_of_clip(findings.front()->time, clip));
    }
    return html + "</span>";
}

const char* objection_note(Objection objection) {
    switch (objection) {
        case Objection::kNew:
            return " <em>(not in the baseline)</em>";
        case Objection::kDeeper:
            return " <em>(deeper than the baseline)</em>";
        case Objection::kOtherTimes:
            return " <em>(outside the baseline's times)</em>";
        case Objection::kAbsent:
            break;
    }
    return "";
}

std::string findings_table(const PairingOutcome& pairing, const ClipOutcome& clip) {
    std::string html =
        R"(<div class="scroll"><table class="list"><thead><tr><th>Finding<th>Item (socket)<th>Bone)"
        R"(<th class="number">Limit<th class="number">Worst at<th>Over the limit<th>Picture)"
        "</thead><tbody>";
    for (const Finding* finding : clip.findings) {
        const Picture* picture = pairing.picture_of(*finding);
        html += fmt::format(
            R"(<tr class="finding case" {0}><td><span class="tag {1}">{1}</span> {2}{3})"
            R"(<td>{4} ({5})<td>{6}<td class="number">{7:g} mm)"
            R"(<td class="number">frame {8}, {9:.3f} s<td>{10}<td>{11}</tr>)"
            "\n",
            case_attributes(pairing, clip, finding), rank_word(*finding), finding_label(*finding),
            objection_note(finding->objection), escaped(finding->item), escaped(finding->socket),
            escaped(finding->bone), finding->limit_mm, finding->frame, finding->time,
            timeline_html(clip, {&finding, 1}, {}),
            picture == nullptr ? "" : picture_link(*picture, "worst like it"));
    }
    for (const Undecided* interval : clip.undecided) {
        html +=
            fmt::format(R"(<tr class="case" {}><td>{} could not be proved clear<td>{} ({})<td><td>)"
                        "<td class=\"number\">{:.3f} to {:.3f} s<td>{}<td></tr>\n",
                        case_attributes(pairing, clip, nullptr), sign_html(Status::kUndecided),
                        escaped(interval->item), escaped(interval->socket), interval->range.from,
                        interval->range.to, timeline_html(clip, {}, {&interval, 1}));
    }
    return html + "</tbody></table></div>";
}

std::string clip_details(const PairingOutcome& pairing, const ClipOutcome& clip) {
    std::string gist =
        clip.findings.empty() ? "could not be proved clear" : finding_label(*clip.findings.front());
    if (clip.findings.size() > 1) {
        gist += fmt::format(R"( <span class="soft">and {} more</span>)", clip.findings.size() - 1);
    }
    return fmt::format(R"(<details class="clip" id="{}"><summary><span>{} <bdi>{}</bdi></span>{})"
                       R"(<span class="soft">{:.2f} s</span><span>{}</span></summary>{}</details>)"
                       "\n",
                       clip.anchor, sign_html(clip.status), clip_label(clip.clip),
                       timeline_html(clip, clip.findings, clip.undecided), clip.duration(), gist,
                       findings_table(pairing, clip));
}

std::string pairing_findings(const PairingOutcome& pairing) {
    std::vector<const ClipOutcome*> clips;
    for (const ClipOutcome& clip : pairing.clips) {
        if (clip.status != Status::kPassed) {
            clips.push_back(&clip);
        }
    }
    std::ranges::stable_sort(clips, [](const ClipOutcome* one, const ClipOutcome* other) {
        return one->status != other->status || one->findings.empty() || other->findings.empty()
                   ? std::pair(one->status, !one->findings.empty()) >
                         std::pair(other->status, !other->findings.empty())
                   : is_listed_before(one->findings.front(), other->findings.front());
    });
    const std::size_t count = pairing.result->findings.size();
    std::string html = fmt::format(
        R"(<details class="card"{}><summary>{} <b>{}</b> <span class="soft">{} in {} of {}</span>)"
        "</summary>",
        count <= kFindingsUnfolded ? " open" : "", sign_html(pairing.status),
        escaped(pairing.result->name), counted(count, "finding"), clips.size(),
        counted(pairing.clips.size(), "clip"));
    for (const std::string& text : pairing.poseless) {
        html += fmt::format(R"(<p class="case" {}>{} {}</p>)",
                            case_attributes(pairing, pairing.clips.front(), nullptr),
                            sign_html(Status::kFailed), escaped(text));
    }
    for (const ClipOutcome* clip : clips) {
        html += clip_details(pairing, *clip);
    }
    return html + "</details>\n";
}

}  // namespace

std::string findings_section(std::span<const PairingOutcome> pairings) {
    std::string html;
    for (const Status status : {Status::kFailed, Status::kUndecided, Status::kAccepted}) {
        for (const PairingOutcome& pairing : pairings) {
            if (pairing.status == status) {
                html += pairing_findings(pairing);
            }
        }
    }
    return html;
}

}  // namespace haft::formats::page
