#include "validate/sprite/flat_item.h"

#include <algorithm>
#include <cmath>

#include "geometry/render/render.h"

namespace haft::validate {
namespace {

/// The pixels of `image` that `box` touches: left, top, and one past right and bottom.
glm::ivec4 pixels_touched(const Image& image, const Box& box) {
    const Vec2 size(image.width, image.height);
    return {glm::ivec2(glm::clamp(glm::floor(Vec2(box.min)), Vec2(0), size)),
            glm::ivec2(glm::clamp(glm::ceil(Vec2(box.max)), Vec2(0), size))};
}

// `color` was drawn on black, so it is already weighted by its cover. Squares stand in for light.
void lay_over_backdrop(Rgb& pixel, const Rgb& color, double cover) {
    if (cover >= 1) {
        pixel = color;
        return;
    }
    for (std::size_t channel = 0; channel < pixel.size(); ++channel) {
        const double light =
            color[channel] * color[channel] + (1 - cover) * pixel[channel] * pixel[channel];
        pixel[channel] = static_cast<std::uint8_t>(std::min(255L, std::lround(std::sqrt(light))));
    }
}

}  // namespace

Mat4 frame_from_item(const BakedSprite& baked, const BakedHold& hold, const ShownFrame& shown,
                     bool mirrored) {
    const SpriteView& view = baked.recipe.view;
    const auto seen = [&](const Vec3& world) {
        const Vec3 position = on_screen(world, camera_step(shown.back, mirrored), view);
        return Vec3(position.x, position.y, position.z / view.pixel_across);
    };
    const HoldStep& step = hold_step_of(hold, shown);
    const ItemOrientation orientation = shown_orientation(hold, shown);
    const Mat3 axes = item_axes(orientation, mirrored) * baked.recipe.item_scale;
    const Vec3 hand(mirrored ? -shown.hand.x : shown.hand.x, shown.hand.y, 0);
    return {Vec4(seen(axes[0]), 0), Vec4(seen(axes[1]), 0), Vec4(seen(axes[2]), 0),
            Vec4(hand + seen(item_origin(orientation, step.slide, step.offset, mirrored)), 1)};
}

void draw_flat_item(Image& image, const Mesh& item, const Mat4& image_from_item) {
    Mat4 upright(1);
    upright[1][1] = -1;
    RasterScene scene;
    scene.meshes.push_back(
        {.mesh = transformed(item, upright * image_from_item), .shading = Shading::kMetal});
    const Box box = bounds(scene.meshes[0].mesh.positions);
    const glm::ivec4 area =
        pixels_touched(image, {{box.min.x, -box.max.y, 0}, {box.max.x, -box.min.y, 0}});
    const int width = area.z - area.x;
    const int height = area.w - area.y;
    if (width <= 0 || height <= 0) {
        return;
    }
    const Camera camera{.target = {area.x + width / 2.0, -area.y - height / 2.0, box.centre().z},
                        .span = static_cast<double>(height),
                        .width = width,
                        .height = height};
    const Cutout lit = render_cutout(scene, camera);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            if (const float cover = lit.cover[static_cast<std::size_t>(y) * width + x]; cover > 0) {
                lay_over_backdrop(image.at(area.x + x, area.y + y), lit.on_black.at(x, y), cover);
            }
        }
    }
}

void draw_marble(Image& image, const Vec2& centre, double radius) {
    const glm::ivec4 area =
        pixels_touched(image, {Vec3(centre - radius - 1.0, 0), Vec3(centre + radius + 1.0, 0)});
    for (int y = area.y; y < area.w; ++y) {
        for (int x = area.x; x < area.z; ++x) {
            const Vec2 at = (Vec2(x, y) + 0.5 - centre) / radius;
            const double cover = std::clamp((1 - glm::length(at)) * radius + 0.5, 0.0, 1.0);
            const double from_light = glm::distance(at, Vec2(-0.35, -0.42));
            const double shade = 8 + 30 * std::exp(-2 * from_light * from_light) +
                                 170 * std::exp(-45 * from_light * from_light);
            const auto grey = static_cast<std::uint8_t>(shade * std::sqrt(cover));
            lay_over_backdrop(image.at(x, y), {grey, grey, grey}, cover);
        }
    }
}

}  // namespace haft::validate
