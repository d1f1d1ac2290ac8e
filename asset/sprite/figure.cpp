#include "asset/sprite/figure.h"

#include <fmt/core.h>

#include <cmath>

namespace haft {
namespace {

bool has_pixel_like(const Rgba8& pixel, const Tile& tile, const glm::ivec2& near, int slack) {
    if (look_alike(pixel, pixel_or_clear(tile, near))) {
        return true;
    }
    const int stride = std::max(1, slack / 2);
    for (int y = -slack; y <= slack; y += stride) {
        for (int x = -slack; x <= slack; x += stride) {
            if (look_alike(pixel, pixel_or_clear(tile, near + glm::ivec2(x, y)))) {
                return true;
            }
        }
    }
    return false;
}

}  // namespace

Figure figure_of(const Tile& tile) {
    Figure figure{.least = {tile.width, tile.height}};
    for (int y = 0; y < tile.height; ++y) {
        for (int x = 0; x < tile.width; ++x) {
            if (is_opaque(tile.at(x, y))) {
                figure.least = glm::min(figure.least, {x, y});
                figure.most = glm::max(figure.most, {x, y});
                figure.centre += Vec2(x, y);
                ++figure.pixels;
            }
        }
    }
    figure.centre /= std::max(figure.pixels, 1);
    return figure.pixels > 0 ? figure : Figure{};
}

Box frame_bounds(const Sprite& sprite, int frame) {
    Box box;
    for (const PlacedTile& placed : sprite.frames[frame]) {
        const Tile& tile = sprite.tiles[placed.tile];
        if (const Figure figure = figure_of(tile); figure.pixels > 0) {
            box.add(Vec3(position_in_frame(tile, placed, Vec2(figure.least) - 0.5), 0));
            box.add(Vec3(position_in_frame(tile, placed, Vec2(figure.most) + 0.5), 0));
        }
    }
    return box;
}

double usual_figure_size(const Sprite& sprite) {
    std::vector<double> sizes;
    for (int frame = 0; frame < std::ssize(sprite.frames); ++frame) {
        if (const Box box = frame_bounds(sprite, frame); !box.empty()) {
            sizes.push_back(box.longest_side());
        }
    }
    std::sort(sizes.begin(), sizes.end());
    return sizes.empty() ? 0 : sizes[sizes.size() / 2];
}

FlatFrame flat_frame(const Sprite& sprite, int frame) {
    const Box box = frame_bounds(sprite, frame);
    if (box.empty()) {
        return {};
    }
    const glm::ivec2 size(glm::ceil(Vec2(box.size())));
    FlatFrame flat{{std::to_string(frame), size.x, size.y}, Vec2(box.min) + 0.5};
    flat.picture.pixels.resize(static_cast<std::size_t>(size.x) * size.y);
    for (const PlacedTile& placed : sprite.frames[frame]) {
        const Tile& tile = sprite.tiles[placed.tile];
        for (int y = 0; y < tile.height; ++y) {
            for (int x = 0; x < tile.width; ++x) {
                if (is_opaque(tile.at(x, y))) {
                    const Vec2 point = position_in_frame(tile, placed, Vec2(x, y)) - flat.first;
                    const glm::ivec2 to = glm::min(nearest_tile_pixel(point), size - 1);
                    flat.picture.pixels[static_cast<std::size_t>(to.y) * size.x + to.x] =
                        tile.at(x, y);
                }
            }
        }
    }
    return flat;
}

bool is_one_of(const Rgba8& pixel, const std::vector<Rgb8>& colours) {
    for (const Rgb8& colour : colours) {
        if (pixel[0] == colour[0] && pixel[1] == colour[1] && pixel[2] == colour[2]) {
            return is_opaque(pixel);
        }
    }
    return false;
}

Tile cleared_of(Tile tile, const std::vector<Rgb8>& colours) {
    std::ranges::replace_if(
        tile.pixels, [&](const Rgba8& pixel) { return is_one_of(pixel, colours); }, Rgba8{});
    return tile;
}

Rgba8 pixel_or_clear(const Tile& tile, const glm::ivec2& pixel) {
    const bool inside =
        pixel.x >= 0 && pixel.y >= 0 && pixel.x < tile.width && pixel.y < tile.height;
    return inside ? tile.at(pixel.x, pixel.y) : Rgba8{};
}

bool look_alike(const Rgba8& a, const Rgba8& b) {
    constexpr int kAlikeLevels = 40;  // Summed over red, green and blue.
    if (!is_opaque(a) || !is_opaque(b)) {
        return is_opaque(a) == is_opaque(b);
    }
    return std::abs(a[0] - b[0]) + std::abs(a[1] - b[1]) + std::abs(a[2] - b[2]) <= kAlikeLevels;
}

std::string pixel_hex(const Rgba8& pixel) {
    return fmt::format("#{:02x}{:02x}{:02x}", pixel[0], pixel[1], pixel[2]);
}

double unlikeness(const TileWindow& a, const TileWindow& b, int radius, int slack) {
    const int stride = std::max(1, radius / 12);
    int drawn = 0;
    int unlike = 0;
    for (int y = -radius; y <= radius; y += stride) {
        for (int x = -radius; x <= radius; x += stride) {
            const glm::ivec2 in_a = a.centre + glm::ivec2(x, y);
            const glm::ivec2 in_b = b.centre + glm::ivec2(x, y);
            const Rgba8 one = pixel_or_clear(a.tile, in_a);
            const Rgba8 other = pixel_or_clear(b.tile, in_b);
            if (is_opaque(one) || is_opaque(other)) {
                ++drawn;
                if (!has_pixel_like(one, b.tile, in_b, slack) ||
                    !has_pixel_like(other, a.tile, in_a, slack)) {
                    ++unlike;
                }
            }
        }
    }
    return drawn == 0 ? 0 : static_cast<double>(unlike) / drawn;
}

bool hand_stays(const TileWindow& a, const TileWindow& b, double figure_size) {
    const int radius = std::max(2, static_cast<int>(figure_size / 10));
    const int slack = std::max(1, static_cast<int>(std::lround(figure_size / 32)));
    return unlikeness(a, b, radius, slack) <= 0.08;
}

}  // namespace haft
