#pragma once

#include "asset/sprite/baked_sprite.h"

namespace haft::bake {

struct HandWarning {
    std::string message;
    bool no_fist = false;       ///< What was taken may be no hand, or not the one that is followed.
    std::optional<Vec2> rival;  ///< The other hand, where either could be meant.
};

/// For each tile whose hand is uncertain.
using HandWarnings = std::map<int, HandWarning>;

/// Fills `figure_size`, and `hands` and `rests` with what the recipe writes and what the sheet
/// shows. Throws InputError for an unknown tile, or a point outside its tile.
[[nodiscard]] HandWarnings find_hands(BakedSprite& baked);

}  // namespace haft::bake
