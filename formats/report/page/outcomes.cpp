#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "core/base64.h"
#include "formats/report/markup.h"
#include "formats/report/page/sections.h"
#include "formats/report/viewer/viewer.h"

namespace haft::formats::page {
namespace {

PairingOutcome outcome_by_clip(const Outcome& whole, std::size_t number) {
    const PairingResult& result = *whole.pairing;
    PairingOutcome outcome{&result, number, whole.status};
    for (const std::optional<std::string>& name : clips_on_page(result)) {
        const std::size_t at = outcome.clips.size();
        ClipOutcome clip{name, fmt::format("p{}-c{}", number, at), at};
        const auto listed =
            static_cast<std::size_t>(std::ranges::find(result.clips, name) - result.clips.begin());
        clip.span = listed < result.spans.size() ? result.spans[listed] : TimeRange{};
        for (const Problem& problem : whole.problems) {
            if (!problem.is_in(name)) {
                continue;
            }
            clip.status = std::max(clip.status, problem.status);
            if (problem.finding != nullptr) {
                clip.findings.push_back(problem.finding);
            } else {
                clip.undecided.push_back(problem.undecided);
            }
        }
        std::ranges::stable_sort(clip.findings, is_listed_before);
        outcome.clips.push_back(std::move(clip));
    }
    for (const Problem& problem : whole.problems) {
        if (!problem.has_pose()) {
            outcome.poseless.push_back(problem.text);
        }
    }
    return outcome;
}

}  // namespace

StatusLook look_of(Status status) {
    constexpr std::array<StatusLook, 5> kLooks = {{{"unchecked", "·", "not checked"},
                                                   {"passed", "✓", "passed"},
                                                   {"accepted", "≈", "accepted"},
                                                   {"undecided", "?", "undecided"},
                                                   {"failed", "✕", "failed"}}};
    return kLooks[static_cast<std::size_t>(status)];
}

std::string sign_html(Status status) {
    const auto [style, sign, word] = look_of(status);
    return fmt::format(
        R"(<span class="sign {0}" role="img" aria-label="{1}" title="{1}">{2}</span>)", style, word,
        sign);
}

const Picture* PairingOutcome::picture_of(const Finding& finding) const {
    for (const Picture* picture : pictures) {
        const Finding* shown = picture->finding ? &result->findings.at(*picture->finding) : nullptr;
        if (shown != nullptr && shown->socket == finding.socket && shown->item == finding.item &&
            shown->part == finding.part && shown->piece == finding.piece) {
            return picture;
        }
    }
    return nullptr;
}

const PairingOutcome* PageOutcomes::pairing_of(const Cause& cause) const {
    const auto found = std::ranges::find(pairings, cause.outcome->pairing, &PairingOutcome::result);
    return found == pairings.end() ? nullptr : &*found;
}

PageOutcomes outcomes_of(const Page& page, const RunVerdict& verdict) {
    PageOutcomes outcomes;
    auto& [pairings, columns] = outcomes;
    for (const Outcome& outcome : verdict.outcomes) {
        if (outcome.pairing == nullptr) {
            continue;
        }
        PairingOutcome& pairing = pairings.emplace_back(outcome_by_clip(outcome, pairings.size()));
        for (ClipOutcome& clip : pairing.clips) {
            clip.column = std::ranges::find(columns, clip.clip) - columns.begin();
            if (clip.column == columns.size()) {
                columns.push_back(clip.clip);
            }
        }
        for (const Picture& picture : page.pictures) {
            if (picture.pairing == outcome.name) {
                pairing.pictures.push_back(&picture);
            }
        }
    }
    return outcomes;
}

std::string clip_label(const std::optional<std::string>& clip) {
    return clip ? escaped(*clip) : "(rest pose)";
}

std::string finding_label(const Finding& finding) {
    return escaped(brief_contact(finding));
}

std::string figure_html(const Picture& picture) {
    return fmt::format(R"(<figure tabindex="0"><img alt="{0}" src="data:image/png;base64,{1}">)"
                       "<figcaption>{0}</figcaption></figure>\n",
                       escaped(picture.caption), base64_encoded(picture.png));
}

std::string picture_link(const Picture& picture, const std::string& html) {
    return fmt::format(R"(<a href="./{}">{}</a>)", escaped(picture.path), html);
}

std::string case_attributes(const PairingOutcome& pairing, const ClipOutcome& clip,
                            const Finding* finding) {
    std::string text = fmt::format(
        R"(data-pairing="{}" data-clip="{}" data-at="{}" data-status="{}")", pairing.number,
        clip.column, clip.number, finding != nullptr && finding->accepted ? "accepted" : "new");
    if (finding != nullptr) {
        text += fmt::format(R"( data-finding="{}" data-severity="{}")",
                            finding - pairing.result->findings.data(),
                            severity_name(finding->severity));
    }
    return text;
}

const char* rank_word(const Finding& finding) {
    return finding.accepted ? "accepted" : severity_name(finding.severity);
}

}  // namespace haft::formats::page
