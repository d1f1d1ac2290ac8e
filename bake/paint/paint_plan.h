#pragma once

#include <optional>
#include <span>
#include <vector>

#include "asset/recipe/item_recipe.h"
#include "geometry/mesh/mesh.h"

namespace haft::bake {

/// What paint rules can ask about a shell.
struct ShellFacts {
    Box box;
    double area = 0;
    std::size_t triangles = 0;
    std::size_t rank = 0;  ///< 1 has the greatest area.
};

/// Rules, and for each shell those that may paint it, in order.
struct PaintPlan {
    std::vector<PaintRule> rules;
    std::vector<std::vector<std::size_t>> rules_of_shell;
    std::optional<Cylinder> haft;  ///< This and what follows are the mythril scheme's.
    bool is_weapon = false;        ///< It is long, and its parts are stretches of x.
};

/// The mythril scheme: parts named for where they lie about the hand. It covers every triangle.
[[nodiscard]] PaintPlan mythril_plan(const Mesh& mesh, std::span<const ShellFacts> shells);

}  // namespace haft::bake
