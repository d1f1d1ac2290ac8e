#pragma once

#include <algorithm>

#include "asset/sprite/baked_sprite.h"

namespace haft {

constexpr Rgba8 kTestSkin{245, 173, 222, 255};
constexpr Rgba8 kTestCloth{20, 60, 200, 255};

inline Tile cloth_tile(const std::string& id, int width, int height) {
    return {id, width, height,
            std::vector<Rgba8>(static_cast<std::size_t>(width) * height, kTestCloth)};
}

/// A torso under an arm that ends in a fist of 3 by 3 pixels, the same on four frames. Frames 0 to
/// 2 are the front sequence and 3 the back. A level spear lies between the two tiles.
inline BakedSprite sprite_with_spear() {
    BakedSprite baked;
    baked.recipe.name = "unit";
    baked.recipe.hand_colors = {{kTestSkin[0], kTestSkin[1], kTestSkin[2]}};
    Tile arm = cloth_tile("arm", 7, 3);
    for (std::ptrdiff_t row = 0; row < 3; ++row) {
        std::fill_n(arm.pixels.begin() + row * 7, 3, kTestSkin);
    }
    baked.sprite.tiles = {cloth_tile("torso", 20, 30), arm};
    baked.sprite.frames.assign(4, {{0, {0, -15}}, {1, {3.5, -15.5}}});
    baked.sprite.sequences = {{"front", {{0}, {1}, {2}}}, {"back", {{3}, {3}, {3}}}};
    baked.sprite.animations = {{"Poke", 0, 1}};
    baked.hands[1] = {{1, 1}, 0};

    BakedHold hold;
    hold.recipe.item.value = "spear";
    hold.steps.resize(3);
    const Vec2 hand(1.5, -15.5);
    hold.front = {{0, 1, hand, 1}, {1, 1, hand, 1}, {2, 1, hand, 1}};
    hold.back.assign(3, {3, 1, hand, 1});
    baked.holds = {hold};
    return baked;
}

/// Frames 4 to 7: the dry ones with a ripple at `layer` in the stack.
inline void add_water_frames(BakedSprite& baked, int layer) {
    Sprite& sprite = baked.sprite;
    sprite.tiles.push_back(cloth_tile("ripple", 20, 2));
    sprite.water_offset = 4;
    SpriteFrame frame = sprite.frames[0];
    frame.insert(frame.begin() + layer, {2, {0, -1}});
    sprite.frames.resize(8, frame);
}

/// Makes each frame the arm alone.
inline void keep_one_tile(BakedSprite& baked) {
    for (SpriteFrame& frame : baked.sprite.frames) {
        frame.erase(frame.begin());
    }
    for (auto* facing : {&baked.holds[0].front, &baked.holds[0].back}) {
        for (HeldFrame& held : *facing) {
            held.arm = 0;
            held.fist = 1.5;
        }
    }
}

}  // namespace haft
