#pragma once

#include "bake/sprite/patch.h"

namespace haft::bake {

/// What a tile that is part of a figure shows around a hand, to tell its fist from other skin.
struct FistSearch {
    PixelTest is_skin;
    Vec2 body{0};               ///< The middle of the figure, in the tile's pixels.
    bool whole_figure = false;  ///< The tile is a frame by itself.
    bool outermost = false;     ///< Some frame draws the tile first or last.
};

/// The patches that could be a fist, likeliest first. More than one means that the art is
/// ambiguous.
[[nodiscard]] std::vector<PixelPatch> find_fists(const Tile& tile, const FistSearch& search);

/// How many pixels of something narrow lead from the fist in the tile's silhouette.
[[nodiscard]] int forearm_length(const Tile& tile, const PixelPatch& fist);

/// The unit vector along the forearm toward the fist, in the tile's x and y. Absent where nothing
/// narrow leads from the fist.
[[nodiscard]] std::optional<Vec2> forearm_direction(const Tile& tile, const PixelPatch& fist,
                                                    const PixelTest& is_skin);

}  // namespace haft::bake
