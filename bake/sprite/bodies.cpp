#include "bake/sprite/bodies.h"

#include <algorithm>
#include <cmath>

#include "asset/sprite/figure.h"
#include "asset/sprite/lookup.h"
#include "bake/sprite/pixel_field.h"
#include "bake/sprite/water.h"
#include "core/names.h"

namespace haft::bake {
namespace {

// Far beyond any sprite, and small enough that a mistyped position cannot exhaust memory.
constexpr double kMostBodyPixels = 8192.0 * 8192.0;

// Tiles that lie between pixels are moved onto the pixels of the first.
std::vector<Vec2> opaque_centres(const Sprite& sprite, const SpriteFrame& frame) {
    std::vector<Vec2> centres;
    for (const PlacedTile& placed : frame) {
        const Tile& tile = sprite.tiles[placed.tile];
        for (int y = 0; y < tile.height; ++y) {
            for (int x = 0; x < tile.width; ++x) {
                if (!is_opaque(tile.at(x, y))) {
                    continue;
                }
                const Vec2 centre = position_in_frame(tile, placed, Vec2(x, y));
                const Vec2 anchor = centres.empty() ? centre : centres.front();
                centres.push_back(anchor + glm::floor(centre - anchor + 0.5 + 1e-9));
            }
        }
    }
    return centres;
}

PixelField silhouette_depths(const BakedSprite& baked, int frame) {
    const Box box = frame_bounds(baked.sprite, frame);
    if (!box.empty() && !((box.size().x + 2) * (box.size().y + 2) <= kMostBodyPixels)) {
        throw InputError(baked.recipe.where,
                         "the tiles of frame " + std::to_string(frame) +
                             " spread over more than 8192 by 8192 pixels; check their positions");
    }
    return depth_field(opaque_centres(baked.sprite, baked.sprite.frames[frame]));
}

// A ball that is off the ridges lies inside one that is on them, so every pixel may have one and
// no ridge need be traced. The highest ball over p has the most r^2 - |p - q|^2, which is the
// same envelope as the distance field's, upside down.
FrameBody inflated_body(const PixelField& distances, const SpriteView& view) {
    PixelField depths = distances;
    for (double& value : depths.values) {
        const double radius = std::max(value - 0.5, 0.0);
        value = -radius * radius;
    }
    lower_envelope(depths);

    FrameBody body;
    for (int y = distances.height - 1; y >= 0; --y) {
        for (int x = 0; x < distances.width; ++x) {
            if (distances.at(x, y) > 0) {
                const double half = std::sqrt(-depths.at(x, y));
                body.pixels.push_back({distances.first.x + x, distances.first.y + y, half});
                body.volume += 2 * half * view.pixel_across * view.pixel_across * view.pixel_up;
            }
        }
    }
    return body;
}

AnimationBody& named_body(std::vector<AnimationBody>& bodies, const std::string& name,
                          const Where& where) {
    const auto found = std::ranges::find(bodies, name, &AnimationBody::name);
    if (found == bodies.end()) {
        std::vector<std::string> names(bodies.size());
        std::ranges::transform(bodies, names.begin(), &AnimationBody::name);
        throw InputError(where,
                         "the sprite has no animation \"" + name + "\"" + suggest(name, names));
    }
    return *found;
}

std::vector<AnimationBody> bodies_of_animations(const BakedSprite& baked) {
    const Sprite& sprite = baked.sprite;
    std::vector<AnimationBody> bodies;
    bodies.reserve(sprite.animations.size());
    for (const SpriteAnimation& animation : sprite.animations) {
        bodies.push_back({animation.name, 0, sprite.sequences[animation.front].steps});
    }
    for (const auto& [name, rise] : baked.recipe.rise) {
        named_body(bodies, name, rise.where).rise = rise.value;
    }
    for (const Name& name : baked.recipe.placeholders) {
        named_body(bodies, name.value, name.where);
        if (!sprite.water_offset) {
            throw InputError(name.where, "the sprite has no water frames to stand in for \"" +
                                             name.value +
                                             "\"; give its data a waterOffset, or remove this");
        }
    }
    for (AnimationBody& body : bodies) {
        const bool listed =
            std::ranges::count(baked.recipe.placeholders, body.name, &Name::value) > 0;
        for (SequenceStep& step : body.steps) {
            if (listed || baked.bodies[step.frame].pixels.empty()) {
                step.frame = frame_in_water(sprite, step.frame).value_or(step.frame);
            }
        }
    }
    return bodies;
}

int standing_frame_of(const BakedSprite& baked) {
    if (const auto& written = baked.recipe.standing) {
        const int frame = chosen_frames(baked.sprite, written->value, written->where).front();
        if (baked.bodies[frame].pixels.empty()) {
            throw InputError(written->where,
                             "frame " + std::to_string(frame) +
                                 " draws nothing; name one in which the sprite stands");
        }
        return frame;
    }
    for (const char* glob : {"*[Ii][Dd][Ll][Ee]*", "*[Ss][Tt][Aa][Nn][Dd]*", "*"}) {
        for (const AnimationBody& body : baked.animation_bodies) {
            if (glob_matches(glob, body.name) &&
                !baked.bodies[body.steps[0].frame].pixels.empty()) {
                return body.steps[0].frame;
            }
        }
    }
    const auto drawn = std::ranges::find_if(
        baked.bodies, [](const FrameBody& body) { return !body.pixels.empty(); });
    return drawn == baked.bodies.end() ? 0 : static_cast<int>(drawn - baked.bodies.begin());
}

}  // namespace

void bake_bodies(BakedSprite& baked) {
    baked.bodies.resize(baked.sprite.frames.size());
    for (int frame = 0; frame < std::ssize(baked.bodies); ++frame) {
        baked.bodies[frame] = inflated_body(silhouette_depths(baked, frame), baked.recipe.view);
    }
    baked.animation_bodies = bodies_of_animations(baked);
    baked.standing_frame = standing_frame_of(baked);
}

}  // namespace haft::bake
