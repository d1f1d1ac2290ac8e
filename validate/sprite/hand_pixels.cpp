#include "validate/sprite/hand_pixels.h"

#include <algorithm>

namespace haft::validate {
namespace {

bool pixel_is_painted(const Rgba8& pixel, const std::optional<Rgb8>& color) {
    return is_opaque(pixel) && color == Rgb8{pixel[0], pixel[1], pixel[2]};
}

bool lies_in_hand_slice(const Tile& tile, const glm::ivec2& pixel) {
    if (tile.marked_hand && nearest_tile_pixel(*tile.marked_hand) == pixel) {
        return true;
    }
    const glm::ivec4 box = tile.marked_box.value_or(glm::ivec4(0));
    return pixel.x >= box.x && pixel.y >= box.y && pixel.x < box.x + box.z &&
           pixel.y < box.y + box.w;
}

}  // namespace

HandSign hand_sign(const SpriteRecipe& recipe, const Tile& tile) {
    if (!recipe.hand_colors.empty()) {
        return HandSign::kHandColor;
    }
    if (std::ranges::any_of(tile.pixels, [&](const Rgba8& pixel) {
            return pixel_is_painted(pixel, recipe.marker_color);
        })) {
        return HandSign::kMarkerColor;
    }
    return tile.marked_hand || tile.marked_box ? HandSign::kSlice : HandSign::kOpaque;
}

bool tile_has_pixel(const Tile& tile, const glm::ivec2& pixel) {
    return pixel.x >= 0 && pixel.y >= 0 && pixel.x < tile.width && pixel.y < tile.height;
}

bool shows_hand(const SpriteRecipe& recipe, const Tile& tile, HandSign sign,
                const glm::ivec2& pixel) {
    if (!tile_has_pixel(tile, pixel)) {
        return false;
    }
    const Rgba8& color = tile.at(pixel.x, pixel.y);
    if (sign == HandSign::kSlice) {
        return lies_in_hand_slice(tile, pixel);
    }
    if (sign == HandSign::kOpaque) {
        return is_opaque(color);
    }
    // A marker is painted over the hand, so it counts as one of its colours.
    return pixel_is_painted(color, recipe.marker_color) || is_one_of(color, recipe.hand_colors);
}

}  // namespace haft::validate
