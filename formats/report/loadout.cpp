#include "formats/report/loadout.h"

#include <fmt/core.h>

#include "formats/json/edit.h"

namespace haft::formats {

std::vector<std::string> loadout_notes(const PairingResult& result) {
    std::vector<std::string> notes;
    for (std::size_t at = 0; at < result.ranges.size(); ++at) {
        std::string times;
        for (const TimeRange& range : result.ranges[at]) {
            times += fmt::format("{}from {:.4g} to {:.4g} s", times.empty() ? "" : " and ",
                                 range.from, range.to);
        }
        if (!times.empty()) {
            notes.push_back(fmt::format("\"{}\" is checked only {}", result.clips[at], times));
        }
    }
    for (const Move& move : result.moves) {
        notes.push_back(fmt::format(
            "{} moves from {} to {} in \"{}\" at {:.4g} s{}; it jumps {:.0f} mm and turns {:.0f} "
            "degrees",
            move.item, move.from, move.to, move.clip, move.time,
            move.time_given ? "" : ", when the two are nearest", move.jump_mm, move.turn_degrees));
    }
    return notes;
}

std::string touch_line(const TouchOffer& offer) {
    const bool on_body = offer.other.empty();
    return fmt::format(R"({{"{}": {}, "part": {}, "max_mm": {:g}}})", on_body ? "bone" : "item",
                       json_quoted(on_body ? offer.bone : offer.other), json_quoted(offer.part),
                       offer.max_mm);
}

std::string describe_offer(const TouchOffer& offer) {
    return fmt::format(
        R"({}'s {} is in {} in nearly every pose; if that is meant, add to the "touches" of {}: {})",
        offer.item, offer.part, offer.other.empty() ? offer.bone : offer.other,
        offer.part_is_shared ? "the item " + offer.item : R"(its "used" entry)", touch_line(offer));
}

}  // namespace haft::formats
