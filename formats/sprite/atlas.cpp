#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "core/names.h"
#include "formats/sprite/json_values.h"
#include "formats/sprite/layouts.h"

namespace haft::formats::sprite_json {
namespace {

SheetCell read_atlas_cell(const JsonValue& frame, const std::string& id) {
    SheetCell cell = read_cell(required_member(frame, "frame"), {id, frame.where});
    if (const JsonValue* rotated = optional_member(frame, "rotated")) {
        cell.rotated = read_flag(*rotated);
    }
    if (const JsonValue* kept = optional_member(frame, "spriteSourceSize")) {
        const SheetCell trimmed = read_cell(*kept, {id, frame.where});
        if (trimmed.size != cell.size) {
            frame.fail(fmt::format(
                R"(frame "{}" is {} by {}, but its "spriteSourceSize" is {} by {}; export it again, with no inner padding or scaling)",
                id, cell.size.x, cell.size.y, trimmed.size.x, trimmed.size.y));
        }
        cell.margin = trimmed.corner;
    } else if (const JsonValue* trimmed = optional_member(frame, "trimmed");
               trimmed != nullptr && read_flag(*trimmed)) {
        frame.fail(fmt::format(
            R"(frame "{}" is trimmed, but has no "spriteSourceSize" to say where; export it again)",
            id));
    }
    if (const JsonValue* source = optional_member(frame, "sourceSize")) {
        cell.untrimmed = {read_tile_side(required_member(*source, "w")),
                          read_tile_side(required_member(*source, "h"))};
    }
    return cell;
}

/// The frames' names, or their numbers where the names do not tell them apart.
std::vector<std::string> atlas_frame_ids(const JsonValue& frames) {
    std::vector<std::string> ids;
    ids.reserve(frames.children.size());
    for (const JsonValue& frame : frames.children) {
        const JsonValue* name = optional_member(frame, "filename");
        ids.push_back(frame.key.empty() && name != nullptr ? name->as_string() : frame.key);
    }
    const std::set<std::string> distinct(ids.begin(), ids.end());
    if (distinct.size() != ids.size() || distinct.contains("")) {
        for (std::size_t at = 0; at < ids.size(); ++at) {
            ids[at] = std::to_string(at);
        }
    }
    return ids;
}

/// TexturePacker's animations, each a list of frames' names.
void read_named_frames(const JsonValue& animations, TimedSprite& timed) {
    std::vector<std::string> ids;
    ids.reserve(timed.sprite.tiles.size());
    for (const Tile& tile : timed.sprite.tiles) {
        ids.push_back(tile.id);
    }
    for (const JsonValue& value : animations.as_members()) {
        AnimationRecipe animation{.name = {value.key, value.where}};
        for (const JsonValue& name : read_list(value)) {
            const auto found = std::ranges::find(ids, name.as_string());
            if (found == ids.end()) {
                name.fail(
                    fmt::format("there is no frame \"{}\"{}", name.text, suggest(name.text, ids)));
            }
            animation.frames.emplace_back(static_cast<int>(found - ids.begin()));
        }
        if (animation.frames.empty()) {
            value.fail("an animation needs at least one frame");
        }
        add_animation(animation, timed);
    }
}

/// A recipe counts in the art's own pixels, and a hold needs every frame of its animation.
void require_whole_unscaled_atlas(const JsonValue& meta) {
    if (const JsonValue* scale = optional_member(meta, "scale")) {
        const bool is_text = scale->is(JsonValue::Type::kString);
        double factor = is_text ? 1 : scale->as_number();
        std::from_chars(scale->text.data(), scale->text.data() + scale->text.size(), factor);
        if (factor != 1) {
            scale->fail(
                fmt::format("the sheet was packed at a scale of {}, so its pixels are not the "
                            "art's; pack it at scale 1",
                            factor));
        }
    }
    for (const char* key : {"related_multi_packs", "relatedMultiPacks"}) {
        if (const std::span<const JsonValue> pages = optional_list(meta, key); !pages.empty()) {
            pages.front().fail(
                "this is one page of several, and a sprite has one sheet; pack it with multipack "
                "off");
        }
    }
}

}  // namespace

TimedSprite read_atlas(const JsonValue& root, const Tile& sheet, const SpriteRecipe& recipe,
                       Warnings& warnings) {
    const JsonValue* meta = optional_member(root, "meta");
    require_whole_unscaled_atlas(meta != nullptr ? *meta : root);
    const JsonValue& frames = required_member(root, "frames");
    const std::vector<std::string> ids = atlas_frame_ids(frames);
    TimedSprite timed;
    std::vector<SheetCell> cells;
    cells.reserve(ids.size());
    for (const JsonValue& frame : frames.children) {
        cells.push_back(read_atlas_cell(frame, ids[cells.size()]));
        const JsonValue* milliseconds = optional_member(frame, "duration");
        timed.ticks.push_back(milliseconds != nullptr ? milliseconds->as_not_negative() * 60 / 1000
                                                      : kDefaultFrameTicks);
    }
    timed.sprite.tiles = cut_tiles(sheet, cells);

    merge_split_layers(meta, frames.where, timed, warnings);
    const AtlasOrigin origin = atlas_origin(timed.sprite.tiles, meta);
    std::span<const JsonValue> slices;
    if (meta != nullptr) {
        read_tags(*meta, origin, timed, warnings);
        slices = optional_list(*meta, "slices");
    }
    mark_hands(slices, origin, recipe, timed.sprite.tiles, warnings);
    if (const JsonValue* animations = optional_member(root, "animations")) {
        read_named_frames(*animations, timed);
    }
    return timed;
}

}  // namespace haft::formats::sprite_json
