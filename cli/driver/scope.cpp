#include "cli/driver/scope.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "formats/names.h"

namespace haft {
namespace {

bool selects_outfit(const std::string& glob, const Recipe& recipe, const PlannedPairing& pairing) {
    return pairing.wear.gear != kNone &&
           (glob_matches(glob, recipe.gear[pairing.wear.gear].name) ||
            std::ranges::any_of(worn_items(recipe, pairing), [&](int item) {
                return glob_matches(glob, recipe.items[item].name);
            }));
}

bool selects_pairing(const std::string& glob, const Recipe& recipe, const PlannedPairing& pairing) {
    return glob_matches(glob, pairing.name) || selects_outfit(glob, recipe, pairing) ||
           glob_matches(glob, recipe.bodies[pairing.body].name) ||
           std::ranges::any_of(pairing.holds, [&](const PlannedHold& hold) {
               return glob_matches(glob, recipe.items[hold.item].name);
           });
}

void require_selection(const std::string& glob, const Recipe& recipe,
                       std::span<const PlannedPairing> pairings) {
    std::vector<std::string> known;
    for (const PlannedPairing& pairing : pairings) {
        if (selects_pairing(glob, recipe, pairing)) {
            return;
        }
        known.push_back(pairing.name);
    }
    for (const ItemRecipe& item : recipe.items) {
        if (glob_matches(glob, item.name)) {
            return;
        }
        known.push_back(item.name);
    }
    throw InputError({.key = "--only"},
                     "no pairing or item matches \"" + glob + "\"" + suggest(glob, known));
}

std::vector<int> indices_below(std::size_t count) {
    std::vector<int> indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
}

}  // namespace

Scope whole_recipe(const Recipe& recipe) {
    return {indices_below(recipe.items.size()), indices_below(recipe.bodies.size()),
            plan_pairings(recipe)};
}

Scope select_scope(const Recipe& recipe, std::span<const PlannedPairing> pairings,
                   std::span<const std::string> only) {
    std::set<int> items;
    std::set<int> bodies;
    for (const std::string& glob : only) {
        require_selection(glob, recipe, pairings);
    }
    Scope scope;
    for (const PlannedPairing& pairing : pairings) {
        if (only.empty() || std::ranges::any_of(only, [&](const std::string& glob) {
                return selects_pairing(glob, recipe, pairing);
            })) {
            scope.pairings.push_back(pairing);
            bodies.insert(pairing.body);
            const std::vector<int> worn = worn_items(recipe, pairing);
            items.insert(worn.begin(), worn.end());
            for (const PlannedHold& hold : pairing.holds) {
                items.insert(hold.item);
            }
        }
    }
    scope.items.assign(items.begin(), items.end());
    scope.bodies.assign(bodies.begin(), bodies.end());
    return scope;
}

}  // namespace haft
