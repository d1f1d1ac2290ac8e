#include "validate/sprite/frames_sheet.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "asset/sprite/figure.h"
#include "asset/sprite/lookup.h"
#include "geometry/image/text.h"
#include "validate/pictures/preview.h"

namespace haft::validate {
namespace {

constexpr Rgb kRuledGround{228, 223, 210};
constexpr TextStyle kRulerText{.size = 8, .color = {176, 186, 200}};
constexpr glm::ivec2 kRuledInset{34, 42};
constexpr int kRuledTitleHeight = 52;
constexpr double kRuledSheetPixels = 2.2e6;

struct RuledPicture {
    std::string label;
    Tile picture;
    glm::ivec2 first{0};  ///< What the rulers read at its top left pixel.
    std::optional<Vec2> grip;
    bool part = false;  ///< One of the tiles of a frame.
};

RuledPicture ruled_tile(const BakedSprite& baked, int tile, std::string label) {
    const auto grip = baked.hands.find(tile);
    return {std::move(label),
            baked.sprite.tiles[tile],
            {0, 0},
            grip == baked.hands.end() ? std::nullopt : std::optional(grip->second.pixel)};
}

std::vector<RuledPicture> ruled_pictures(const BakedSprite& baked, std::span<const int> frames) {
    const Sprite& sprite = baked.sprite;
    std::vector<RuledPicture> pictures;
    std::set<int> parts;
    for (const int frame : frames) {
        const std::string number = std::to_string(frame);
        const std::string name = frame_name(sprite, frame);
        if (!name.empty()) {
            pictures.push_back(
                ruled_tile(baked, sprite.frames[frame][0].tile,
                           name == number ? number : fmt::format("{}  {}", number, name)));
            continue;
        }
        FlatFrame flat = flat_frame(sprite, frame);
        pictures.push_back({number, std::move(flat.picture), glm::floor(flat.first)});
        for (const PlacedTile& placed : sprite.frames[frame]) {
            parts.insert(placed.tile);
        }
    }
    for (const int tile : parts) {
        pictures.push_back(ruled_tile(baked, tile, "tile " + sprite.tiles[tile].id));
        pictures.back().part = true;
    }
    std::erase_if(pictures,
                  [](const RuledPicture& one) { return figure_of(one.picture).pixels == 0; });
    return pictures;
}

/// `least` is what the rulers read at `corner`, and `size` is how many pixels they span.
void draw_ruled(Image& image, const RuledPicture& ruled, const glm::ivec2& corner,
                const glm::ivec2& least, const glm::ivec2& size, double zoom) {
    int every = 5;
    while (every * zoom < 28) {
        every *= 2;
    }
    const glm::ivec2 drawn(Vec2(size) * zoom);
    for (int y = 0; y < drawn.y; ++y) {
        for (int x = 0; x < drawn.x; ++x) {
            const Vec2 place = Vec2(x, y) / zoom;
            const glm::ivec2 pixel = least + glm::ivec2(place);
            const Rgba8 color = pixel_or_clear(ruled.picture, pixel - ruled.first);
            const Vec2 within = glm::fract(place) * zoom;
            const bool ruling =
                (pixel.x % every == 0 && within.x < 1) || (pixel.y % every == 0 && within.y < 1);
            const double grey = ruling                                          ? 0.55
                                : zoom >= 4 && std::min(within.x, within.y) < 1 ? 0.12
                                                                                : 0;
            for (std::size_t channel = 0; channel < 3; ++channel) {
                const double level =
                    std::lerp(kRuledGround[channel], color[channel], color[3] / 255.0);
                image.at(corner.x + x, corner.y + y)[channel] =
                    static_cast<std::uint8_t>(std::lerp(level, 110, grey));
            }
        }
    }
    for (const int axis : {0, 1}) {
        for (int line = 0; line < size[axis]; ++line) {
            if ((least[axis] + line) % every == 0) {
                const std::string text = std::to_string(least[axis] + line);
                const Vec2 at = axis == 0
                                    ? Vec2(line * zoom, -4)
                                    : Vec2(-4 - text_width(text, kRulerText.size), line * zoom + 8);
                draw_text(image, text, Vec2(corner) + at, kRulerText);
            }
        }
    }
    double room = drawn.x;
    if (ruled.grip) {
        const Vec2 centre = Vec2(corner) + (*ruled.grip - Vec2(least) + 0.5) * zoom;
        draw_ring(image, centre, 4, 4, {10, 30, 20});
        draw_ring(image, centre, 4, 2, {60, 255, 140});
        const std::string text = fmt::format("{:g}, {:g}", ruled.grip->x, ruled.grip->y);
        room -= text_width(text, 9);
        draw_text(image, text, Vec2(corner) + Vec2(room, -20),
                  {.size = 9, .color = {60, 255, 140}});
    }
    draw_text(image, fitted_text(ruled.label, 11, room + 16), Vec2(corner) - Vec2(24, 20),
              {.size = 11});
}

}  // namespace

Image draw_numbered_frames(const BakedSprite& baked, std::span<const int> frames,
                           const std::string& title) {
    const std::vector<RuledPicture> pictures = ruled_pictures(baked, frames);
    // Frames share one window, so that they line up. A part starts at its own corner.
    Box shared;
    for (const RuledPicture& ruled : pictures) {
        if (const Figure figure = figure_of(ruled.picture); !ruled.part) {
            shared.add(Vec3(ruled.first + figure.least - 1, 0));
            shared.add(Vec3(ruled.first + figure.most + 2, 0));
        }
    }
    const glm::ivec2 size = pictures.empty() ? glm::ivec2(1) : glm::ivec2(shared.size());
    const double count = static_cast<double>(std::max<std::size_t>(pictures.size(), 1));
    const double fit = std::sqrt(std::clamp(kRuledSheetPixels / count, 120.0 * 120, 480.0 * 480) /
                                 size.x / size.y);
    const double zoom = fit < 0.5 ? fit : std::clamp(std::round(fit), 1.0, 16.0);
    const glm::ivec2 cell = glm::ivec2(Vec2(size) * zoom) + kRuledInset + 6;
    const int columns =
        static_cast<int>(std::min(count, std::ceil(std::sqrt(1.4 * count * cell.y / cell.x))));
    const int rows = static_cast<int>(std::ceil(count / columns));
    Image image = blank_image(std::max(columns * cell.x + 6, 640),
                              rows * cell.y + kRuledTitleHeight + 6, kPreviewBackdrop);
    draw_text(image, fitted_text(title, 14, image.width - 24), {12, 24}, {.size = 14});
    draw_text(image, "Rulers count pixels as \"grips\" does. The ring is the hand that haft finds.",
              {12, 44}, {.size = 10, .color = kRulerText.color});
    for (int at = 0; at < std::ssize(pictures); ++at) {
        const glm::ivec2 corner = glm::ivec2(at % columns, at / columns) * cell + kRuledInset +
                                  glm::ivec2(0, kRuledTitleHeight);
        const glm::ivec2 least =
            pictures[at].part ? figure_of(pictures[at].picture).least - 1 : glm::ivec2(shared.min);
        draw_ruled(image, pictures[at], corner, least, size, zoom);
    }
    return image;
}

}  // namespace haft::validate
