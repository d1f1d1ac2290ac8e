#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "asset/recipe/item_recipe.h"
#include "asset/sprite/sprite.h"

namespace haft {

/// One value for every frame, and others by frame number.
template <typename Value>
struct ByFrame {
    std::optional<Value> all;
    std::map<int, Located<Value>> frames;
    /// By a frame's name or a glob. Baking moves these into `frames`.
    std::vector<std::pair<Name, Value>> named;

    [[nodiscard]] std::optional<Value> at(int frame) const {
        const auto own = frames.find(frame);
        return own != frames.end() ? own->second.value : all;
    }
};

/// Which of a frame's arms grips: the one drawn first, or last.
enum class Arm { kFirst, kLast };

/// An `over` of "all".
constexpr int kEveryTileOver = 1'000'000;

struct ThrownRecipe {
    std::optional<double> middle;  ///< In item units. Absent: from the baked item.
    std::optional<double> length;
    double turns = 1;
};

/// A time in a sequence: an event's label, or a tick.
using SequenceMoment = Located<std::variant<double, std::string>>;

/// A blow, for which haft finds where the target stands. Lengths are world units.
struct StageRecipe {
    Where where;
    std::optional<SequenceMoment> on;  ///< Absent: the only event, or else the furthest reach.
    std::optional<Name> recoil_of;     ///< The hold whose blow this one starts from.
    double radius = 0;                 ///< From the target's middle to where it is struck.
    std::optional<double> height;      ///< Of that spot. Absent: the target shares the ground.
};

struct SpriteHoldRecipe {
    Name animation;
    Name item;            ///< One of the recipe's items, unless it is a marble.
    bool marble = false;  ///< A ball that the game draws, and that needs no item.
    Arm front = Arm::kFirst;
    Arm back = Arm::kFirst;
    bool two = false;
    ByFrame<double> tilt;  ///< Degrees.
    ByFrame<double> slide;
    ByFrame<Vec3> offset;
    ByFrame<double> wrist;  ///< Degrees added to the forearm's angle.
    ByFrame<double> draw;   ///< Of a bow, from 0 to 1.
    std::optional<int> over_front;
    std::optional<int> over_back;
    ByFrame<int> over;  ///< Where a frame has its own.
    bool across = false;
    std::optional<double> roll;          ///< Degrees.
    std::optional<Located<int>> steady;  ///< A step of the sequence.
    std::optional<ThrownRecipe> thrown;
    bool aims = false;
    std::optional<double> max_tilt_step;  ///< Degrees.
    bool hand_hidden = false;
    std::optional<double> radius;
    std::vector<Located<int>> both_hands;  ///< Frame numbers.
    std::optional<StageRecipe> stage;
};

/// A pixel of a tile, and the forearm's angle there: 0 along the facing, 90 up.
struct TileGrip {
    Vec2 pixel{0};
    double forearm_degrees = 0;
    bool traced = false;  ///< The angle was read from the art, and not from the recipe.
};

/// A sheet cut into equal cells, row by row, each one frame.
struct SheetGrid {
    int cell_width = 0;
    int cell_height = 0;
    glm::ivec2 margin{0};   ///< Before the first cell.
    glm::ivec2 spacing{0};  ///< Between cells.
};

/// A frame's number, or its name, or a glob of names.
using FrameChoice = std::variant<int, Name>;

/// An animation that the recipe defines, for a sheet whose data has none.
struct AnimationRecipe {
    Name name;
    std::vector<FrameChoice> frames;
    std::vector<FrameChoice> back_frames;  ///< Empty: the same.
    std::vector<double> ticks;             ///< One for all, or one each.
    bool loop = false;
    std::vector<SequenceEvent> events;
};

struct Platform {
    double x = 0;
    double z = 0;
    double half_x = 0;
    double half_z = 0;
    double top = 0;
};

struct SpriteRecipe {
    std::string name;
    Where where;
    std::optional<Located<std::filesystem::path>> data;
    std::optional<Located<std::filesystem::path>> sheet;
    std::optional<Located<SheetGrid>> grid;
    std::vector<Rgb8> background;  ///< Colours of the sheet that count as empty.
    std::optional<Vec2> stance;    ///< In a one-tile frame, from its top left corner.
    bool faces_right = false;      ///< The art is mirrored to face left.
    std::optional<Name> hand_slice;
    std::vector<AnimationRecipe> animations;
    SpriteView view;
    double item_scale = 1;
    bool fit_item_scale = false;  ///< None is written, so baking may choose one.
    std::vector<Rgb8> hand_colors;
    std::optional<Rgb8> marker_color;
    std::map<std::string, Located<TileGrip>> grips;  ///< By tile.
    std::map<std::string, Located<Vec2>> rests;
    std::map<std::string, Located<double>> rise;   ///< By animation.
    std::optional<Located<FrameChoice>> standing;  ///< The frame of the body at rest.
    std::vector<Name> placeholders;
    std::vector<Name> sleeves;
    std::vector<SpriteHoldRecipe> holds;
    std::vector<Platform> platforms;
};

}  // namespace haft
