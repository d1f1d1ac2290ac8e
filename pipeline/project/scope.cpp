#include "pipeline/project/scope.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "asset/recipe/flight_recipe.h"
#include "asset/recipe/generate_recipe.h"
#include "core/names.h"

namespace haft::pipeline {
namespace {

bool selects_outfit(const std::string& glob, const Recipe& recipe,
                    const bake::PlannedPairing& pairing) {
    return pairing.wear.gear != kNone &&
           (glob_matches(glob, recipe.gear[pairing.wear.gear].name) ||
            std::ranges::any_of(bake::worn_items(recipe, pairing), [&](int item) {
                return glob_matches(glob, recipe.items[item].name);
            }));
}

bool selects_pairing(const std::string& glob, const Recipe& recipe,
                     const bake::PlannedPairing& pairing) {
    return glob_matches(glob, pairing.name) || selects_outfit(glob, recipe, pairing) ||
           glob_matches(glob, recipe.bodies[pairing.body].name) ||
           std::ranges::any_of(pairing.holds, [&](const bake::PlannedHold& hold) {
               return glob_matches(glob, recipe.items[hold.item].name);
           });
}

bool selects_sprite_hold(const std::string& glob, const Recipe& recipe,
                         const PlannedSpriteHold& hold) {
    const SpriteRecipe& sprite = recipe.sprites[hold.sprite];
    return glob_matches(glob, hold.name) || glob_matches(glob, sprite.name) ||
           glob_matches(glob, sprite.holds[hold.hold].item.value);
}

void require_selection(const std::string& glob, const Recipe& recipe, const Scope& among) {
    std::vector<std::string> known = names_in(among.pairings);
    for (const std::vector<std::string>& more : {names_in(recipe.items), names_in(among.holds)}) {
        known.insert(known.end(), more.begin(), more.end());
    }
    for (const int sprite : among.sprites) {
        known.push_back(recipe.sprites[sprite].name);
    }
    for (const int flight : among.flights) {
        known.push_back(recipe.flights->flights[flight].name);
    }
    if (std::ranges::any_of(known, [&](const auto& name) { return glob_matches(glob, name); }) ||
        std::ranges::any_of(among.pairings,
                            [&](const auto& one) { return selects_pairing(glob, recipe, one); }) ||
        std::ranges::any_of(
            among.holds, [&](const auto& one) { return selects_sprite_hold(glob, recipe, one); })) {
        return;
    }
    std::string kinds = among.sprites.empty() ? "pairing" : "pairing, sprite, hold";
    kinds += among.flights.empty() ? "" : ", flight";
    throw InputError({.key = "--only"},
                     "no " + kinds + " or item matches \"" + glob + "\"" + suggest(glob, known));
}

std::vector<PlannedSpriteHold> plan_sprite_holds(const Recipe& recipe) {
    std::vector<PlannedSpriteHold> holds;
    for (int at = 0; at < std::ssize(recipe.sprites); ++at) {
        const SpriteRecipe& sprite = recipe.sprites[at];
        for (int hold = 0; hold < std::ssize(sprite.holds); ++hold) {
            holds.push_back({sprite.name + "/" + sprite.holds[hold].animation.value, at, hold});
        }
    }
    return holds;
}

std::vector<int> indices_below(std::size_t count) {
    std::vector<int> indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
}

}  // namespace

Scope select_among(const Recipe& recipe, const Scope& among, std::span<const std::string> only) {
    for (const std::string& glob : only) {
        require_selection(glob, recipe, among);
    }
    const auto chosen = [&](const auto& selects) {
        return only.empty() || std::ranges::any_of(only, selects);
    };
    std::set<int> items;
    std::set<int> bodies;
    Scope scope;
    for (const bake::PlannedPairing& pairing : among.pairings) {
        if (chosen([&](const auto& glob) { return selects_pairing(glob, recipe, pairing); })) {
            scope.pairings.push_back(pairing);
            bodies.insert(pairing.body);
            const std::vector<int> worn = bake::worn_items(recipe, pairing);
            items.insert(worn.begin(), worn.end());
            // The garments of a set are fitted together, even those that this state lacks.
            if (pairing.wear.gear != kNone) {
                for (const GearPiece& piece : recipe.gear[pairing.wear.gear].pieces) {
                    items.insert(recipe.items[piece.item].skinned ? piece.item : kNone);
                }
            }
            for (const bake::PlannedHold& hold : pairing.holds) {
                items.insert(hold.item);
            }
        }
    }
    std::ranges::copy_if(among.holds, std::back_inserter(scope.holds), [&](const auto& hold) {
        return chosen([&](const auto& glob) { return selects_sprite_hold(glob, recipe, hold); });
    });
    std::set<int> throwers;
    for (const int at : among.flights) {
        const FlightRecipe& flight = recipe.flights->flights[at];
        if (chosen([&](const auto& glob) { return glob_matches(glob, flight.name); })) {
            scope.flights.push_back(at);
            items.insert(flight.item);
            throwers.insert(flight.hand ? flight.hand->sprite : kNone);
        }
    }
    for (const int at : items) {
        // A bag's swing needs its sprite's scale, which may come from the items that it holds.
        if (at != kNone && recipe.items[at].generate && recipe.items[at].generate->bag) {
            for (const SwingRecipe& swing : recipe.items[at].generate->bag->swings) {
                const int sprite =
                    swing.sprite ? index_named(recipe.sprites, swing.sprite->sprite.value) : kNone;
                throwers.insert(sprite != kNone && recipe.sprites[sprite].fit_item_scale &&
                                        !recipe.sprites[sprite].holds.empty()
                                    ? sprite
                                    : kNone);
            }
        }
    }
    for (const int at : among.sprites) {
        const SpriteRecipe& sprite = recipe.sprites[at];
        if (std::ranges::count(scope.holds, at, &PlannedSpriteHold::sprite) > 0 ||
            throwers.contains(at) ||
            chosen([&](const auto& glob) { return glob_matches(glob, sprite.name); })) {
            scope.sprites.push_back(at);
            // A sprite is baked whole, whichever of its holds are checked.
            for (const SpriteHoldRecipe& hold : sprite.holds) {
                items.insert(index_named(recipe.items, hold.item.value));
            }
        }
    }
    items.erase(kNone);  // A marble is no item.
    scope.items.assign(items.begin(), items.end());
    scope.bodies.assign(bodies.begin(), bodies.end());
    return scope;
}

Scope whole_recipe(const Recipe& recipe) {
    return {indices_below(recipe.items.size()),
            indices_below(recipe.bodies.size()),
            bake::plan_pairings(recipe),
            indices_below(recipe.sprites.size()),
            plan_sprite_holds(recipe),
            indices_below(recipe.flights ? recipe.flights->flights.size() : 0)};
}

std::map<std::string, Where> locations_in_recipe(const Recipe& recipe, const Scope& scope) {
    std::map<std::string, Where> locations;
    for (const bake::PlannedPairing& plan : scope.pairings) {
        locations[plan.name] = recipe.used[plan.used].where;
    }
    for (const PlannedSpriteHold& plan : scope.holds) {
        locations[plan.name] = recipe.sprites[plan.sprite].holds[plan.hold].animation.where;
    }
    return locations;
}

Scope select_scope(const Recipe& recipe, std::span<const bake::PlannedPairing> pairings,
                   std::span<const std::string> only) {
    return select_among(recipe, {.pairings = {pairings.begin(), pairings.end()}}, only);
}

}  // namespace haft::pipeline
