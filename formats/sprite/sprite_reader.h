#pragma once

#include "formats/sprite/sprite_recipe.h"

namespace haft {

/// Reads a sheet with its tile data, Aseprite or TexturePacker JSON, or grid, and adds the recipe's
/// own animations. Throws InputError on any fault. Adds each file that it reads to `files`.
[[nodiscard]] Sprite read_sprite(const SpriteRecipe& recipe, Warnings& warnings,
                                 std::vector<std::filesystem::path>& files);

}  // namespace haft
