#pragma once

#include <span>
#include <string>
#include <vector>

#include "bake/pairing/plan.h"

namespace haft {

/// The part of a recipe that a run works on. Indices are in the recipe's order.
struct Scope {
    std::vector<int> items;
    std::vector<int> bodies;
    std::vector<PlannedPairing> pairings;
};

[[nodiscard]] Scope whole_recipe(const Recipe& recipe);

/// The pairings that `--only` names, by their own names or by their body's or items', with the
/// items and bodies that they need. With no globs, every pairing.
/// Throws InputError on a glob that matches nothing.
[[nodiscard]] Scope select_scope(const Recipe& recipe, std::span<const PlannedPairing> pairings,
                                 std::span<const std::string> only);

}  // namespace haft
