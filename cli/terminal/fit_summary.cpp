#include "cli/terminal/fit_summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "asset/pairing/shapes.h"
#include "core/figure_text.h"
#include "formats/json/edit.h"
#include "formats/report/loadout.h"
#include "formats/report/problems.h"

namespace haft::cli {
namespace {

constexpr std::size_t kFaultsShown = 3;

std::string describe_change(const Recipe& recipe, const validate::FitChange& change) {
    return describe_edit(recipe, pipeline::edit_for(recipe, change),
                         fmt::format("moves it by at most {:.1f} mm", change.movement_mm));
}

// Only a piece of gear has a slash in its name.
bool is_only_of_gear(const PairingResult& result) {
    return std::ranges::all_of(
               result.findings,
               [](const Finding& one) { return one.accepted || one.subject.worn; }) &&
           std::ranges::all_of(
               result.slips,
               [](const Slip& one) { return one.item.find('/') != std::string::npos; }) &&
           result.undecided.empty();
}

void add_clips_left(const PairingResult& result, std::vector<Line>& lines) {
    std::string names;
    const auto clips = validate::clips_left(result);
    for (const std::optional<std::string>& clip : clips) {
        names +=
            (names.empty() ? "" : ", ") + (clip ? formats::json_quoted(*clip) : "the rest pose");
    }
    lines.emplace_back(
        fmt::format("{}: {} of {} left, the worst first: {}", result.name, clips.size(),
                    counted(result.clips.size() + (result.rest ? 1 : 0), "clip"), names));
    std::set<std::string> contacts;
    for (const Finding& finding : result.findings) {
        if (!finding.accepted && contacts.size() < kFaultsShown &&
            contacts.insert(finding.part + "/" + finding.piece).second) {
            lines.emplace_back(result.name + ": " + formats::describe_contact(result, finding));
        }
    }
}

void add_fit_advice(const validate::PairingFit& pairing, std::vector<Line>& lines) {
    const PairingResult& result = pairing.left;
    for (const TouchOffer& offer : pairing.touches) {
        lines.push_back(hint_line(formats::describe_offer(offer)));
    }
    if (std::ranges::any_of(result.findings, [](const Finding& finding) {
            return !finding.accepted && finding.subject.shape.is_swing();
        })) {
        lines.push_back(hint_line(formats::hint_text(formats::Hint::kSwing)));
        return;
    }
    const Finding& worst = *std::ranges::find(result.findings, false, &Finding::accepted);
    if (worst.kind == ContactKind::kAdrift || worst.subject.worn) {
        const formats::Outcome outcome = formats::outcome_of(result);
        for (const formats::Hint hint :
             std::ranges::find(outcome.problems, &worst, &formats::Problem::finding)->hints) {
            lines.push_back(hint_line(formats::hint_text(hint)));
        }
    } else if (is_of_drawn_bow(worst)) {
        lines.push_back(hint_line(formats::hint_text(formats::Hint::kDrawnBow)));
    } else if (worst.kind == ContactKind::kHand) {
        lines.push_back(hint_line(fmt::format(
            R"(change the shape of {}'s {}: "make_room" opens out a hilt, and the "grip" must cover the haft)",
            worst.item, worst.part)));
    } else if (worst.subject.on_mount) {
        lines.push_back(hint_line(fmt::format(
            R"(a fit stays near its mount, so move the "frame" of socket {}: haft check --pictures writes a page whose Adjust sliders give that line)",
            worst.socket)));
    } else if (pairing.touches.empty()) {
        lines.push_back(hint_line(
            R"(run haft mend on the clips that are left, "skip" those that it is never held in, or let a fit go further with "max_shift", "max_turn" or "max_resize")"));
    }
}

}  // namespace

std::string describe_edit(const Recipe& recipe, const pipeline::FitEdit& edit,
                          const std::string& remark) {
    std::string values;
    for (const auto& [key, value] : edit.values) {
        values += (values.empty() ? "" : ", ") + formats::json_quoted(key) + ": " + value;
    }
    const std::string place = edit.entry == kNone
                                  ? ""
                                  : fmt::format(R"(in {}the "used" entry on line {}; )",
                                                edit.key.empty() ? "" : R"(the "fit" of )",
                                                recipe.used[edit.entry].where.line);
    return fmt::format("  {}: {{ {} }}  // {}{}",
                       formats::json_quoted(edit.key.empty() ? "fit" : edit.key), values, place,
                       remark);
}

std::vector<Line> seat_summary(const Recipe& recipe, std::span<const bake::PieceSeat> seats,
                               bool all) {
    std::vector<Line> lines;
    std::map<int, std::vector<std::string>> left_alone;
    for (const bake::PieceSeat& seat : seats) {
        const std::string& body = recipe.bodies[seat.body].name;
        const std::string& piece = recipe.items[seat.item].name;
        if (seat.seating == bake::Seating::kMoves) {
            lines.emplace_back(fmt::format("{}/{}: seated by", body, piece));
            lines.emplace_back(describe_edit(recipe, pipeline::edit_for(recipe, seat),
                                             seat.is_helmet ? "as a helmet" : "as a pauldron"));
        } else if (seat.seating == bake::Seating::kLeftAlone) {
            left_alone[seat.body].push_back(piece);
        } else if (all) {
            lines.emplace_back(fmt::format("{}/{}: {}", body, piece,
                                           seat.seating == bake::Seating::kKept
                                               ? R"(its fit says "keep")"
                                               : "sits right as it is"));
        }
        if (!seat.hats.empty()) {
            lines.push_back(hint_line(
                fmt::format(R"({} is seated on the bare head, so add "{}" to the "ignore" of {})",
                            piece, fmt::join(seat.hats, R"(" and ")"), body)));
        }
    }
    for (const auto& [body, pieces] : left_alone) {
        lines.emplace_back(fmt::format(
            "{}: left {} alone; haft seats only a helmet on a head and a pauldron on a shoulder",
            recipe.bodies[body].name, fmt::join(pieces, ", ")));
    }
    return lines;
}

std::vector<Line> fit_summary(const Recipe& recipe, const validate::PairingFit& pairing,
                              const validate::FitReport& report) {
    std::vector<Line> lines;
    switch (pairing.verdict) {
        case validate::FitVerdict::kPassing:
            return {pairing.name + ": passes as it is"};
        case validate::FitVerdict::kClearedByAnother:
            return {pairing.name + ": cleared by the fit of an item that it shares"};
        case validate::FitVerdict::kCleared:
            lines.emplace_back(pairing.name + ": cleared (continuous) by");
            break;
        case validate::FitVerdict::kStuck:
            if (pairing.moved.empty() && is_only_of_gear(pairing.left)) {
                lines.emplace_back(pairing.name +
                                   ": what is left is in its gear, and no fit clears it");
                break;
            }
            lines.emplace_back(pairing.name + ": found no fit that keeps the hold and clears it" +
                               (pairing.moved.empty()
                                    ? ""
                                    : fmt::format("; it failed in {}, and the best fit is",
                                                  counted(pairing.clips_failed_before, "clip"))));
    }
    for (const validate::FitChange& change : report.changes) {
        if (std::ranges::count(pairing.moved, change.seat) != 0) {
            lines.emplace_back(describe_change(recipe, change));
        }
    }
    if (pairing.verdict == validate::FitVerdict::kCleared) {
        return lines;
    }
    if (validate::clips_left(pairing.left).empty() || !pairing.left.slips.empty()) {
        lines.emplace_back(pairing.name + ": " +
                           formats::outcome_of(pairing.left).failures().front());
        return lines;
    }
    add_clips_left(pairing.left, lines);
    for (const validate::FitChange& change : pairing.shallower) {
        lines.emplace_back(
            fmt::format("{}: the best fit of {} goes less deep but clears no more clips, so "
                        "--write leaves it out:",
                        pairing.name, change.seat.item));
        lines.emplace_back(describe_change(recipe, change));
    }
    add_fit_advice(pairing, lines);
    return lines;
}

}  // namespace haft::cli
