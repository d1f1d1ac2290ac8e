#include "cli/terminal/mend_summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "core/figure_text.h"
#include "formats/json/edit.h"
#include "formats/report/mend_report_file.h"

namespace haft::cli {
namespace {

using formats::json_quoted;

struct CauseWords {
    const char* name;
    const char* hint;
};

// By MendCause.
constexpr std::array<CauseWords, 7> kCauseWords{
    {{"meant contact?",
      R"(meant contact: "touches" allows it no deeper than it is now; where it is not meant, try haft fit --write)"},
     {"badly seated",
      R"(a bad seat: try haft fit --write first; "touches" is for contact that you mean)"},
     {"a helmet is in the way",
      R"(a helmet: make it or the item smaller, raise "max_turn" under "mend", or "ignore" it )"
      "on the body if the game hides it"},
     {"stow it", "a roll or a fall: have the game stow or drop the item in what is left out"},
     {"beyond the limits",
      R"(beyond the limits: raise any that is named, under "mend", or animate that stretch anew)"},
     {"a swing", "a swing: change the bag or its swing; haft check says where it goes in"},
     {"skin shows",
      "skin shows: no arm can cover it; haft check says what to change, and then mend again"}}};

// Whether its advice has a range or a "skip" to paste.
bool may_cut_clip(MendCause cause) {
    return cause != MendCause::kSwing && cause != MendCause::kShows;
}

void add_pairing_lines(const PairingMends& pairing, bool full, std::vector<Line>& lines) {
    std::vector<double> peaks;
    std::map<FingerChange, std::size_t> fingers;
    for (const ClipMend& clip : pairing.clips) {
        ++fingers[clip.fingers];
        if (!clip.turns.empty()) {
            peaks.push_back(formats::greatest_turn(clip).second);
        }
    }
    const std::size_t left = pairing.count(MendResult::kUnmended);
    const auto only_fingers = static_cast<std::size_t>(
        std::ranges::count_if(pairing.clips, &ClipMend::has_only_new_fingers));
    std::string text = fmt::format("{} mended, {} clear, {} unmended",
                                   pairing.count(MendResult::kMended) - only_fingers,
                                   pairing.count(MendResult::kClear), left);
    if (only_fingers > 0) {
        text += fmt::format(", and new fingers in {} that passed", only_fingers);
    }
    if (!peaks.empty()) {
        text += fmt::format("; arms turn by up to {} in {}",
                            counted(std::lround(std::ranges::max(peaks)), "degree"),
                            counted(peaks.size(), "clip"));
    }
    for (const auto& [change, word] :
         {std::pair(FingerChange::kClosed, "closed"), {FingerChange::kOpened, "opened"}}) {
        if (fingers[change] > 0) {
            text += fmt::format("; fingers {} in {}", word, counted(fingers[change], "clip"));
        }
    }
    const bool passes = left == 0 && pairing.faults.empty();
    lines.emplace_back("", passes ? Color::kGreen : Color::kRed, pairing.name, ": " + text);
    for (const std::string& fault : pairing.faults) {
        lines.emplace_back("  " + fault);
    }
    std::map<MendCause, std::vector<const ClipMend*>> causes;
    for (const ClipMend& clip : pairing.clips) {
        if (clip.result == MendResult::kUnmended) {
            causes[clip.advice.cause].push_back(&clip);
        }
        if (full && clip.result != MendResult::kClear) {
            lines.emplace_back("  " + json_quoted(clip.name) + ": " +
                               formats::describe_repair(clip));
        }
    }
    for (const auto& [cause, clips] : causes) {
        const ClipMend& worst = **std::ranges::max_element(clips, {}, &ClipMend::before_mm);
        lines.emplace_back(
            fmt::format("  {} {} in {}{}{}",
                        kCauseWords[static_cast<int>(cause)].name +
                            std::string(cause == MendCause::kMeantContact ? "" : ":"),
                        worst.advice.contact, json_quoted(worst.advice.glob),
                        cause == MendCause::kLimits ? ", and " + worst.advice.obstacle : "",
                        clips.size() > 1 ? fmt::format("; and {} more", clips.size() - 1) : ""));
    }
}

void add_given_way_lines(const pipeline::HandGivenWay& hand, const Recipe& recipe,
                         std::vector<Line>& lines) {
    lines.emplace_back(fmt::format(
        "  {} gives way: it leaves {} by up to {:.0f} mm in {}{}", hand.hand, hand.item,
        hand.most_mm, json_quoted(hand.clips.front()),
        hand.clips.size() > 1 ? fmt::format(" and {} more", hand.clips.size() - 1) : ""));
    const auto item = std::ranges::find(recipe.items, hand.item, &ItemRecipe::name);
    if (!hand.grip || item == recipe.items.end()) {
        return;
    }
    // A recipe gives a grip before the item's "size".
    const Vec3 from = hand.grip->from / item->size;
    const Vec3 to = hand.grip->to / item->size;
    const double radius = hand.grip->radius / item->size;
    const std::string cylinder =
        fmt::format(R"("from": [{:g}, {:g}, {:g}], "to": [{:g}, {:g}, {:g}], "radius": {:g})",
                    from.x, from.y, from.z, to.x, to.y, to.z, radius);
    lines.emplace_back(fmt::format(
        R"(    if it should hold on, make the "grip" of {} a list, add this, and mend again:)",
        hand.item));
    if (hand.grip_assumed) {
        lines.emplace_back(fmt::format("      {{ {} }},", cylinder));
    }
    lines.emplace_back(
        fmt::format(R"(      {{ {}, "hand": {} }})", cylinder, json_quoted(hand.hand)));
}

/// What to paste into one entry of `used`, for all of its pairings.
class EntryAdvice {
public:
    void add(const PairingMends& pairing) {
        pairings_.push_back(pairing.name);
        clips_ = std::max(clips_, pairing.clips.size());
        for (const ClipMend& clip : pairing.clips) {
            if (clip.result == MendResult::kUnmended) {
                add(clip.advice);
            }
        }
    }

