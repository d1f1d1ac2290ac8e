#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "geometry/image/texture.h"
#include "geometry/math/math.h"

namespace haft {

/// A cell of a sheet, upright and with any trimmed margin put back.
struct Tile {
    std::string id;
    int width = 0;
    int height = 0;
    std::vector<Rgba8> pixels;  ///< Row by row from the top left.
    /// The pixel that the sheet's own data marks as the hand, and that mark's box where it has one.
    std::optional<Vec2> marked_hand;
    std::optional<glm::ivec4> marked_box;  ///< x, y, width, height.

    [[nodiscard]] const Rgba8& at(int x, int y) const {
        return pixels[static_cast<std::size_t>(y) * width + x];
    }
};

[[nodiscard]] constexpr bool is_opaque(const Rgba8& pixel) {
    return pixel[3] >= 128;
}

struct PlacedTile {
    int tile = 0;
    Vec2 centre{0};  ///< In pixels from the stance point: u right and v down.
    bool mirrored = false;
};

/// Tiles from back to front.
using SpriteFrame = std::vector<PlacedTile>;

struct SequenceStep {
    int frame = 0;
    double ticks = 0;  ///< Sixty a second.
    double fb = 0;     ///< Pixels forward.
    double du = 0;     ///< Pixels down.
};

struct SequenceEvent {
    double tick = 0;
    std::string label;
};

struct Sequence {
    std::string name;
    std::vector<SequenceStep> steps;  ///< At least one.
    bool loop = false;
    std::vector<SequenceEvent> events;
};

struct SpriteAnimation {
    std::string name;
    int front = 0;  ///< Indices into the sequences. Front frames face screen left.
    int back = 0;
};

/// A sheet's tiles, frames and animations. Every index in it is in range.
struct Sprite {
    std::vector<Tile> tiles;
    std::vector<SpriteFrame> frames;
    std::optional<int> water_offset;  ///< Frame n plus this is frame n in water.
    std::vector<Sequence> sequences;
    std::vector<SpriteAnimation> animations;
};

/// In a side or a top view, an item turns in the plane of the picture.
enum class ViewKind { kIsometric, kSide, kTop };

/// The projection between a sprite's pixels and the world.
struct SpriteView {
    double pixel_across = 0.75;
    double pixel_up = 0.9;
    double elevation = 0.4012471419183608;  ///< atan2(0.3, sqrt(1/2)), in radians.
    ViewKind kind = ViewKind::kIsometric;
    Vec2 facing{-1, 0};  ///< In a frame's u and v. Only a top view faces up or down.
};

/// Where the middle of a tile's pixel (x, y) is in its frame.
[[nodiscard]] inline Vec2 position_in_frame(const Tile& tile, const PlacedTile& placed,
                                            Vec2 pixel) {
    pixel.x = placed.mirrored ? tile.width - 1 - pixel.x : pixel.x;
    return placed.centre - Vec2(tile.width, tile.height) / 2.0 + pixel + 0.5;
}

}  // namespace haft
