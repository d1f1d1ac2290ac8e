#pragma once

#include <functional>
#include <vector>

#include "asset/sprite/sprite.h"

namespace haft::bake {

/// Some of a tile's pixels, by their x and y.
using PixelPatch = std::vector<Vec2>;
using PixelTest = std::function<bool(const Rgba8&)>;

[[nodiscard]] PixelPatch pixels_where(const Tile& tile, const PixelTest& test);

[[nodiscard]] PixelPatch pixels_near(const Tile& tile, const Vec2& centre, double radius,
                                     const PixelTest& test);

/// The groups of passing pixels that touch by a side or a corner, largest first.
[[nodiscard]] std::vector<PixelPatch> connected_patches(const Tile& tile, const PixelTest& test);

/// The passing pixels that can be reached from `start` without turning back toward `centre`.
[[nodiscard]] PixelPatch spread_outward(const Tile& tile, const PixelTest& test,
                                        const PixelPatch& start, const Vec2& centre);

/// The patch with whatever it encloses, as a face encloses its eyes.
[[nodiscard]] PixelPatch with_holes_filled(const Tile& tile, const PixelPatch& patch);

/// For each pixel of the patch, the distance to the nearest that is not in it.
[[nodiscard]] std::vector<double> patch_depths(const PixelPatch& patch);

/// These two need a patch that is not empty.
[[nodiscard]] Vec2 patch_centre(const PixelPatch& patch);
[[nodiscard]] Vec2 nearest_in_patch(const PixelPatch& patch, const Vec2& point);

}  // namespace haft::bake
