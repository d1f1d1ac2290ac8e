#pragma once

#include <filesystem>

#include "asset/recipe/recipe.h"
#include "formats/json/value.h"

/// The readers of a recipe's sections. Each throws InputError at the value that is wrong.
namespace haft::formats::recipe_json {

/// The top-level keys that items inherit.
struct ItemContext {
    std::filesystem::path folder;
    Palette palette;
    SimplifySettings defaults;
    std::optional<License> license;
    FinishRecipe finish;
    GameAssets game;
};

/// Reads each of a list's elements, or a single value as a list of one.
template <typename Reader>
[[nodiscard]] auto read_each(const JsonValue& value, Reader reader) {
    std::vector<decltype(reader(value))> list;
    list.reserve(value.as_one_or_more().size());
    for (const JsonValue& element : value.as_one_or_more()) {
        list.push_back(reader(element));
    }
    return list;
}

// values.cpp
/// The key of an item, a body or a socket, which goes into pairings' and files' names.
[[nodiscard]] std::string read_entry_name(const JsonValue& entry);
[[nodiscard]] std::vector<Name> read_names(const JsonValue& value);
[[nodiscard]] Located<std::filesystem::path> read_path(const JsonValue& value,
                                                       const std::filesystem::path& folder);
/// From the keys `source`, `node` and `unit`.
[[nodiscard]] ModelSource read_source(const JsonFields& fields,
                                      const std::filesystem::path& folder);
/// "+x" to "-z", or a vector of any length but 0.
[[nodiscard]] Vec3 read_axis(const JsonValue& value);
[[nodiscard]] Frame read_frame(const JsonValue& value);
[[nodiscard]] Fist read_fist(const JsonValue& value);
[[nodiscard]] License read_license(const JsonValue& value);
[[nodiscard]] ClosureRecipe read_closure(const JsonFields& fields);
[[nodiscard]] CheckOverrides read_check(const JsonValue& value);
[[nodiscard]] std::vector<TouchRecipe> read_touches(const JsonValue& value);

// paint.cpp
[[nodiscard]] Rgb8 read_hex_color(const JsonValue& value);
[[nodiscard]] Palette read_palette(const JsonFields& top);
[[nodiscard]] Name read_tone(const JsonValue& value, const Palette& palette);
[[nodiscard]] std::vector<PartRegion> read_parts(const JsonValue& value);
/// Adds the rules' gems to `finish`.
[[nodiscard]] Paint read_paint(const JsonValue& value, const Palette& palette,
                               FinishRecipe& finish);

// finish.cpp
/// Keys that `value` leaves out stay as in `inherited`.
[[nodiscard]] FinishRecipe read_finish(const JsonValue& value, const FinishRecipe& inherited);
[[nodiscard]] TextureFormat read_texture_format(const JsonValue& value);
/// Absent for `false`.
[[nodiscard]] std::optional<Gem> read_gem(const JsonValue& value, const Palette& palette);

// items.cpp
void read_defaults(const JsonValue& value, ItemContext& context);
[[nodiscard]] std::vector<ItemRecipe> read_items(const JsonValue& items,
                                                 const ItemContext& context);
[[nodiscard]] ItemRecipe read_item(const JsonValue& value, const ItemContext& context);

// gear.cpp
/// Adds the sets to the recipe, and their pieces to its items.
void read_gear(const JsonValue& gear, const ItemContext& context, Recipe& recipe);
/// From a `used` entry's keys `wear` and `states`. Each of `bodies` must exist.
[[nodiscard]] std::vector<WornChoice> read_wear(const JsonFields& fields,
                                                const std::vector<Name>& bodies,
                                                const Recipe& recipe);

// bodies.cpp
[[nodiscard]] std::vector<BodyRecipe> read_bodies(const JsonValue& bodies,
                                                  const std::filesystem::path& folder);

// sprites.cpp
[[nodiscard]] std::vector<SpriteRecipe> read_sprites(const JsonValue& sprites,
                                                     const std::filesystem::path& folder,
                                                     const Recipe& recipe);

// sprite_holds.cpp
/// Checks the item's name against the recipe's. Frames and animations are checked by the bake.
[[nodiscard]] SpriteHoldRecipe read_sprite_hold(const JsonValue& value, const Recipe& recipe);

// flights.cpp
/// Null where it has no flight. Checks names against the recipe's items and sprites.
[[nodiscard]] std::shared_ptr<const FlightsRecipe> read_flights(const JsonValue& section,
                                                                const Recipe& recipe);

// pairings.cpp
/// One name or more, each once.
[[nodiscard]] std::vector<Name> read_choices(const JsonValue& value);
// These two check their names against the recipe's items and bodies.
[[nodiscard]] FitLevels read_fits(const JsonValue& value, const Recipe& recipe);
[[nodiscard]] UsedRecipe read_used(const JsonValue& value, const Recipe& recipe);

/// Adds to `used`, so that each swing of a bag on a body has a pairing that checks it.
void add_entries_for_swings(Recipe& recipe);

[[nodiscard]] bool is_piece_of_gear(const Recipe& recipe, const std::string& item);

}  // namespace haft::formats::recipe_json
