#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "asset/sprite/sprite_recipe.h"

namespace haft {

/// The value of `over` for a ball that is held between two hands.
constexpr int kBetweenHands = -99;
constexpr int kCameraSteps = 8;

/// A hold on one frame of one facing.
struct HeldFrame {
    int frame = 0;
    int arm = kNone;  ///< Which of the frame's tiles grips.
    Vec2 hand{0};     ///< Where the item is held, in the frame's pixels, after `steady`.
    int over = 0;     ///< Tiles over the item, from the top. Negative: under it, from the bottom.
    int arrow_over = 0;  ///< The same for the arrow on a bow.
    double fist = 0;     ///< In a frame of one tile, the radius of the disc drawn over the item.
};

/// What is the same on both facings at one step of the front sequence.
struct HoldStep {
    double tilt = 0;   ///< Radians.
    double slide = 0;  ///< This and `offset` are in world units.
    Vec3 offset{0};
    bool aimed = false;
    double draw = 0;                         ///< Of a bow, from 0 to 1.
    std::array<int, kCameraSteps> end_on{};  ///< 1 toward the camera, -1 away, or 0.
};

struct Thrown {
    double middle = 0;
    double length = 0;
    double turns = 0;
};

/// A blow at the moment that it lands, in world units from the stance point.
struct StagedBlow {
    double tick = 0;
    int step = 0;
    Vec3 tip{0};
    Vec3 target{0};  ///< Its stance point.
};

/// What a hold needs to know of its item, in the item's units.
struct HeldShape {
    Box bounds;
    bool bow = false;
    bool along_y = false;  ///< A gun with its barrel along +y. `bounds` is then of it turned to +x.
    double brace = 0;      ///< From a bow's grip to its string at rest, and at full draw.
    double draw_length = 0;
};

struct BakedHold {
    SpriteHoldRecipe recipe;
    int animation = 0;
    std::vector<HoldStep> steps;  ///< Empty for a marble.
    std::vector<HeldFrame> front;
    std::vector<HeldFrame> back;
    std::optional<Thrown> thrown;
    Box reach;  ///< Of the item's tip, in world units: x along the facing, y up, z across.
    HeldShape shape;
    std::optional<StagedBlow> stage;
};

/// An opaque pixel's centre, and the body's half width there, in pixels.
struct BodyPixel {
    double u = 0;
    double v = 0;
    double half = 0;
};

struct FrameBody {
    std::vector<BodyPixel> pixels;  ///< Bottom row first.
    double volume = 0;
};

struct AnimationBody {
    std::string name;
    double rise = 0;
    std::vector<SequenceStep> steps;  ///< With a water frame in place of each placeholder.
};

struct BakedSprite {
    SpriteRecipe recipe;
    Sprite sprite;
    std::map<int, TileGrip> hands;  ///< By tile.
    std::map<int, Vec2> rests;
    std::vector<BakedHold> holds;
    std::vector<FrameBody> bodies;  ///< By frame.
    std::vector<AnimationBody> animation_bodies;
    int standing_frame = 0;
    double figure_size = 0;  ///< The longer side of the usual frame's figure, in pixels.
};

}  // namespace haft
