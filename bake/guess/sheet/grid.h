#pragma once

#include "asset/sprite/sprite_recipe.h"

namespace haft::bake {

struct GuessedGrid {
    SheetGrid grid;
    std::vector<Rgb8> background;
    /// False where nothing is clear and no colour lies behind the art, as in a texture.
    bool has_figures = true;
    /// False where the figures lie on no grid. The one cell is then the whole picture.
    bool regular = true;
};

/// Finds the flat colour behind a sheet's art, if any, and the cells whose edges cut no figure.
[[nodiscard]] GuessedGrid guess_grid(const Tile& sheet);

}  // namespace haft::bake
