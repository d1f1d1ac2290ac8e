#pragma once

#include "asset/sprite/sprite_recipe.h"
#include "bake/sprite/patch.h"

namespace haft::bake {

/// A place that could be a hand, in a tile that draws a whole figure.
struct FistCandidate {
    Vec2 pixel{0};
    double radius = 1;
    Vec2 shoulder{0};  ///< Roughly, from the figure's middle. It moves less than the hand does.
    double cost = 0;   ///< About 0 for a plain fist, and 2 for a foot or an ear.
};

/// How a sheet draws its figures, in its tiles' x and y.
struct FigureStyle {
    std::vector<Rgb8> skin;
    double size = 0;
    Vec2 forward{-1, 0};
    bool upright = true;  ///< Heads are at the top, and feet at the bottom.
};

[[nodiscard]] FigureStyle figure_style(const SpriteRecipe& recipe, double figure_size);

/// The round ends of the figure's skin, likeliest first. A face is none of them.
[[nodiscard]] std::vector<FistCandidate> figure_fists(const Tile& tile, const FigureStyle& style);

/// These two are for a pixel that is known to be on a hand.
[[nodiscard]] double fist_radius(const Tile& tile, const Vec2& pixel, const FigureStyle& style);
[[nodiscard]] FistCandidate known_fist(const Tile& tile, const Vec2& pixel,
                                       const FigureStyle& style);

}  // namespace haft::bake
