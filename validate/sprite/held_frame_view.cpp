#include "validate/sprite/held_frame_view.h"

#include <algorithm>
#include <cmath>

#include "validate/sprite/flat_item.h"
#include "validate/sprite/hand_pixels.h"

namespace haft::validate {
namespace {

constexpr Rgb kGripMarkColor{60, 255, 140};
constexpr Rgb kGripMarkEdge{10, 30, 20};

Vec2 as_viewed(const HeldFrameView& view, const Vec2& point) {
    return {view.mirrored ? -point.x : point.x, point.y};
}

// The sheet draws pixels square, which would make an oval of a ball.
double marble_radius_in_pixels(const HeldFrameView& view) {
    const SpriteView& pixels = view.baked.recipe.view;
    return view.hold.recipe.radius.value_or(2.4) / std::sqrt(pixels.pixel_across * pixels.pixel_up);
}

bool draws_item_mesh(const HeldFrameView& view) {
    const bool gone = view.hold.thrown && !view.shown.gripped;
    return view.item != nullptr && !holds_marble(view.hold) && !gone;
}

bool layer_is_under_item(const HeldFrameView& view, int layer) {
    const ShownFrame& shown = view.shown;
    const SpriteFrame& frame = view.baked.sprite.frames[shown.frame];
    if (shown.between_hands) {
        // The arms go over the ball, and so does the head: whatever is centred above it.
        return frame.size() == 1
                   ? layer == 0
                   : !view.baked.hands.contains(frame[layer].tile) &&
                         frame[layer].centre.y > shown.hand.y - marble_radius_in_pixels(view);
    }
    if (!holds_marble(view.hold)) {
        const int end = end_on(shown_orientation(view.hold, shown),
                               camera_step(shown.back, view.mirrored), view.baked.recipe.view);
        if (end != 0) {
            return end > 0;
        }
    }
    return layer < shown.under;
}

std::vector<glm::ivec2> every_tile_pixel(const Tile& tile) {
    std::vector<glm::ivec2> pixels;
    pixels.reserve(tile.pixels.size());
    for (int at = 0; at < std::ssize(tile.pixels); ++at) {
        pixels.emplace_back(at % tile.width, at / tile.width);
    }
    return pixels;
}

std::vector<glm::ivec2> lone_tile_hands(const HeldFrameView& view, int index) {
    const BakedSprite& baked = view.baked;
    const Tile& tile = baked.sprite.tiles[index];
    const auto grip = baked.hands.find(index);
    const auto rest = baked.rests.find(index);
    const bool both =
        rest != baked.rests.end() && (view.hold.recipe.two || view.shown.between_hands);
    std::vector<glm::ivec2> pixels = every_tile_pixel(tile);
    std::erase_if(pixels, [&](const glm::ivec2& pixel) {
        const auto near = [&](const Vec2& hand) {
            return glm::distance(Vec2(pixel), hand) <= view.shown.fist;
        };
        return !(grip != baked.hands.end() && near(grip->second.pixel)) &&
               !(both && near(rest->second));
    });
    return pixels;
}

void fill_sprite_pixel(Image& image, const Vec2& centre, double zoom, const Rgba8& color) {
    const glm::ivec2 from = glm::max(nearest_tile_pixel(centre - zoom / 2), 0);
    const glm::ivec2 to =
        glm::min(nearest_tile_pixel(centre + zoom / 2), glm::ivec2(image.width, image.height));
    for (int y = from.y; y < to.y && from.x < to.x; ++y) {
        if (color[3] == UINT8_MAX) {
            std::fill_n(&image.at(from.x, y), to.x - from.x, Rgb{color[0], color[1], color[2]});
            continue;
        }
        for (int x = from.x; x < to.x; ++x) {
            Rgb& pixel = image.at(x, y);
            for (std::size_t channel = 0; channel < pixel.size(); ++channel) {
                pixel[channel] = static_cast<std::uint8_t>(
                    (color[channel] * color[3] + pixel[channel] * (255 - color[3])) / 255);
            }
        }
    }
}

void draw_frame_layer(Image& image, const HeldFrameView& view, int layer, const Vec2& stance,
                      double zoom) {
    const SpriteFrame& frame = view.baked.sprite.frames[view.shown.frame];
    const bool only_hands = layer == std::ssize(frame);
    const PlacedTile& placed = frame[only_hands ? 0 : layer];
    const Tile& tile = view.baked.sprite.tiles[placed.tile];
    for (const glm::ivec2& pixel :
         only_hands ? lone_tile_hands(view, placed.tile) : every_tile_pixel(tile)) {
        if (const Rgba8& color = tile.at(pixel.x, pixel.y); color[3] > 0) {
            const Vec2 position = as_viewed(view, position_in_frame(tile, placed, Vec2(pixel)));
            fill_sprite_pixel(image, stance + position * zoom, zoom, color);
        }
    }
}

}  // namespace

Box held_frame_bounds(const HeldFrameView& view) {
    Box box;
    const auto add = [&](const Vec2& point, const Vec2& half) {
        box.add(Vec3(as_viewed(view, point) - half, 0));
        box.add(Vec3(as_viewed(view, point) + half, 0));
    };
    for (const PlacedTile& placed : view.baked.sprite.frames[view.shown.frame]) {
        const Tile& tile = view.baked.sprite.tiles[placed.tile];
        for (const glm::ivec2& pixel : every_tile_pixel(tile)) {
            if (is_opaque(tile.at(pixel.x, pixel.y))) {
                add(position_in_frame(tile, placed, Vec2(pixel)), Vec2(0.5));
            }
        }
    }
    add(view.shown.hand, Vec2(holds_marble(view.hold) ? marble_radius_in_pixels(view) : 0.5));
    if (draws_item_mesh(view)) {
        const Mat4 matrix = frame_from_item(view.baked, view.hold, view.shown, view.mirrored);
        for (const Mesh* mesh : {view.item, view.arrow}) {
            for (std::size_t at = 0; mesh != nullptr && at < mesh->positions.size(); ++at) {
                box.add(transform_point(matrix, mesh->positions[at]));
            }
        }
    }
    return box;
}

void draw_held_frame(Image& image, const HeldFrameView& view, const Vec2& stance, double zoom) {
    const auto draw_layers = [&](bool under) {
        for (int layer = 0; layer < view.shown.layers; ++layer) {
            if (layer_is_under_item(view, layer) == under) {
                draw_frame_layer(image, view, layer, stance, zoom);
            }
        }
    };
    const Vec2 hand = stance + as_viewed(view, view.shown.hand) * zoom;
    const auto draw_mesh = [&](const Mesh* mesh) {
        Mat4 image_from_frame(zoom);
        image_from_frame[3] = Vec4(stance, 0, 1);
        if (mesh != nullptr && draws_item_mesh(view)) {
            draw_flat_item(image, *mesh,
                           image_from_frame *
                               frame_from_item(view.baked, view.hold, view.shown, view.mirrored));
        }
    };
    const bool arrow_on_top =
        (view.shown.back ? view.hold.back : view.hold.front)[view.shown.step].arrow_over == 0;
    draw_layers(true);
    draw_mesh(view.item);
    draw_mesh(arrow_on_top ? nullptr : view.arrow);
    if (holds_marble(view.hold)) {
        draw_marble(image, hand, marble_radius_in_pixels(view) * zoom);
    }
    draw_layers(false);
    draw_mesh(arrow_on_top ? view.arrow : nullptr);
    // Small enough to leave the fist around it in sight.
    draw_stroke(image, {hand, hand + 0.01}, 5.5, kGripMarkEdge);
    draw_stroke(image, {hand, hand + 0.01}, 3.5, kGripMarkColor);
}

}  // namespace haft::validate
