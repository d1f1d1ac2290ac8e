#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "asset/sprite/projection.h"
#include "formats/recipe/sections.h"
#include "formats/sprite/json_values.h"

namespace haft::formats::recipe_json {
namespace {

// A tilt is divided by the elevation's cosine, so straight down has no answer.
constexpr double kSteepestElevationDegrees = 89;

bool is_list_of(const JsonValue& value, std::size_t count) {
    return value.is(JsonValue::Type::kList) && value.children.size() == count;
}

std::span<const JsonValue> members_under(const JsonFields& fields, std::string_view key) {
    const JsonValue* value = fields.find(key);
    return value != nullptr ? value->as_members() : std::span<const JsonValue>();
}

Vec2 read_sprite_point(const JsonValue& value) {
    if (!is_list_of(value, 2)) {
        value.fail_expecting("[x, y] in pixels");
    }
    return {sprite_json::read_pixels(value.children[0]),
            sprite_json::read_pixels(value.children[1])};
}

TileGrip read_tile_grip(const JsonValue& value) {
    const bool traced = is_list_of(value, 2);
    if (!traced && !is_list_of(value, 3)) {
        value.fail_expecting(
            "[x, y], a pixel of the tile, or [x, y, degrees] with the forearm's angle");
    }
    return {Vec2(sprite_json::read_pixels(value.children[0]),
                 sprite_json::read_pixels(value.children[1])),
            traced ? 0 : value.children[2].as_number(), traced};
}

glm::ivec2 read_grid_gap(const JsonValue& value) {
    const bool pair = is_list_of(value, 2);
    return {
        sprite_json::read_whole(pair ? value.children[0] : value, 0, sprite_json::kLongestTileSide),
        sprite_json::read_whole(pair ? value.children[1] : value, 0,
                                sprite_json::kLongestTileSide)};
}

Located<SheetGrid> read_sheet_grid(const JsonValue& value) {
    using sprite_json::read_tile_side;
    if (is_list_of(value, 2)) {
        return {{read_tile_side(value.children[0]), read_tile_side(value.children[1])},
                value.where};
    }
    if (value.is(JsonValue::Type::kNumber)) {
        return {{read_tile_side(value), read_tile_side(value)}, value.where};
    }
    if (!value.is(JsonValue::Type::kObject)) {
        value.fail_expecting("one cell's [width, height] in pixels");
    }
    const JsonFields fields(value, {"width", "height", "margin", "spacing"});
    SheetGrid grid{read_tile_side(fields.required("width")),
                   read_tile_side(fields.required("height"))};
    fields.read("margin", grid.margin, read_grid_gap);
    fields.read("spacing", grid.spacing, read_grid_gap);
    return {grid, value.where};
}

SpriteView read_view_word(const JsonValue& value) {
    if (value.text == "side" || value.text == "top" || value.text == "top-down") {
        return flat_view(value.text == "side" ? ViewKind::kSide : ViewKind::kTop);
    }
    if (value.text != "isometric") {
        value.fail_expecting(R"("side", "top" or "isometric")");
    }
    return {};
}

void read_sprite_facing(const JsonValue& value, SpriteRecipe& sprite) {
    if (value.text == "up" || value.text == "down") {
        if (sprite.view.kind != ViewKind::kTop) {
            value.fail(R"(only a sprite seen from above faces up or down; add "view": "top")");
        }
        sprite.view.facing = {0, value.text == "up" ? -1 : 1};
    } else if (value.text != "left" && value.text != "right") {
        value.fail_expecting(R"("left" or "right", or in a top view "up" or "down")");
    }
    sprite.faces_right = value.text == "right";
}

double read_elevation(const JsonValue& value) {
    if (std::abs(value.as_number()) > kSteepestElevationDegrees) {
        value.fail_expecting(
            fmt::format("between -{0} and {0} degrees", kSteepestElevationDegrees));
    }
    return glm::radians(value.number);
}

std::vector<FrameChoice> read_frame_run(const JsonFields& fields) {
    const int from = sprite_json::read_frame_number(fields.required("from"));
    const int to = sprite_json::read_frame_number(fields.required("to"));
    std::vector<FrameChoice> frames = {from};
    for (int frame = from; frame != to;) {
        frame += to > from ? 1 : -1;
        frames.emplace_back(frame);
    }
    return frames;
}

FrameChoice read_frame_choice(const JsonValue& value) {
    if (value.is(JsonValue::Type::kString)) {
        return value.as_name();
    }
    return sprite_json::read_frame_number(value);
}

std::vector<FrameChoice> read_frame_list(const JsonValue& value) {
    if (value.is(JsonValue::Type::kObject)) {
        return read_frame_run(JsonFields(value, {"from", "to"}));
    }
    if (is_list_of(value, 0)) {
        value.fail("an animation needs at least one frame");
    }
    return read_each(value, read_frame_choice);
}

AnimationRecipe read_sprite_animation(const JsonValue& value) {
    AnimationRecipe animation;
    animation.name = {value.key, value.where};
    if (!value.is(JsonValue::Type::kObject)) {
        animation.frames = read_frame_list(value);
        return animation;
    }
    const JsonFields fields(value, {"frames", "from", "to", "back", "ticks", "loop", "events"});
    const bool is_run = fields.find("from") != nullptr || fields.find("to") != nullptr;
    if (is_run && fields.find("frames") != nullptr) {
        value.fail(R"(give "frames", or "from" and "to", but not both)");
    }
    animation.frames = is_run ? read_frame_run(fields) : read_frame_list(fields.required("frames"));
    // A glob's frames are counted when the sheet is read.
    const auto is_known_count = [](const std::vector<FrameChoice>& frames) {
        return std::ranges::all_of(frames, [](const FrameChoice& one) { return one.index() == 0; });
    };
    const std::size_t steps = animation.frames.size();
    const bool counted = is_known_count(animation.frames);
    if (const JsonValue* back = fields.find("back")) {
        animation.back_frames = read_frame_list(*back);
        if (counted && is_known_count(animation.back_frames) &&
            animation.back_frames.size() != steps) {
            back->fail_expecting(fmt::format("{} frames, as many as the front has", steps));
        }
    }
    if (const JsonValue* ticks = fields.find("ticks")) {
        animation.ticks =
            read_each(*ticks, [](const JsonValue& one) { return one.as_not_negative(); });
        if (counted && animation.ticks.size() != 1 && animation.ticks.size() != steps) {
            ticks->fail_expecting(fmt::format("one number, or one for each of {} frames", steps));
        }
    }
    fields.read("loop", animation.loop, &JsonValue::as_bool);
    for (const JsonValue& event : members_under(fields, "events")) {
        animation.events.push_back({event.as_not_negative(), event.key});
    }
    return animation;
}

Platform read_sprite_platform(const JsonValue& value) {
    const JsonFields fields(value, {"x", "z", "halfX", "halfZ", "half_x", "half_z", "top"});
    const auto half = [&](const char* key, const char* alias) {
        const JsonValue* other = fields.find(alias);
        if (other != nullptr && fields.find(key) != nullptr) {
            other->fail(fmt::format("this means the same as \"{}\"; keep one of the two", key));
        }
        return (other != nullptr ? *other : fields.required(key)).as_positive();
    };
    Platform platform{.half_x = half("halfX", "half_x"),
                      .half_z = half("halfZ", "half_z"),
                      .top = fields.required("top").as_number()};
    fields.read("x", platform.x, &JsonValue::as_number);
    fields.read("z", platform.z, &JsonValue::as_number);
    return platform;
}

void read_sprite_source(const JsonFields& fields, const std::filesystem::path& folder,
                        SpriteRecipe& sprite) {
    const auto path = [&](const JsonValue& value) { return read_path(value, folder); };
    fields.read("data", sprite.data, path);
    fields.read("sheet", sprite.sheet, path);
    fields.read("grid", sprite.grid, read_sheet_grid);
    if (sprite.data && sprite.grid) {
        throw InputError(sprite.grid->where,
                         R"("data" already says where the frames are; keep one of the two)");
    }
    if (!sprite.data && !(sprite.sheet && sprite.grid)) {
        throw InputError(
            sprite.where,
            R"(give "data", the sheet's JSON, or a "sheet" with "grid": [width, height])");
    }
    fields.read("stance", sprite.stance, read_sprite_point);
    if (const JsonValue* colors = fields.find("background")) {
        sprite.background = read_each(*colors, read_hex_color);
    }
    for (const JsonValue& animation : members_under(fields, "animations")) {
        sprite.animations.push_back(read_sprite_animation(animation));
    }
}

void read_sprite_hands(const JsonFields& fields, SpriteRecipe& sprite) {
    if (const JsonValue* colors = fields.find("hand_colors")) {
        sprite.hand_colors = read_each(*colors, read_hex_color);
    }
    fields.read("marker_color", sprite.marker_color, read_hex_color);
    fields.read("hand_slice", sprite.hand_slice, &JsonValue::as_name);
    for (const JsonValue& grip : members_under(fields, "grips")) {
        sprite.grips[grip.key] = {read_tile_grip(grip), grip.where};
    }
    for (const JsonValue& rest : members_under(fields, "rests")) {
        sprite.rests[rest.key] = {read_sprite_point(rest), rest.where};
    }
    if (const JsonValue* sleeves = fields.find("sleeves")) {
        sprite.sleeves = read_each(*sleeves, sprite_json::read_tile_id);
    }
}

void read_sprite_view(const JsonFields& fields, SpriteRecipe& sprite) {
    fields.read("view", sprite.view, read_view_word);
    if (const JsonValue* faces = fields.find("faces")) {
        read_sprite_facing(*faces, sprite);
    }
    fields.read("pixel_across", sprite.view.pixel_across, &JsonValue::as_positive);
    fields.read("pixel_up", sprite.view.pixel_up, &JsonValue::as_positive);
    if (fields.find("elevation") != nullptr && is_flat(sprite.view)) {
        fields.find("elevation")->fail("only an isometric view has an elevation; remove it");
    }
    fields.read("elevation", sprite.view.elevation, read_elevation);
}

SpriteRecipe read_sprite_entry(const JsonValue& value, const std::filesystem::path& folder,
                               const Recipe& recipe) {
    const JsonFields fields(
        value, {"data",         "sheet",        "grid",       "stance",     "faces",   "animations",
                "hand_colors",  "marker_color", "hand_slice", "grips",      "rests",   "sleeves",
                "item_scale",   "pixel_across", "pixel_up",   "elevation",  "holds",   "rise",
                "placeholders", "platforms",    "view",       "background", "standing"});
    SpriteRecipe sprite;
    sprite.name = read_entry_name(value);
    sprite.where = value.where;
    read_sprite_source(fields, folder, sprite);
    read_sprite_hands(fields, sprite);
    fields.read("item_scale", sprite.item_scale, &JsonValue::as_positive);
    sprite.fit_item_scale = fields.find("item_scale") == nullptr;
    read_sprite_view(fields, sprite);
    for (const JsonValue& hold : members_under(fields, "holds")) {
        sprite.holds.push_back(read_sprite_hold(hold, recipe));
        if (sprite.holds.back().across && is_flat(sprite.view)) {
            hold.find("across")->fail(
                R"(in a side or a top view an item stays in the picture's plane; turn it with "tilt" or "wrist")");
        }
    }
    if (const JsonValue* frame = fields.find("standing")) {
        sprite.standing = {read_frame_choice(*frame), frame->where};
    }
    for (const JsonValue& rise : members_under(fields, "rise")) {
        sprite.rise[rise.key] = {rise.as_number(), rise.where};
    }
    fields.read("placeholders", sprite.placeholders, read_names);
    if (const JsonValue* platforms = fields.find("platforms")) {
        sprite.platforms = read_each(*platforms, read_sprite_platform);
    }
    return sprite;
}

}  // namespace

std::vector<SpriteRecipe> read_sprites(const JsonValue& sprites,
                                       const std::filesystem::path& folder, const Recipe& recipe) {
    std::vector<SpriteRecipe> list;
    list.reserve(sprites.as_members().size());
    for (const JsonValue& sprite : sprites.as_members()) {
        list.push_back(read_sprite_entry(sprite, folder, recipe));
    }
    return list;
}

}  // namespace haft::formats::recipe_json
