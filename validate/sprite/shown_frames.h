#pragma once

#include <vector>

#include "asset/sprite/baked_sprite.h"
#include "asset/sprite/projection.h"

namespace haft::validate {

/// A frame that a hold is seen on: one step of one facing, dry or in water.
struct ShownFrame {
    std::size_t step = 0;
    bool back = false;
    bool water = false;
    int frame = 0;  ///< With the water offset.
    int dry_frame = 0;
    int arm = kNone;  ///< Which of the frame's tiles grips.
    Vec2 hand{0};
    /// The frame's tiles, or 2 in a frame of one tile, where a disc of it, the fist, lies on top.
    int layers = 0;
    int arm_layer = kNone;
    int under = 0;    ///< Layers under the item.
    double fist = 0;  ///< The radius of that layer.
    bool between_hands = false;
    bool gripped = true;  ///< False once it is thrown, or where a steady item has no hand on it.
};

/// Front then back, and dry then in water. Frames that draw nothing are left out.
[[nodiscard]] std::vector<ShownFrame> shown_frames(const BakedSprite& baked, const BakedHold& hold);

[[nodiscard]] inline bool holds_marble(const BakedHold& hold) {
    return hold.steps.empty();
}

/// A back sequence that outlasts the front one keeps its last step. Not for a marble.
[[nodiscard]] const HoldStep& hold_step_of(const BakedHold& hold, const ShownFrame& shown);

[[nodiscard]] ItemOrientation shown_orientation(const BakedHold& hold, const ShownFrame& shown);

}  // namespace haft::validate
