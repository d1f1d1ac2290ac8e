#pragma once

#include <cmath>

#include "asset/sprite/sprite_recipe.h"

// Lines on a sprite, and directions in its world: x along the facing, y up, z to its right.
// Camera steps are 45 degrees apart. The game's views are the even ones: 0 shows front frames,
// 2 back frames, 4 back frames mirrored and 6 front frames mirrored. Steps 1 and 5 look across the
// body, and 3 and 7 along the facing.
// A side or a top view has no such camera. Its x and y lie in the picture, and in a top view that y
// is the world's z: see in_world().
namespace haft {

/// With square pixels, each one world unit.
[[nodiscard]] inline SpriteView flat_view(ViewKind kind) {
    return {.pixel_across = 1, .pixel_up = 1, .elevation = 0, .kind = kind};
}

[[nodiscard]] inline bool is_flat(const SpriteView& view) {
    return view.kind != ViewKind::kIsometric;
}

/// A line in a frame's u and v, as so far along the facing and so far upward, or to the sprite's
/// right in a top view.
[[nodiscard]] inline Vec2 along_facing(const Vec2& line, const SpriteView& view) {
    return {glm::dot(line, view.facing), view.facing.x * line.y - view.facing.y * line.x};
}

/// The other way.
[[nodiscard]] inline Vec2 along_frame(const Vec2& line, const SpriteView& view) {
    return view.facing * line.x + Vec2(-view.facing.y, view.facing.x) * line.y;
}

/// Lays the plane of the tilt level, for a top view.
[[nodiscard]] inline Vec3 in_world(const Vec3& point, const SpriteView& view) {
    return view.kind == ViewKind::kTop ? Vec3(point.x, -point.z, point.y) : point;
}

/// An item is end-on where the cosine between its length and the camera's direction passes this.
constexpr double kEndOnCosine = 0.8;

/// The tilt, in the plane of the facing, of a line drawn so many pixels forward and upward.
/// An isometric view takes pixels as square, as the games that read it do.
[[nodiscard]] inline double drawn_tilt(double forward, double upward, const SpriteView& view) {
    if (is_flat(view)) {
        const Vec2 pixel(view.pixel_across, view.pixel_up);
        const Vec2 line = along_facing(along_frame({forward, upward}, view) * pixel, view);
        return std::atan2(line.y, line.x);
    }
    return std::atan2((upward + forward * std::sin(view.elevation)) / std::cos(view.elevation),
                      std::numbers::sqrt2 * forward);
}

/// The same in the plane across the body, where a level line draws rising to the far side.
[[nodiscard]] inline double across_tilt(double forward, double upward, const SpriteView& view) {
    const double run = view.pixel_across * forward;
    const double rise = view.pixel_up * upward - run * std::sin(view.elevation);
    return std::atan2(rise / std::cos(view.elevation), std::numbers::sqrt2 * run);
}

[[nodiscard]] constexpr int camera_step(bool back, bool mirrored) {
    if (mirrored) {
        return back ? 4 : 6;
    }
    return back ? 2 : 0;
}

[[nodiscard]] constexpr bool step_is_mirrored(int step) {
    return step >= 4;
}

/// The unit vector toward the camera.
[[nodiscard]] inline Vec3 toward_camera(int step, const SpriteView& view) {
    const double azimuth = -(step + 1) * kPi / 4;
    const double level = std::cos(view.elevation);
    return {level * std::cos(azimuth), std::sin(view.elevation), level * std::sin(azimuth)};
}

/// A vector of the world as u right and v down in pixels, and world units toward the camera.
[[nodiscard]] inline Vec3 on_screen(const Vec3& world, int step, const SpriteView& view) {
    if (is_flat(view)) {
        const Vec2 line = along_frame(world, view);
        const double side = step_is_mirrored(step) ? -1 : 1;
        return {side * line.x / view.pixel_across, line.y / view.pixel_up, -side * world.z};
    }
    const double azimuth = -(step + 1) * kPi / 4;
    const Vec3 toward = toward_camera(step, view);
    const Vec3 right(std::sin(azimuth), 0, -std::cos(azimuth));
    return {glm::dot(world, right) / view.pixel_across,
            -glm::dot(world, glm::cross(toward, right)) / view.pixel_up, glm::dot(world, toward)};
}

/// An item's orientation in a hand, in radians.
struct ItemOrientation {
    double tilt = 0;
    double roll = 0;
    bool across = false;
};

[[nodiscard]] inline ItemOrientation hold_orientation(const SpriteHoldRecipe& recipe, double tilt) {
    return {tilt, radians(recipe.roll.value_or(0)), recipe.across};
}

/// The item's x, y and z in the world, as columns. An across item changes sides with a mirror.
[[nodiscard]] inline Mat3 item_axes(const ItemOrientation& orientation, bool mirrored = false) {
    const double side = orientation.across && mirrored ? -1 : 1;
    const Vec3 level = orientation.across ? Vec3(0, 0, side) : Vec3(1, 0, 0);
    const Vec3 up(0, 1, 0);
    const Vec3 along = level * std::cos(orientation.tilt) + up * std::sin(orientation.tilt);
    const Vec3 unrolled = up * std::cos(orientation.tilt) - level * std::sin(orientation.tilt);
    const Vec3 top = unrolled * std::cos(orientation.roll) +
                     glm::cross(along, unrolled) * (side * std::sin(orientation.roll));
    return {along, top, glm::cross(along, top)};
}

/// From the hand to the item's origin, in the world. `slide` and `offset` are in world units.
[[nodiscard]] inline Vec3 item_origin(const ItemOrientation& orientation, double slide, Vec3 offset,
                                      bool mirrored = false) {
    offset.x += slide;
    offset.z *= orientation.across && mirrored ? -1 : 1;
    return item_axes(orientation, mirrored) * offset;
}

/// 1 where the item is end-on toward the camera, -1 where it is end-on away, or 0.
[[nodiscard]] inline int end_on(const ItemOrientation& orientation, int step,
                                const SpriteView& view) {
    const double cosine =
        glm::dot(item_axes(orientation, step_is_mirrored(step))[0], toward_camera(step, view));
    if (is_flat(view) || std::abs(cosine) <= kEndOnCosine) {
        return 0;
    }
    return cosine > 0 ? 1 : -1;
}

/// Where a point of a frame stands in the plane of the facing, as seen from an unmirrored view.
[[nodiscard]] inline Vec3 in_facing_plane(const Vec2& point, bool back, const SpriteView& view) {
    if (is_flat(view)) {
        return {along_facing(point * Vec2(view.pixel_across, view.pixel_up), view), 0};
    }
    const double run = -point.x * view.pixel_across;
    const double dip = (back ? -run : run) * std::sin(view.elevation);
    return {std::numbers::sqrt2 * run, (dip - point.y * view.pixel_up) / std::cos(view.elevation),
            0};
}

}  // namespace haft