    void add(const MendAdvice& advice) {
        for (const TouchAdvice& touch : advice.touches) {
            auto& [max_mm, parts, clips] =
                touches_[touch.bone.empty() ? R"("item": )" + json_quoted(touch.item)
                                            : R"("bone": )" + json_quoted(touch.bone)];
            max_mm = std::max(max_mm, touch.max_mm);
            parts.insert(json_quoted(touch.part));
            clips.insert(json_quoted(advice.glob));
        }
        if (!advice.touches.empty() || !may_cut_clip(advice.cause)) {
            return;
        }
        // Pairings that share the entry can keep only what is clear for each of them.
        const auto [kept, is_first] = kept_.emplace(json_quoted(advice.glob), advice.keep);
        std::vector<TimeRange> shared;
        for (const TimeRange& one : kept->second) {
            for (const TimeRange& other : advice.keep) {
                if (const TimeRange both{std::max(one.from, other.from),
                                         std::min(one.to, other.to)};
                    both.from < both.to && (std::isinf(both.from) || std::isinf(both.to))) {
                    shared.push_back(both);
                }
            }
        }
        kept->second = std::move(shared);
    }

    void print(const UsedRecipe& used, std::vector<Line>& lines) const {
        // A part that some of the entry's pairings lack would be a warning in each of those.
        const bool has_choices =
            used.wear.size() > 1 ||
            std::ranges::any_of(used.hold, [](const auto& hold) { return hold.second.size() > 1; });
        std::vector<std::string> touches;
        for (const auto& [target, line] : touches_) {
            const auto& [max_mm, parts, clips] = line;
            // Contact in most clips is part of the hold.
            const bool is_usual = 3 * clips.size() > 2 * clips_;
            touches.push_back(fmt::format(
                R"({{ {}, {}"max_mm": {:g}{} }})", target,
                has_choices ? "" : fmt::format(R"("part": [{}], )", fmt::join(parts, ", ")), max_mm,
                is_usual ? "" : fmt::format(R"(, "clips": [{}])", fmt::join(clips, ", "))));
        }
        std::vector<std::string> ranges;
        std::vector<std::string> skipped;
        for (const auto& [clip, keep] : kept_) {
            if (keep.empty()) {
                skipped.push_back(clip);
            }
            for (const auto& [from, to] : keep) {
                ranges.push_back(fmt::format(R"({{ "name": {}, "{}": {:g} }})", clip,
                                             std::isinf(from) ? "to" : "from",
                                             std::isinf(from) ? to : from));
            }
        }
        if (touches.empty() && kept_.empty()) {
            return;
        }
        if (!ranges.empty() && !used.clips) {
            ranges.insert(ranges.begin(), R"("*")");
        }
        lines.emplace_back(fmt::format("\n{}:{}: in {}, for {}", used.where.file, used.where.line,
                                       used.where.key, fmt::join(pairings_, ", ")));
        const auto add_key = [&](const char* key, bool exists,
                                 const std::vector<std::string>& values, const char* remark = "") {
            if (values.empty()) {
                return;
            }
            lines.emplace_back(exists ? "  add to its " + json_quoted(key) + remark + ":"
                                      : "  " + json_quoted(key) + ": [");
            std::string row;
            for (const std::string& value : values) {
                constexpr std::size_t kWidth = 96;
                if (!row.empty() && row.size() + value.size() > kWidth) {
                    lines.emplace_back("   " + std::exchange(row, ""));
                }
                row += " " + value + ",";
            }
            lines.emplace_back("   " + row);
            if (!exists) {
                lines.emplace_back("  ],");
            }
        };
        add_key("touches", !used.touches.empty(), touches);
        add_key("clips", used.clips.has_value(), ranges, ", in place of any of these names");
        if (skipped.size() < clips_) {
            add_key("skip", !used.skip.empty(), skipped);
        } else {
            lines.emplace_back("  no clip would be left; change the item, or take this entry out");
        }
    }

private:
    std::vector<std::string> pairings_;
    std::size_t clips_ = 0;
    std::map<std::string, std::tuple<double, std::set<std::string>, std::set<std::string>>>
        touches_;
    std::map<std::string, std::vector<TimeRange>> kept_;
};

}  // namespace

std::vector<Line> mend_summary(const pipeline::MendRun& run, const Recipe& recipe, bool full) {
    std::vector<Line> lines;
    std::map<int, EntryAdvice> entries;
    std::set<MendCause> causes;
    for (std::size_t at = 0; at < run.selected.size(); ++at) {
        const PairingMends& pairing = run.selected[at];
        add_pairing_lines(pairing, full, lines);
        for (const pipeline::HandGivenWay& hand : run.given_way[at]) {
            add_given_way_lines(hand, recipe, lines);
        }
        for (const ClipMend& clip : pairing.clips) {
            if (clip.result == MendResult::kUnmended) {
                causes.insert(clip.advice.cause);
            }
        }
        if (pairing.count(MendResult::kUnmended) > 0) {
            entries[run.used[at]].add(pairing);
        }
    }
    for (const auto& [used, advice] : entries) {
        advice.print(recipe.used[used], lines);
    }
    if (!causes.empty()) {
        lines.emplace_back("");
    }
    for (const MendCause cause : causes) {
        lines.push_back(hint_line(kCauseWords[static_cast<int>(cause)].hint));
    }
    if (std::ranges::any_of(causes, may_cut_clip)) {
        lines.push_back(hint_line(
            "what a range or \"skip\" leaves out is no longer checked; paste what is true of your "
            "game, and run haft mend again"));
    }
    return lines;
}

}  // namespace haft::cli
