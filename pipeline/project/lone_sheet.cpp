#include "pipeline/project/lone_sheet.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "asset/sprite/figure.h"
#include "bake/guess/inspect.h"
#include "bake/guess/sheet/actions.h"
#include "bake/guess/sheet/grid.h"
#include "bake/guess/sheet/looks.h"
#include "bake/sprite/hands.h"
#include "core/unicode.h"
#include "formats/json/reader.h"
#include "formats/sprite/sheet_image.h"
#include "formats/sprite/sprite_reader.h"

namespace haft::pipeline {
namespace {

/// Returns the picture's path too.
Sprite read_noted_sprite(Context& context, const SpriteRecipe& recipe, Warnings& warnings,
                         std::filesystem::path& picture) {
    std::vector<std::filesystem::path> files;
    Sprite sprite = formats::read_sprite(recipe, warnings, files, context.allowed_folders);
    context.inputs.note(files);
    picture = files.back();
    return sprite;
}

/// "hero.json" or "hero.png.json", where it names "hero.png" as its picture. Otherwise the picture.
std::filesystem::path data_beside(Context& context, const std::filesystem::path& picture) {
    for (const std::filesystem::path& data :
         {std::filesystem::path(picture).replace_extension(".json"),
          std::filesystem::path(picture) += ".json"}) {
        if (names_a_sheet(data)) {
            Warnings ignored;
            std::filesystem::path named;
            std::ignore =
                read_noted_sprite(context, {.data = {{data, {data.string()}}}}, ignored, named);
            if (std::error_code absent; equivalent(named, picture, absent)) {
                return data;
            }
        }
    }
    return picture;
}

/// Returns how many cells there are in a row.
int guess_cells(LoneSheet& lone, const Located<std::filesystem::path>& file) {
    const Tile sheet = formats::read_sheet_image(file);
    const bake::GuessedGrid guess = bake::guess_grid(sheet);
    if (!guess.has_figures) {
        throw InputError(
            file.where,
            "this is no sprite sheet: it needs figures on a background that is clear, or "
            "of one flat colour. For an atlas, name its JSON");
    }
    const SheetGrid& grid = guess.grid;
    lone.regular = guess.regular;
    lone.first.recipe.sheet = file;
    lone.first.recipe.grid = {grid, file.where};
    lone.first.recipe.background = guess.background;
    const glm::ivec2 count = (glm::ivec2(sheet.width, sheet.height) - grid.margin + grid.spacing) /
                             (glm::ivec2(grid.cell_width, grid.cell_height) + grid.spacing);
    lone.first.grid_guess =
        guess.regular ? fmt::format("{} by {} cells, whose edges cut no figure", count.x, count.y)
                      : "its figures lie on no grid";
    return count.x;
}

/// How far the hand moves about its figure through every sequence, in pixels.
double travel_of_hand(const BakedSprite& found) {
    double travel = 0;
    for (const Sequence& sequence : found.sprite.sequences) {
        std::optional<Vec2> last;
        for (const SequenceStep& step : sequence.steps) {
            const SpriteFrame& frame = found.sprite.frames[step.frame];
            if (frame.size() == 1 && found.hands.contains(frame[0].tile)) {
                const Vec2 hand = found.hands.at(frame[0].tile).pixel -
                                  figure_of(found.sprite.tiles[frame[0].tile]).centre;
                travel += glm::distance(hand, last.value_or(hand));
                last = hand;
            }
        }
    }
    return travel;
}

/// Where either hand could be meant and only the other one swings, writes a grip on that.
void prefer_swinging_hand(LoneSheet& lone, bake::HandWarnings& doubts) {
    const auto doubt = std::ranges::find_if(
        doubts, [](const auto& one) { return one.second.rival && !one.second.no_fist; });
    if (doubt == doubts.end()) {
        return;
    }
    BakedSprite other{lone.found.recipe, lone.found.sprite};
    other.recipe.grips[other.sprite.tiles[doubt->first].id].value = {
        doubt->second.rival.value_or(Vec2(0)), 0, true};
    bake::HandWarnings others = bake::find_hands(other);
    if (travel_of_hand(other) >
        2 * travel_of_hand(lone.found) + least_hand_jump(other.figure_size)) {
        lone.first.recipe.grips = other.recipe.grips;
        lone.found = std::move(other);
        doubts = std::move(others);
    }
}

/// The kinds start with swords. Null where every item is worn, or a character's prop.
const FirstItem* item_for_sprites(std::span<const FirstItem> items) {
    const FirstItem* chosen = nullptr;
    for (const FirstItem& item : items) {
        if (item.node.empty() && item.worn_on.empty() &&
            (chosen == nullptr || item.kind < chosen->kind)) {
            chosen = &item;
        }
    }
    return chosen;
}

}  // namespace

bool names_a_sheet(const std::filesystem::path& path) {
    if (lower_case_extension(path) != ".json") {
        return lower_case_extension(path) == ".png";
    }
    try {
        const formats::JsonValue root = formats::read_json(path).root;
        return root.find("frames") != nullptr || root.find("textures") != nullptr;
    } catch (const InputError&) {
        return false;  // Whatever reads it next says what is wrong.
    }
}

LoneSheet read_lone_sheet(Context& context, const std::filesystem::path& path) {
    context.inputs.note(path);
    const std::filesystem::path file =
        lower_case_extension(path) == ".png" ? data_beside(context, path) : path;
    LoneSheet lone;
    SpriteRecipe& recipe = lone.first.recipe;
    lone.first.path = file.string();
    recipe.where = {file.string()};
    recipe.name = file.stem().string().substr(0, file.stem().string().find('.', 1));
    int columns = 1;
    if (lower_case_extension(file) == ".png") {
        columns = guess_cells(lone, {file, recipe.where});
    } else {
        recipe.data = {file, recipe.where};
    }
    Warnings warnings;
    const Sprite plain = read_noted_sprite(context, recipe, warnings, lone.picture);
    context.warn(warnings);
    bake::guess_looks(lone.first, plain);
    std::set<int> handless;
    const auto animate = [&] {
        bake::guess_animations(lone.first, plain, columns, handless);
        lone.found = {recipe, read_noted_sprite(context, recipe, warnings, lone.picture)};
        return bake::find_hands(lone.found);
    };
    bake::HandWarnings doubts = animate();
    prefer_swinging_hand(lone, doubts);
    // A row is only a guess at an animation, so one frame that hides the hand should not spoil it.
    for (const auto& [tile, warning] : doubts) {
        if (warning.no_fist && recipe.grid) {
            handless.insert(tile);
        }
    }
    for (int frame = 0; recipe.grid && frame < std::ssize(plain.frames); ++frame) {
        if (!lone.found.hands.contains(frame) && !frame_bounds(plain, frame).empty()) {
            handless.insert(frame);
        }
    }
    if (!handless.empty()) {
        std::ignore = animate();
        std::erase_if(lone.found.hands,
                      [&](const auto& hand) { return handless.contains(hand.first); });
    }
    return lone;
}

std::vector<FirstSprite> guess_sprites(Context& context, std::span<const std::string> sheets,
                                       std::span<const FirstItem> items,
                                       std::span<const bake::OwnModel> models) {
    std::vector<FirstSprite> sprites;
    std::vector<std::filesystem::path> pictures;
    std::vector<std::string> files(sheets.begin(), sheets.end());
    // An atlas goes first, since its picture may be named too.
    std::ranges::stable_sort(files, {},
                             [](const std::string& file) { return lower_case_extension(file); });
    for (const std::string& file : files) {
        if (std::ranges::any_of(pictures, [&](const std::filesystem::path& picture) {
                std::error_code absent;
                return equivalent(picture, file, absent);
            })) {
            continue;
        }
        LoneSheet lone = read_lone_sheet(context, file);
        if (!lone.regular) {
            throw InputError({file},
                             "its figures lie on no grid; name the JSON that was exported with it, "
                             "or export it again with cells of one size");
        }
        pictures.push_back(lone.picture);
        const std::string stem = lone.first.recipe.name;
        for (int number = 2; std::ranges::any_of(
                 sprites,
                 [&](const FirstSprite& one) { return one.recipe.name == lone.first.recipe.name; });
             ++number) {
            lone.first.recipe.name = fmt::format("{}_{}", stem, number);
        }
        if (const FirstItem* item = item_for_sprites(items)) {
            const Model& model =
                std::ranges::find(models, item->source, &bake::OwnModel::path)->model;
            bake::guess_holds(lone.first, lone.found, item->name,
                              item->size * bake::inspect_model(model).bounds.longest_side());
        }
        sprites.push_back(std::move(lone.first));
    }
    return sprites;
}

}  // namespace haft::pipeline
