#pragma once

#include <algorithm>
#include <string>

#include "asset/sprite/sprite_recipe.h"

// What a tile or a frame draws, and how alike two drawings are.
namespace haft {

/// The opaque pixels of a tile. `least` and `most` are both among them.
struct Figure {
    glm::ivec2 least{0};
    glm::ivec2 most{-1};
    Vec2 centre{0};
    int pixels = 0;

    [[nodiscard]] glm::ivec2 extent() const { return most - least + 1; }
    [[nodiscard]] int size() const { return std::max(extent().x, extent().y); }
};

[[nodiscard]] Figure figure_of(const Tile& tile);

/// Around a frame's opaque pixels, in its u and v.
[[nodiscard]] Box frame_bounds(const Sprite& sprite, int frame);

/// The median of the longer side of those bounds, or 0 where no frame draws anything.
[[nodiscard]] double usual_figure_size(const Sprite& sprite);

/// A frame's tiles drawn over each other, and cropped.
struct FlatFrame {
    Tile picture;
    Vec2 first{0};  ///< The middle of its top left pixel, in the frame.
};

[[nodiscard]] FlatFrame flat_frame(const Sprite& sprite, int frame);

[[nodiscard]] bool is_one_of(const Rgba8& pixel, const std::vector<Rgb8>& colours);

/// With every pixel of these colours made clear.
[[nodiscard]] Tile cleared_of(Tile tile, const std::vector<Rgb8>& colours);

/// Clear outside the tile.
[[nodiscard]] Rgba8 pixel_or_clear(const Tile& tile, const glm::ivec2& pixel);

[[nodiscard]] inline glm::ivec2 nearest_tile_pixel(const Vec2& point) {
    return {glm::floor(point + 0.5)};
}

/// Both clear, or both opaque and of nearly one colour.
[[nodiscard]] bool look_alike(const Rgba8& a, const Rgba8& b);

/// Such as "#f5adde".
[[nodiscard]] std::string pixel_hex(const Rgba8& pixel);

/// A square of a tile, about a pixel.
struct TileWindow {
    const Tile& tile;
    glm::ivec2 centre{0};
};

/// The fraction of drawn pixels, in either window, that have none like them within `slack` pixels
/// in the other. Large windows are sampled.
[[nodiscard]] double unlikeness(const TileWindow& a, const TileWindow& b, int radius, int slack);

/// Whether what lies around a hand is in both windows, give or take a figure's breathing.
[[nodiscard]] bool hand_stays(const TileWindow& a, const TileWindow& b, double figure_size);

/// The least move of a hand, in pixels, that cannot be breathing.
[[nodiscard]] inline double least_hand_jump(double figure_size) {
    return std::max(4.0, figure_size / 6);
}

}  // namespace haft
