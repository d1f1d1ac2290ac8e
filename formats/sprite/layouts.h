#pragma once

#include "asset/sprite/sprite_recipe.h"
#include "formats/json/value.h"
#include "formats/sprite/sheet_image.h"

/// The ways in which a sheet is laid out. Each reader throws InputError at the value that is wrong.
namespace haft::formats::sprite_json {

/// A tenth of a second, which is also Aseprite's default.
constexpr double kDefaultFrameTicks = 6;

/// A sprite, and how long its data shows each frame. `ticks` is empty where frames have no time.
struct TimedSprite {
    Sprite sprite;
    std::vector<double> ticks;
};

/// Aseprite's default name for a frame, "TITLE (LAYER) #TAG NUMBER.aseprite", taken apart.
struct AsepriteFrameName {
    std::string title;
    std::string layer;  ///< Only in an export with split layers, or of one layer.
    std::string tag;    ///< Only in an export with split tags, or of one tag.
    int number = kNone;
};

/// Which frame of which Aseprite file each of an atlas's frames was.
struct AtlasOrigin {
    std::vector<int> numbers;       ///< In its file. An export by tags may repeat one.
    std::vector<std::string> tags;  ///< The tag that its name gives, if any.
    bool is_by_tags = false;        ///< Whether some frame is named for a tag that the data lists.
    bool many_files = false;
};

// tile_data.cpp
/// From the keys x, y, w and h.
[[nodiscard]] SheetCell read_cell(const JsonValue& box, const Name& id);
[[nodiscard]] Sprite read_tile_data(const JsonValue& root, const Tile& sheet);

// atlas.cpp
/// Gives tiles and animations, and leaves it to the caller to stand each tile in a frame.
[[nodiscard]] TimedSprite read_atlas(const JsonValue& root, const Tile& sheet,
                                     const SpriteRecipe& recipe, Warnings& warnings);

// aseprite_frames.cpp

/// Empty for a name of another form. `meta` is the export's, or null.
[[nodiscard]] AsepriteFrameName split_frame_name(const std::string& id, const JsonValue* meta);
/// Where each layer has frames of its own, draws them over each other, and leaves one tile a frame.
void merge_split_layers(const JsonValue* meta, const Where& where, TimedSprite& timed,
                        Warnings& warnings);
[[nodiscard]] AtlasOrigin atlas_origin(const std::vector<Tile>& tiles, const JsonValue* meta);

// aseprite.cpp
void read_tags(const JsonValue& meta, const AtlasOrigin& origin, TimedSprite& timed,
               Warnings& warnings);
void mark_hands(std::span<const JsonValue> slices, const AtlasOrigin& origin,
                const SpriteRecipe& recipe, std::vector<Tile>& tiles, Warnings& warnings);

// sprite_reader.cpp
/// Adds an animation, in place of any of its name. Its frames are numbers that exist.
void add_animation(const AnimationRecipe& animation, TimedSprite& timed);

}  // namespace haft::formats::sprite_json
