#include "pipeline/check/fit_edits.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/pairing/plan.h"
#include "formats/json/edit.h"

namespace haft::pipeline {
namespace {

using FitValues = std::vector<std::pair<std::string, std::string>>;
using SeatKeys = std::array<std::string, 4>;

// Those of `fit` that differ from `other`.
FitValues values_unlike(const Fit& fit, const Fit& other) {
    const auto list = [](const Vec3& value) {
        return fmt::format("[{}, {}, {}]", value.x, value.y, value.z);
    };
    FitValues values;
    if (fit.nudge != other.nudge) {
        values.emplace_back("nudge", list(fit.nudge));
    }
    if (fit.turn != other.turn) {
        values.emplace_back("turn", list(fit.turn));
    }
    if (fit.multiplier != other.multiplier) {
        values.emplace_back("multiplier", fmt::format("{}", fit.multiplier));
    }
    return values;
}

bool has_fit_value(const FitValues& values, const std::string& key) {
    return std::ranges::count(values, key, &FitValues::value_type::first) > 0;
}

// "was" names each value that differs from `after`, and any other that is not the default.
std::pair<std::string, std::string> was_value(const Fit& origin, const Fit& after) {
    FitValues values = values_unlike(origin, after);
    for (const auto& value : values_unlike(origin, Fit{})) {
        if (!has_fit_value(values, value.first)) {
            values.push_back(value);
        }
    }
    std::string text;
    for (const auto& [key, value] : values) {
        text += fmt::format(R"({} "{}": {})", text.empty() ? "" : ",", key, value);
    }
    return {"was", "{" + text + " }"};
}

std::string seat_name(const validate::SeatKey& seat) {
    return seat.body + "/" + seat.socket + "/" + seat.item;
}

// The shortest key that picks this seat alone, and that no key of the entry's fit outranks.
std::string own_key_of(const Recipe& recipe, int entry, const std::string& seat) {
    std::vector<SeatKeys> all;
    for (const bake::PlannedPairing& plan : bake::plan_pairings(recipe)) {
        for (const bake::PlannedHold& hold : plan.holds) {
            if (plan.used == entry) {
                all.push_back(bake::own_fit_keys(recipe, plan, hold));
            }
        }
    }
    const SeatKeys own =
        *std::ranges::find_if(all, [&](const SeatKeys& keys) { return keys.back() == seat; });
    std::size_t level = own.size() - 1;
    while (level > 0 && !recipe.used[entry].fits.contains(own[level]) &&
           std::ranges::none_of(all, [&](const SeatKeys& keys) {
               return keys != own && keys[level - 1] == own[level - 1];
           })) {
        --level;
    }
    return own[level];
}

bool entry_gives(const UsedRecipe& used, const SeatKeys& keys, const std::string& value) {
    return std::ranges::any_of(keys, [&](const std::string& key) {
        const auto level = used.fits.find(key);
        return level != used.fits.end() &&
               (value == "nudge"  ? level->second.nudge.has_value()
                : value == "turn" ? level->second.turn.has_value()
                                  : level->second.multiplier.has_value());
    });
}

}  // namespace

FitEdit edit_for(const Recipe& recipe, const validate::FitChange& change) {
    const int entry = change.seat.entry;
    const std::string seat = seat_name(change.seat);
    FitEdit edit{entry, entry == kNone ? seat : own_key_of(recipe, entry, seat),
                 values_unlike(change.after, change.before)};
    edit.values.push_back(was_value(change.origin, change.after));
    return edit;
}

FitEdit edit_for(const Recipe& recipe, const bake::PieceSeat& seat) {
    const bake::PieceFit before = bake::piece_fit(recipe, seat.body, seat.item);
    FitEdit edit{kNone, before.key, values_unlike(seat.fit, before.fit.value_or(Fit{}))};
    if (before.fit) {
        edit.values.push_back(was_value(before.origin, seat.fit));
    }
    return edit;
}

std::vector<FitEdit> pinning_edits(const Recipe& recipe,
                                   std::span<const validate::FitChange> changes) {
    std::vector<FitEdit> edits;
    for (const bake::PlannedPairing& plan : bake::plan_pairings(recipe)) {
        for (const bake::PlannedHold& hold : plan.holds) {
            const SeatKeys keys = bake::own_fit_keys(recipe, plan, hold);
            const auto change_in = [&](int entry) {
                return std::ranges::find_if(changes, [&](const validate::FitChange& one) {
                    return one.seat.entry == entry && seat_name(one.seat) == keys.back();
                });
            };
            const auto shared = change_in(kNone);
            const auto own = change_in(plan.used);
            if (!hold.own_fit || shared == changes.end()) {
                continue;
            }
            const bool moves = own != changes.end();
            FitEdit edit{plan.used, own_key_of(recipe, plan.used, keys.back()),
                         values_unlike(shared->before, shared->after)};
            std::erase_if(edit.values, [&](const auto& value) {
                return entry_gives(recipe.used[plan.used], keys, value.first) ||
                       (moves &&
                        has_fit_value(values_unlike(own->after, own->before), value.first));
            });
            const bool is_new = std::ranges::none_of(edits, [&](const FitEdit& known) {
                return known.entry == edit.entry && known.key == edit.key;
            });
            if (is_new && !edit.values.empty()) {
                if (!moves) {
                    edit.values.push_back(was_value(hold.leeway.origin, hold.fit));
                }
                edits.push_back(std::move(edit));
            }
        }
    }
    return edits;
}

std::string with_fit_edit(std::string bytes, const std::string& file, const FitEdit& edit) {
    for (const auto& [key, value] : edit.values) {
        if (edit.entry == kNone) {
            const std::array<std::string, 4> path{"fits", "pairings", edit.key, key};
            bytes = formats::with_json_value(bytes, file, path, value);
        } else {
            std::vector<std::string> path{"fit", edit.key, key};
            std::erase(path, "");
            bytes = formats::with_json_value(bytes, file, path, value, {"used", edit.entry});
        }
    }
    return bytes;
}

}  // namespace haft::pipeline
