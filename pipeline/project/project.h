#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "asset/generated/baked_bag.h"
#include "asset/generated/baked_bow.h"
#include "asset/generated/baked_flight.h"
#include "asset/generated/item_rig.h"
#include "asset/sprite/baked_sprite.h"
#include "bake/pairing/assemble.h"
#include "pipeline/cache/project_files.h"
#include "pipeline/project/scope.h"
#include "validate/penetration/surface_cache.h"

namespace haft::pipeline {

class Cache;

/// A recipe baked in memory.
struct Project {
    /// By the recipe's items, and null outside the scope.
    std::vector<std::shared_ptr<const BakedItem>> items;
    std::vector<std::shared_ptr<const ItemRig>> item_rigs;  ///< Likewise, of generated items only.
    std::vector<bake::Holder> holders;  ///< By the recipe's bodies, and empty outside the scope.
    std::vector<bake::AssembledPairing> pairings;  ///< By the scope's pairings.
    FileTrail files;
    Warnings warnings;  ///< In the recipe's order, each once.
    std::vector<GearRecipe> gear;
    std::vector<BakedSprite> sprites;  ///< By the scope's sprites.
    /// Shared by the check and the pictures.
    std::shared_ptr<const validate::SurfaceCache> prepared =
        std::make_shared<validate::SurfaceCache>();
    std::vector<ItemRecipe> item_recipes;  ///< All of them, for the stages that follow the check.
    Palette palette;
    std::optional<Where> wear_files;
    std::vector<BakedBow> bows;                     ///< Of the scope's items, in order.
    std::vector<BakedFlight> flights;               ///< By the scope's flights.
    std::vector<BakedBag> bags;                     ///< Of the scope's items, in order.
    std::map<std::string, std::string> mend_files;  ///< The bytes to ship, by their names.
    std::vector<ModelSource> body_sources;  ///< By the recipe's bodies, for their dressed copies.
    std::vector<std::filesystem::path> allowed_folders;
};

/// Bakes the scope's items and puts them on its bodies, reading only the models of those that the
/// cache lacks.
[[nodiscard]] Project bake_project(const Recipe& recipe, const Scope& scope, Cache& cache);

}  // namespace haft::pipeline
