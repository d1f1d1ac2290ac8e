#include "formats/recipe/reader.h"

#include <cmath>
#include <utility>

#include "core/files.h"
#include "formats/json/reader.h"
#include "formats/recipe/sections.h"

namespace haft::formats {
namespace {

MendLimits read_mend_limits(const JsonValue& value) {
    const JsonFields fields(value, {"max_turn", "max_speed", "max_wrist_bend", "max_wrist_twist",
                                    "max_aim", "max_strike_shift", "fingers"});
    const auto angle = [](const JsonValue& degrees) {
        if (degrees.as_positive() > 180) {
            degrees.fail_expecting("at most 180 degrees");
        }
        return degrees.number;
    };
    MendLimits limits;
    fields.read("max_turn", limits.max_turn, angle);
    fields.read("max_speed", limits.max_speed, &JsonValue::as_positive);
    fields.read("max_wrist_bend", limits.max_wrist_bend, angle);
    fields.read("max_wrist_twist", limits.max_wrist_twist, angle);
    fields.read("max_aim", limits.max_aim, angle);
    fields.read("max_strike_shift", limits.max_strike_shift, &JsonValue::as_positive);
    fields.read("fingers", limits.fingers, &JsonValue::as_bool);
    return limits;
}

std::vector<ByteLimit> read_byte_limits(const JsonValue& value) {
    const auto read_bytes = [](const JsonValue& bytes) {
        if (!(bytes.as_positive() < 1e15) || bytes.number != std::floor(bytes.number)) {
            bytes.fail_expecting("a whole number of bytes, such as 10000000");
        }
        return static_cast<std::size_t>(bytes.number);
    };
    if (!value.is(JsonValue::Type::kObject)) {
        return {{{"*", value.where}, read_bytes(value)}};
    }
    std::vector<ByteLimit> limits;
    for (const JsonValue& limit : value.as_members()) {
        limits.push_back({{limit.key, limit.where}, read_bytes(limit)});
    }
    return limits;
}

}  // namespace

Recipe parse_recipe(std::string text, const std::filesystem::path& path) {
    using namespace recipe_json;
    const JsonValue root = parse_json(std::move(text), path.string()).root;
    // A later version may have keys that this one does not know, so the version is checked first.
    if (const JsonValue* version = root.find("version"); version && version->as_number() != 1) {
        version->fail_expecting("1, the only version that this haft reads");
    }
    const JsonFields fields(
        root,
        {"version",    "license",    "palette", "colors", "defaults", "items",     "gear",
         "bodies",     "fits",       "used",    "check",  "sprites",  "flights",   "allow_folders",
         "wear_files", "glow_clips", "mend",    "mends",  "textures", "max_bytes", "$schema"});

    Recipe recipe;
    recipe.where.file = path.string();
    recipe.allowed_folders = {path.parent_path() / "."};
    if (const JsonValue* folders = fields.find("allow_folders")) {
        for (const JsonValue& folder : folders->as_one_or_more()) {
            recipe.allowed_folders.push_back(read_path(folder, path.parent_path()).value);
        }
    }
    recipe.palette = read_palette(fields);
    ItemContext context{.folder = path.parent_path(), .palette = recipe.palette};
    fields.read("license", context.license, read_license);
    if (const JsonValue* defaults = fields.find("defaults")) {
        read_defaults(*defaults, context);
    }
    if (const JsonValue* items = fields.find("items")) {
        recipe.items = read_items(*items, context);
    }
    if (const JsonValue* gear = fields.find("gear")) {
        read_gear(*gear, context, recipe);
    }
    if (const JsonValue* bodies = fields.find("bodies")) {
        recipe.bodies = read_bodies(*bodies, context.folder);
    }
    if (const JsonValue* used = fields.find("used")) {
        recipe.used =
            read_each(*used, [&](const JsonValue& one) { return read_used(one, recipe); });
    }
    add_entries_for_swings(recipe);
    if (const JsonValue* fits = fields.find("fits")) {
        recipe.fits = read_fits(*fits, recipe);
    }
    if (const JsonValue* sprites = fields.find("sprites")) {
        recipe.sprites = read_sprites(*sprites, context.folder, recipe);
    }
    if (const JsonValue* flights = fields.find("flights")) {
        recipe.flights = read_flights(*flights, recipe);
    }
    if (const JsonValue* wear_files = fields.find("wear_files");
        wear_files && wear_files->as_bool()) {
        recipe.wear_files = wear_files->where;
    }
    if (const JsonValue* glow_clips = fields.find("glow_clips");
        glow_clips && !glow_clips->as_bool()) {
        for (ItemRecipe& item : recipe.items) {
            item.finish.glow_clips = false;
        }
    }
    fields.read("mend", recipe.mend, read_mend_limits);
    if (const JsonValue* mends = fields.find("mends")) {
        recipe.mends = read_path(*mends, path.parent_path());
    }
    TextureFormat textures = TextureFormat::kJpegOrPng;
    fields.read("textures", textures, read_texture_format);
    for (ItemRecipe& item : recipe.items) {
        item.finish.textures = textures;
    }
    fields.read("max_bytes", recipe.max_bytes, read_byte_limits);
    fields.read("check", recipe.check, read_check);
    return recipe;
}

Recipe read_recipe(const std::filesystem::path& path) {
    return parse_recipe(read_file(path), path);
}

}  // namespace haft::formats
