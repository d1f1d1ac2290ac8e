#pragma once

#include <functional>
#include <vector>

#include "geometry/sprite/sprite.h"

namespace haft {

/// Some of a tile's pixels, by their x and y.
using Patch = std::vector<Vec2>;
using PixelTest = std::function<bool(const Rgba8&)>;

[[nodiscard]] Patch pixels_where(const Tile& tile, const PixelTest& test);

/// The groups of passing pixels that touch by a side or a corner, largest first.
[[nodiscard]] std::vector<Patch> connected_patches(const Tile& tile, const PixelTest& test);

/// The passing pixels that can be reached from `start` without turning back toward `centre`.
[[nodiscard]] Patch spread_outward(const Tile& tile, const PixelTest& test, const Patch& start,
                                   const Vec2& centre);

/// The patch with whatever it encloses, as a face encloses its eyes.
[[nodiscard]] Patch with_holes_filled(const Tile& tile, const Patch& patch);

/// For each pixel of the patch, the distance to the nearest that is not in it.
[[nodiscard]] std::vector<double> patch_depths(const Tile& tile, const Patch& patch);

/// These two need a patch that is not empty.
[[nodiscard]] Vec2 patch_centre(const Patch& patch);
[[nodiscard]] Vec2 nearest_in_patch(const Patch& patch, const Vec2& point);

}  // namespace haft
