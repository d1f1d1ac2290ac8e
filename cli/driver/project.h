#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "bake/pairing/assemble.h"
#include "cli/driver/scope.h"
#include "formats/baked_bag.h"
#include "formats/baked_bow.h"
#include "formats/baked_flight.h"
#include "formats/cache/project_files.h"
#include "formats/sprite/baked_sprite.h"
#include "validate/body_rigs.h"

namespace haft {

class Cache;

/// A recipe baked in memory.
struct Project {
    /// By the recipe's items, and null outside the scope.
    std::vector<std::shared_ptr<const BakedItem>> items;
    std::vector<Holder> holders;  ///< By the recipe's bodies, and empty outside the scope.
    std::vector<AssembledPairing> pairings;  ///< By the scope's pairings.
    FileTrail files;
    Warnings warnings;  ///< In the recipe's order, each once.
    std::vector<GearRecipe> gear;
    std::vector<BakedSprite> sprites;  ///< By the scope's sprites.
    /// Shared by the check and the pictures.
    std::shared_ptr<const BodyRigs> rigs = std::make_shared<BodyRigs>();
    std::vector<FinishRecipe> finishes;  ///< By the recipe's items.
    Palette palette;
    std::optional<Where> wear_files;
    std::vector<BakedBow> bows;        ///< Of the scope's items, in order.
    std::vector<BakedFlight> flights;  ///< By the scope's flights.
    std::vector<BakedBag> bags;        ///< Of the scope's items, in order.
};

/// Bakes the scope's items and puts them on its bodies, reading only the models of those that the
/// cache lacks.
[[nodiscard]] Project bake_project(const Recipe& recipe, const Scope& scope, Cache& cache);

}  // namespace haft
