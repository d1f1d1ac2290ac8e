#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "asset/sprite/sprite.h"

// Figures drawn in code, whose hands are known.
namespace haft::test {

constexpr Rgba8 kStickSkin{246, 200, 160, 255};
constexpr int kStickSide = 40;

inline Tile clear_tile(int width, int height, const Rgba8& colour = {}) {
    return {"", width, height,
            std::vector<Rgba8>(static_cast<std::size_t>(width) * height, colour)};
}

inline void stroke_tile(Tile& tile, const Vec2& from, const Vec2& to, double radius,
                        const Rgba8& colour) {
    const Vec2 run = to - from;
    for (int y = 0; y < tile.height; ++y) {
        for (int x = 0; x < tile.width; ++x) {
            const Vec2 point = Vec2(x, y) - from;
            const double fraction = glm::dot(point, run) / std::max(glm::dot(run, run), 1e-9);
            if (glm::distance(point, run * std::clamp(fraction, 0.0, 1.0)) <= radius) {
                tile.pixels[static_cast<std::size_t>(y) * tile.width + x] = colour;
            }
        }
    }
}

/// The end of an arm from (x, 17), at so many degrees up from screen right.
inline Vec2 stick_hand(double x, double angle) {
    return glm::round(Vec2(x, 17) +
                      11.0 * Vec2(std::cos(radians(angle)), -std::sin(radians(angle))));
}

/// It faces right, with its shoulders at x = 16 and 24, and two hands that look the same.
inline Tile stick_figure(double rear_arm, double front_arm) {
    Tile tile = clear_tile(kStickSide, kStickSide);
    stroke_tile(tile, {20, 27}, {17, 37}, 1.7, {70, 60, 90, 255});
    stroke_tile(tile, {20, 27}, {23, 37}, 1.7, {70, 60, 90, 255});
    stroke_tile(tile, {20, 18}, {20, 25}, 3.6, {50, 90, 190, 255});
    stroke_tile(tile, {20, 9}, {20, 9}, 5, {120, 60, 20, 255});
    stroke_tile(tile, {21.5, 10.5}, {21.5, 10.5}, 3.8, kStickSkin);
    stroke_tile(tile, {23, 10}, {23, 10}, 0.5, {20, 20, 20, 255});
    for (const Vec2 arm : {Vec2(16, rear_arm), Vec2(24, front_arm)}) {
        const Vec2 hand = stick_hand(arm.x, arm.y);
        stroke_tile(tile, {arm.x, 17}, hand, 1.3, {90, 130, 230, 255});
        stroke_tile(tile, hand, hand, 1.8, kStickSkin);
    }
    return tile;
}

/// Seen from above, facing up the sheet. Its right hand is at (29, 12).
inline Tile stick_figure_from_above() {
    Tile tile = clear_tile(kStickSide, kStickSide);
    stroke_tile(tile, {13, 24}, {27, 24}, 4.5, {70, 130, 70, 255});
    stroke_tile(tile, {20, 23}, {20, 23}, 6, {90, 50, 20, 255});
    for (const double x : {11.0, 29.0}) {
        stroke_tile(tile, {x, 24}, {x, 12}, 2, {60, 110, 60, 255});
        stroke_tile(tile, {x, 12}, {x, 12}, 2.6, kStickSkin);
    }
    return tile;
}

struct StickSheet {
    int columns = 1;
    int margin = 0;
    int spacing = 0;
    Rgba8 background{};
    Rgba8 gutter = background;

    [[nodiscard]] Tile of(const std::vector<Tile>& frames) const {
        const int rows = (static_cast<int>(frames.size()) + columns - 1) / columns;
        const int pitch = kStickSide + spacing;
        Tile sheet = clear_tile(2 * margin + columns * pitch - spacing,
                                2 * margin + rows * pitch - spacing, gutter);
        for (int cell = 0; cell < rows * columns; ++cell) {
            for (int at = 0; at < kStickSide * kStickSide; ++at) {
                const std::size_t x = margin + cell % columns * pitch + at % kStickSide;
                const std::size_t y = margin + cell / columns * pitch + at / kStickSide;
                const bool drawn = cell < std::ssize(frames) && is_opaque(frames[cell].pixels[at]);
                sheet.pixels[y * sheet.width + x] = drawn ? frames[cell].pixels[at] : background;
            }
        }
        return sheet;
    }
};

}  // namespace haft::test
