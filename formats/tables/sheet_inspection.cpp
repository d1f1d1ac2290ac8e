#include "formats/tables/sheet_inspection.h"

#include <fmt/format.h>

#include "asset/recipe/first_sprite.h"
#include "asset/sprite/figure.h"
#include "asset/sprite/lookup.h"
#include "formats/json/output.h"

namespace haft::formats {
namespace {

using json_output::Json;

Json inspected_colours(const std::vector<Rgb8>& colours) {
    Json list = Json::array();
    for (const Rgb8& colour : colours) {
        list.push_back(pixel_hex({colour[0], colour[1], colour[2]}));
    }
    return list;
}

Json inspected_tile(const BakedSprite& found, int index) {
    const Tile& tile = found.sprite.tiles[index];
    const Figure art = figure_of(tile);
    Json entry{{"name", tile.id},
               {"size", {tile.width, tile.height}},
               {"art", nullptr},
               {"hand", nullptr}};
    if (art.pixels > 0) {
        entry["art"] = {art.least.x, art.least.y, art.most.x, art.most.y};
    }
    if (const auto hand = found.hands.find(index); hand != found.hands.end()) {
        entry["hand"] = {hand->second.pixel.x, hand->second.pixel.y, hand->second.forearm_degrees};
    }
    return entry;
}

Json inspected_sheet(const BakedSprite& found) {
    const SpriteRecipe& recipe = found.recipe;
    const Sprite& sprite = found.sprite;
    Json sheet = json_output::start_document("haft-sheet-inspection");
    sheet["grid"] = nullptr;
    if (recipe.grid) {
        const SheetGrid& grid = recipe.grid->value;
        sheet["grid"] = {{"width", grid.cell_width},
                         {"height", grid.cell_height},
                         {"margin", {grid.margin.x, grid.margin.y}},
                         {"spacing", {grid.spacing.x, grid.spacing.y}}};
    }
    sheet["background"] = inspected_colours(recipe.background);
    sheet["view"] = view_word(recipe.view);
    sheet["faces"] = facing_word(recipe);
    sheet["hand_colors"] = inspected_colours(recipe.hand_colors);
    sheet["animations"] = Json::object();
    for (const SpriteAnimation& animation : sprite.animations) {
        for (const SequenceStep& step : sprite.sequences[animation.front].steps) {
            sheet["animations"][animation.name].push_back(step.frame);
        }
    }
    sheet["frames"] = Json::array();
    for (const SpriteFrame& frame : sprite.frames) {
        Json tiles = Json::array();
        for (const PlacedTile& placed : frame) {
            tiles.push_back(inspected_tile(found, placed.tile));
        }
        sheet["frames"].push_back(std::move(tiles));
    }
    return sheet;
}

std::string inspected_numbers(const Json& list) {
    return list.is_null() ? "-"
                          : fmt::format("{:g}", fmt::join(list.get<std::vector<double>>(), ", "));
}

}  // namespace

std::string sheet_inspection_json(const BakedSprite& found) {
    return json_output::document_text(inspected_sheet(found));
}

std::string sheet_inspection_text(const BakedSprite& found) {
    const Json sheet = inspected_sheet(found);
    std::string text = fmt::format("animations: {}\n", sheet["animations"].size());
    for (const auto& animation : sheet["animations"].items()) {
        text += fmt::format("  {}: {}\n", animation.key(), inspected_numbers(animation.value()));
    }
    text += fmt::format(
        "\nframes: {}, in pixels from each tile's top left\n  frame  {:10}  {:20}  {:18}  name",
        sheet["frames"].size(), "size", "art from x, y to x, y", "hand x, y, degrees");
    int number = 0;
    for (const Json& frame : sheet["frames"]) {
        for (const Json& tile : frame) {
            text += fmt::format("\n  {:5}  {:10}  {:21}  {:18}  {}", number,
                                inspected_numbers(tile["size"]), inspected_numbers(tile["art"]),
                                inspected_numbers(tile["hand"]), tile["name"].get<std::string>());
        }
        ++number;
    }
    return text;
}

}  // namespace haft::formats
