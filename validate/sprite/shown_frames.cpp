#include "validate/sprite/shown_frames.h"

#include <algorithm>

namespace haft::validate {
namespace {

bool frame_draws_something(const Sprite& sprite, int frame) {
    return frame >= 0 && frame < std::ssize(sprite.frames) &&
           std::ranges::any_of(sprite.frames[frame], [&](const PlacedTile& placed) {
               return std::ranges::any_of(sprite.tiles[placed.tile].pixels, is_opaque);
           });
}

// Water adds and swaps tiles, so the arm's place in the stack does not carry over from dry land.
int arm_in_water(const BakedSprite& baked, const SpriteFrame& frame, Arm which) {
    int arm = frame.size() == 1 ? 0 : kNone;
    for (int at = 0; at < std::ssize(frame); ++at) {
        if (baked.hands.contains(frame[at].tile) && (arm == kNone || which == Arm::kLast)) {
            arm = at;
        }
    }
    return arm;
}

void move_into_water(ShownFrame& shown, const BakedSprite& baked, const BakedHold& hold) {
    const Sprite& sprite = baked.sprite;
    const SpriteFrame& frame = sprite.frames[shown.frame];
    shown.arm = arm_in_water(baked, frame, shown.back ? hold.recipe.back : hold.recipe.front);
    if (shown.arm == kNone || hold.recipe.steady || holds_marble(hold)) {
        return;
    }
    const PlacedTile& arm = frame[shown.arm];
    if (const auto grip = baked.hands.find(arm.tile); grip != baked.hands.end()) {
        shown.hand = position_in_frame(sprite.tiles[arm.tile], arm, grip->second.pixel);
    }
}

void stack_layers(ShownFrame& shown, const Sprite& sprite, int over) {
    const int tiles = static_cast<int>(sprite.frames[shown.frame].size());
    shown.layers = tiles == 1 ? 2 : tiles;
    shown.arm_layer = tiles == 1 ? 1 : shown.arm;
    shown.under = std::clamp(over < 0 ? -over : shown.layers - over, 0, shown.layers);
    shown.between_hands = over == kBetweenHands;
}

}  // namespace

std::vector<ShownFrame> shown_frames(const BakedSprite& baked, const BakedHold& hold) {
    const Sprite& sprite = baked.sprite;
    std::vector<ShownFrame> frames;
    const auto add_facing = [&](bool back, bool water) {
        const std::vector<HeldFrame>& facing = back ? hold.back : hold.front;
        const SpriteAnimation& animation = sprite.animations[hold.animation];
        const Sequence& sequence = sprite.sequences[back ? animation.back : animation.front];
        for (std::size_t step = 0; step < facing.size(); ++step) {
            const HeldFrame& held = facing[step];
            const int dry = sequence.steps[step].frame;
            const int frame = dry + (water ? sprite.water_offset.value_or(0) : 0);
            if (!frame_draws_something(sprite, frame)) {
                continue;
            }
            ShownFrame shown{step, back, water, frame, dry, held.arm, held.hand};
            shown.gripped = held.arm != kNone;
            if (water && shown.gripped) {
                move_into_water(shown, baked, hold);
            }
            // A lone tile has two layers, and with no fist both go over the item.
            const bool all = sprite.frames[frame].size() == 1 && held.fist == 0 && held.over > 0;
            stack_layers(shown, sprite, all ? kEveryTileOver : held.over);
            shown.fist = held.fist;
            frames.push_back(shown);
        }
    };
    add_facing(false, false);
    add_facing(true, false);
    if (sprite.water_offset) {
        add_facing(false, true);
        add_facing(true, true);
    }
    return frames;
}

const HoldStep& hold_step_of(const BakedHold& hold, const ShownFrame& shown) {
    return hold.steps[std::min(shown.step, hold.steps.size() - 1)];
}

ItemOrientation shown_orientation(const BakedHold& hold, const ShownFrame& shown) {
    return hold_orientation(hold.recipe, hold_step_of(hold, shown).tilt);
}

}  // namespace haft::validate
