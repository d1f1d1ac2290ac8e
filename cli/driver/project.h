#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "bake/pairing/assemble.h"
#include "cli/driver/scope.h"

namespace haft {

/// A recipe baked in memory.
struct Project {
    /// By the recipe's items, and null outside the scope.
    std::vector<std::shared_ptr<const BakedItem>> items;
    std::vector<Holder> holders;  ///< By the recipe's bodies, and empty outside the scope.
    std::vector<AssembledPairing> pairings;  ///< By the scope's pairings.
    std::vector<std::filesystem::path> inputs;
    Warnings warnings;  ///< In the recipe's order, each once.
};

/// Reads the scope's models, bakes its items and puts them on its bodies.
[[nodiscard]] Project bake_project(const Recipe& recipe, const Scope& scope);

}  // namespace haft
