#pragma once

#include "asset/sprite/figure.h"

namespace haft::validate {

/// What tells a tile's hand from the rest of it, best first.
enum class HandSign { kHandColor, kMarkerColor, kSlice, kOpaque };

[[nodiscard]] HandSign hand_sign(const SpriteRecipe& recipe, const Tile& tile);

[[nodiscard]] bool tile_has_pixel(const Tile& tile, const glm::ivec2& pixel);

/// False for a pixel outside the tile.
[[nodiscard]] bool shows_hand(const SpriteRecipe& recipe, const Tile& tile, HandSign sign,
                              const glm::ivec2& pixel);

}  // namespace haft::validate
