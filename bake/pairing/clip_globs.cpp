#include "bake/pairing/clip_globs.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "bake/pairing/held_bow.h"
#include "bake/pairing/lookup.h"

namespace haft::bake {
namespace {

void require_not_skipped(const MoveRecipe& move, const UsedRecipe& used, const Body& body) {
    std::vector<bool> moved = match_clips(body, {move.clip});
    const bool has_clip = std::ranges::count(moved, true) > 0;
    const std::vector<bool> skipped = match_clips(body, used.skip);
    for (std::size_t clip = 0; clip < moved.size(); ++clip) {
        moved[clip] = moved[clip] && !skipped[clip];
    }
    if (has_clip && std::ranges::count(moved, true) == 0) {
        throw InputError(move.clip.where,
                         R"("skip" leaves this clip out, so the move would not be checked; )"
                         "take it out of one or the other");
    }
}

class ClipGlobVetter {
public:
    ClipGlobVetter(const Recipe& recipe, const BodyLoader& body_at)
        : recipe_(recipe), body_at_(body_at) {
        for (const PlannedPairing& plan : plan_pairings(recipe)) {
            uses_of_entry_[plan.used].emplace(plan.body, plan.used);
            for (const int item : items_of(plan)) {
                uses_of_item_[item].emplace(plan.body, plan.used);
            }
        }
    }

    [[nodiscard]] Warnings vet(const PlannedPairing& plan) const {
        const UsedRecipe& used = recipe_.used[plan.used];
        const Uses& of_entry = uses_of_entry_.at(plan.used);
        if (used.clips) {
            require(used.clips->value, plan.body, of_entry);
        }
        for (const MoveRecipe& move : used.moves) {
            require({move.clip}, plan.body, of_entry);
            require_not_skipped(move, used, body_at_(plan.body));
        }
        Warnings warnings;
        add_misses(used.skip, plan.body, of_entry, warnings);
        for (const TouchRecipe& touch : used.touches) {
            add_misses(touch.clips, plan.body, of_entry, warnings);
        }
        for (const int item : items_of(plan)) {
            for (const TouchRecipe& touch : recipe_.items[item].touches) {
                add_misses(touch.clips, plan.body, uses_of_item_.at(item), warnings);
            }
            if (const auto& grips = recipe_.items[item].grips) {
                for (const Grip& grip : *grips) {
                    require(grip.clips, plan.body, uses_of_item_.at(item));
                }
            }
            if (const Globs* drawn_in = drawn_in_of(recipe_.items[item])) {
                vet_drawn_in(*drawn_in, item, plan.body, warnings);
            }
        }
        return warnings;
    }

private:
    using Use = std::pair<int, int>;  // A body, and an entry of "used".
    using Uses = std::set<Use>;

    [[nodiscard]] std::vector<int> items_of(const PlannedPairing& plan) const {
        std::vector<int> items = worn_items(recipe_, plan);
        for (const PlannedHold& hold : plan.holds) {
            items.push_back(hold.item);
        }
        return items;
    }

    void add_misses(const Globs& globs, int body, const Uses& sharers, Warnings& misses) const {
        for (const Name& glob : globs) {
            const auto matches_on = [&](int other) {
                return std::ranges::any_of(body_at_(other).model.clips, [&](const Clip& clip) {
                    return clip_matches(glob.value, clip);
                });
            };
            // "*" means "whatever there is", so it cannot be misspelt.
            if (glob.value != "*" && !matches_on(body) &&
                std::ranges::none_of(sharers, matches_on, &Use::first)) {
                misses.push_back({glob.where, no_such_clip(body_at_(body), glob.value)});
            }
        }
    }

    void require(const Globs& globs, int body, const Uses& sharers) const {
        Warnings misses;
        add_misses(globs, body, sharers, misses);
        if (!misses.empty()) {
            throw InputError(misses.front().where, misses.front().message);
        }
    }

    // A bow slung on the back is rightly never drawn, so one pairing that draws it is enough.
    void vet_drawn_in(const Globs& globs, int item, int body, Warnings& warnings) const {
        const Uses& uses = uses_of_item_.at(item);
        require(globs, body, uses);
        const auto is_checked_drawn = [&](const Use& use) {
            const Body& holder = body_at_(use.first);
            const std::vector<bool> checked = checked_clips(holder, recipe_.used[use.second]);
            const std::vector<bool> drawn = match_clips(holder, globs);
            for (std::size_t clip = 0; clip < drawn.size(); ++clip) {
                if (drawn[clip] && checked[clip]) {
                    return true;
                }
            }
            return false;
        };
        if (globs.empty() || std::ranges::count(globs, "*", &Name::value) > 0 ||
            std::ranges::any_of(
                uses, [&](const Use& use) { return use.first == body && is_checked_drawn(use); })) {
            return;
        }
        const std::string message = fmt::format(
            R"({} is never checked drawn on {}, as "drawn_in" names no clip that is checked; name one that "clips" and "skip" leave in, leave "drawn_in" out to check every pose, or write [] if it is never drawn)",
            recipe_.items[item].name, recipe_.bodies[body].name);
        if (std::ranges::none_of(uses, is_checked_drawn)) {
            throw InputError(globs.front().where, message);
        }
        // A body without those clips never draws the bow.
        if (std::ranges::count(match_clips(body_at_(body), globs), true) > 0) {
            warnings.push_back({globs.front().where, message});
        }
    }

    const Recipe& recipe_;
    const BodyLoader& body_at_;
    std::map<int, Uses> uses_of_entry_;
    std::map<int, Uses> uses_of_item_;
};

}  // namespace

std::vector<Warnings> vet_clip_globs(const Recipe& recipe, std::span<const PlannedPairing> pairings,
                                     const BodyLoader& body_at) {
    const ClipGlobVetter vetter(recipe, body_at);
    std::vector<Warnings> warnings(pairings.size());
    std::ranges::transform(pairings, warnings.begin(),
                           [&](const PlannedPairing& plan) { return vetter.vet(plan); });
    return warnings;
}

}  // namespace haft::bake
