#include "formats/sprite/sprite_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "asset/recipe/recipe.h"
#include "asset/sprite/figure.h"
#include "asset/sprite/lookup.h"
#include "core/files.h"
#include "core/unicode.h"
#include "formats/json/reader.h"
#include "formats/sprite/json_values.h"
#include "formats/sprite/layouts.h"

namespace haft::formats {
namespace sprite_json {
namespace {

using SheetPath = Located<std::filesystem::path>;

/// What a data file says of its picture. Any member may be null.
struct NamedSheet {
    const JsonValue* file = nullptr;
    const JsonValue* width = nullptr;
    const JsonValue* height = nullptr;
};

NamedSheet named_sheet(const JsonValue& root) {
    if (const JsonValue* sheet = optional_member(root, "sheet")) {
        return {optional_member(*sheet, "file"), optional_member(*sheet, "width"),
                optional_member(*sheet, "height")};
    }
    const JsonValue* meta = optional_member(root, "meta");
    const JsonValue& holder = meta != nullptr ? *meta : root;
    NamedSheet named{.file = optional_member(holder, "image")};
    if (const JsonValue* size = optional_member(holder, "size")) {
        named.width = optional_member(*size, "w");
        named.height = optional_member(*size, "h");
    }
    return named;
}

SheetPath sheet_beside(const SheetPath& data, const NamedSheet& named, const Folders& allowed) {
    if (named.file == nullptr) {
        throw InputError(data.where, R"(this data names no picture; add "sheet" to the sprite)");
    }
    std::string written = named.file->as_name().value;
    std::ranges::replace(written, '\\', '/');
    const std::filesystem::path path = path_as_stored(data.value.parent_path() / written);
    // Exports often hold a path of the artist's own machine.
    const std::filesystem::path beside = path_as_stored(data.value.parent_path() / path.filename());
    const ReferenceScope scope(data.value, allowed);
    for (const std::filesystem::path& candidate : {path, beside}) {
        if (std::error_code ignored; exists(candidate, ignored) && scope.holds(candidate)) {
            return {candidate, named.file->where};
        }
    }
    if (std::error_code ignored; exists(path, ignored) || real_location(path).empty()) {
        named.file->fail(ReferenceScope::refusal(path, written));
    }
    // Reading it reports that it is missing.
    return {path_in_other_case(beside) ? beside : path, named.file->where};
}

void require_named_size(const NamedSheet& named, const Tile& sheet) {
    if (named.width != nullptr && named.height != nullptr &&
        (named.width->as_number() != sheet.width || named.height->as_number() != sheet.height)) {
        named.width->fail(fmt::format(
            "the data is for a sheet of {} by {}, but {} is {} by {}; export the two together",
            named.width->number, named.height->number, sheet.id, sheet.width, sheet.height));
    }
}

JsonValue read_sheet_data(const SheetPath& data) {
    const std::string ending = lower_case_extension(data.value);
    if (ending == ".aseprite" || ending == ".ase" || ending == ".png") {
        throw InputError(
            data.where,
            R"("data" is the JSON that is exported with a sheet; a picture goes under "sheet")");
    }
    std::string bytes;
    try {
        bytes = read_file(data.value);
    } catch (const InputError& error) {
        throw InputError(data.where, data.value.string() + ": " + error.message());
    }
    JsonValue root = parse_json(std::move(bytes), data.value.string()).root;
    if (const JsonValue* pages = optional_member(root, "textures")) {
        if (read_list(*pages).size() != 1) {
            pages->fail("a sprite has one sheet; pack it with multipack off");
        }
        return pages->children.front();
    }
    if (const JsonValue* frames = optional_member(root, "frames");
        frames == nullptr || frames->children.empty()) {
        root.fail(
            R"(there are no "frames"; name tile data, or JSON from Aseprite or TexturePacker)");
    }
    return root;
}

void stand_each_tile(Sprite& sprite, const SpriteRecipe& recipe) {
    const Vec2 usual(0.5, recipe.view.kind == ViewKind::kTop ? 0.5 : 1);
    for (const Tile& tile : sprite.tiles) {
        const Vec2 size(tile.width, tile.height);
        const PlacedTile placed{.tile = static_cast<int>(sprite.frames.size()),
                                .centre = size / 2.0 - recipe.stance.value_or(size * usual)};
        sprite.frames.push_back({placed});
    }
}

std::vector<Tile> cut_grid(const Tile& sheet, const Located<SheetGrid>& grid, Warnings& warnings) {
    const glm::ivec2 size(grid.value.cell_width, grid.value.cell_height);
    const glm::ivec2 pitch = size + grid.value.spacing;
    const glm::ivec2 count =
        glm::max(glm::ivec2(sheet.width, sheet.height) - grid.value.margin + grid.value.spacing,
                 0) /
        pitch;
    const std::string sizes = fmt::format("{} is {} by {}, and a cell is {} by {}", sheet.id,
                                          sheet.width, sheet.height, size.x, size.y);
    if (count.x == 0 || count.y == 0 || count.x * count.y > kLastFrameNumber + 1) {
        throw InputError(grid.where,
                         fmt::format("{}, which makes {} frames; give one cell's size in pixels",
                                     sizes, count.x * count.y));
    }
    const glm::ivec2 next = grid.value.margin + count * pitch;
    const glm::ivec2 end = next + glm::max(grid.value.margin - grid.value.spacing, 0);
    if (glm::any(glm::greaterThanEqual(figure_of(sheet).most, end))) {
        warnings.push_back(
            {grid.where, sizes + ", so pixels are left over; give one cell's size in pixels"});
    }
    std::vector<SheetCell> cells;
    for (int row = 0; row < count.y; ++row) {
        for (int column = 0; column < count.x; ++column) {
            cells.push_back({.id = std::to_string(cells.size()),
                             .where = grid.where,
                             .corner = grid.value.margin + glm::ivec2(column, row) * pitch,
                             .size = size,
                             .untrimmed = size});
        }
    }
    return cut_tiles(sheet, cells);
}

void refuse_hand_slice(const SpriteRecipe& recipe) {
    if (recipe.hand_slice) {
        throw InputError(recipe.hand_slice->where,
                         R"(only Aseprite's JSON has slices; use "hand_colors" or "marker_color")");
    }
}

TimedSprite read_described(const SpriteRecipe& recipe, const SheetPath& data, Warnings& warnings,
                           std::vector<std::filesystem::path>& files, const Folders& allowed) {
    files.push_back(data.value);
    const JsonValue root = read_sheet_data(data);
    const NamedSheet named = named_sheet(root);
    const SheetPath path = recipe.sheet ? *recipe.sheet : sheet_beside(data, named, allowed);
    files.push_back(path.value);
    const Tile sheet = cleared_of(read_sheet_image(path), recipe.background);
    require_named_size(named, sheet);
    if (root.find("cells") == nullptr && root.find("sheet") == nullptr) {
        TimedSprite timed = read_atlas(root, sheet, recipe, warnings);
        stand_each_tile(timed.sprite, recipe);
        return timed;
    }
    refuse_hand_slice(recipe);
    if (recipe.stance) {
        warnings.push_back(
            {recipe.where, R"(tile data has its own stance point; remove "stance")"});
    }
    return {.sprite = read_tile_data(root, sheet)};
}

TimedSprite read_layout(const SpriteRecipe& recipe, Warnings& warnings,
                        std::vector<std::filesystem::path>& files, const Folders& allowed) {
    if (recipe.data) {
        return read_described(recipe, *recipe.data, warnings, files, allowed);
    }
    if (!recipe.sheet || !recipe.grid) {
        throw InputError(recipe.where, R"(give "data", or a "sheet" with a "grid")");
    }
    refuse_hand_slice(recipe);
    files.push_back(recipe.sheet->value);
    TimedSprite timed;
    timed.sprite.tiles = cut_grid(cleared_of(read_sheet_image(*recipe.sheet), recipe.background),
                                  *recipe.grid, warnings);
    stand_each_tile(timed.sprite, recipe);
    return timed;
}

int add_sequence(const AnimationRecipe& animation, const std::vector<FrameChoice>& frames,
                 TimedSprite& timed) {
    Sequence sequence{
        .name = animation.name.value, .loop = animation.loop, .events = animation.events};
    for (const FrameChoice& choice : frames) {
        const int frame = std::get<int>(choice);
        double ticks = timed.ticks.empty() ? kDefaultFrameTicks : timed.ticks[frame];
        if (!animation.ticks.empty()) {
            ticks = animation.ticks[std::min(sequence.steps.size(), animation.ticks.size() - 1)];
        }
        sequence.steps.push_back({.frame = frame, .ticks = ticks});
    }
    timed.sprite.sequences.push_back(std::move(sequence));
    return static_cast<int>(timed.sprite.sequences.size()) - 1;
}

/// With each frame as a number that exists.
AnimationRecipe with_frames_numbered(AnimationRecipe animation, const Sprite& sprite) {
    const Where& where = animation.name.where;
    for (std::vector<FrameChoice>* list : {&animation.frames, &animation.back_frames}) {
        for (const FrameChoice& choice : std::exchange(*list, {})) {
            const std::vector<int> frames = chosen_frames(sprite, choice, where);
            list->insert(list->end(), frames.begin(), frames.end());
        }
    }
    const std::size_t steps = animation.frames.size();
    if (!animation.back_frames.empty() && animation.back_frames.size() != steps) {
        throw InputError(
            where, fmt::format(R"(the front has {} frames and "back" has {}; give both as many)",
                               steps, animation.back_frames.size()));
    }
    if (animation.ticks.size() > 1 && animation.ticks.size() != steps) {
        throw InputError(
            where, fmt::format(R"(give "ticks" one number, or one for each of {} frames)", steps));
    }
    return animation;
}

}  // namespace

void add_animation(const AnimationRecipe& animation, TimedSprite& timed) {
    const int front = add_sequence(animation, animation.frames, timed);
    const int back = animation.back_frames.empty()
                         ? front
                         : add_sequence(animation, animation.back_frames, timed);
    std::vector<SpriteAnimation>& animations = timed.sprite.animations;
    const int known = index_named(animations, animation.name.value);
    (known == kNone ? animations.emplace_back() : animations[known]) = {animation.name.value, front,
                                                                        back};
}

}  // namespace sprite_json

Sprite read_sprite(const SpriteRecipe& recipe, Warnings& warnings,
                   std::vector<std::filesystem::path>& files, const Folders& allowed) {
    sprite_json::TimedSprite timed = sprite_json::read_layout(recipe, warnings, files, allowed);
    for (const AnimationRecipe& animation : recipe.animations) {
        sprite_json::add_animation(sprite_json::with_frames_numbered(animation, timed.sprite),
                                   timed);
    }
    if (recipe.faces_right) {
        // The tiles stay as the sheet has them, so that a written grip counts from the same corner.
        for (SpriteFrame& frame : timed.sprite.frames) {
            for (PlacedTile& placed : frame) {
                placed.centre.x = 0 - placed.centre.x;
                placed.mirrored = !placed.mirrored;
            }
        }
    }
    return std::move(timed.sprite);
}

}  // namespace haft::formats
