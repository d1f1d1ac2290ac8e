#include <algorithm>

#include "core/names.h"
#include "formats/recipe/generate.h"
#include "formats/recipe/sections.h"

namespace haft::formats::recipe_json {
namespace {

constexpr int kUsualIconSize = 256;

const JsonValue* parent_item(const JsonValue& item, const JsonValue& items) {
    const JsonValue* from = item.find("from");
    if (from == nullptr || from->is(JsonValue::Type::kNull)) {
        return nullptr;
    }
    const JsonValue* parent = items.find(from->as_string());
    if (parent == nullptr) {
        std::vector<std::string> known;
        for (const JsonValue& other : items.children) {
            if (&other != &item) {
                known.push_back(other.key);
            }
        }
        from->fail("there is no item \"" + from->text + "\"" + suggest(from->text, known));
    }
    return parent;
}

// An inherited key keeps its own line number, so an error points at the text to change.
JsonValue with_inherited_keys(const JsonValue& item, const JsonValue& items) {
    JsonValue whole = item;
    std::vector<const JsonValue*> line{&item};
    std::string path = item.key;
    while (const JsonValue* parent = parent_item(*line.back(), items)) {
        path += " -> " + parent->key;
        if (std::ranges::find(line, parent) != line.end()) {
            line.back()->find("from")->fail("items inherit in a circle (" + path +
                                            "); give one a \"source\" in place of its \"from\"");
        }
        line.push_back(parent);
        for (const JsonValue& member : parent->as_members()) {
            if (whole.find(member.key) == nullptr) {
                whole.children.push_back(member);
            }
        }
    }
    return whole;
}

Box read_box(const JsonValue& value) {
    const JsonFields fields(value, {"min", "max", "center", "size"});
    const bool by_corners = fields.find("min") != nullptr || fields.find("max") != nullptr;
    if (by_corners && (fields.find("center") != nullptr || fields.find("size") != nullptr)) {
        value.fail(R"(give "min" and "max", or "center" and "size", but not some of each)");
    }
    Box box;
    if (by_corners) {
        box = {fields.required("min").as_vec3(), fields.required("max").as_vec3()};
    } else {
        Vec3 center{0};
        fields.read("center", center, &JsonValue::as_vec3);
        const Vec3 half = fields.required("size").as_vec3() / 2.0;
        box = {center - half, center + half};
    }
    if (std::min({box.size().x, box.size().y, box.size().z}) <= 0) {
        value.fail(by_corners ? R"("max" must be above "min" on every axis)"
                              : R"("size" must be above 0 on every axis)");
    }
    return box;
}

Addition read_addition(const JsonValue& value, const ItemContext& context) {
    const JsonFields fields(value,
                            {"source", "node", "unit", "frame", "box", "name", "tone", "license"});
    Addition addition;
    if (const JsonValue* box = fields.find("box")) {
        for (const char* key : {"source", "node", "unit", "frame"}) {
            if (const JsonValue* misplaced = fields.find(key)) {
                misplaced->fail("this key is for a model; remove it, or remove \"box\"");
            }
        }
        addition.box = read_box(*box);
    } else {
        addition.model = read_source(fields, context.folder);
        fields.read("frame", addition.frame, read_frame);
    }
    fields.read("name", addition.name, &JsonValue::as_string);
    fields.read("tone", addition.tone,
                [&](const JsonValue& tone) { return read_tone(tone, context.palette); });
    fields.read("license", addition.license, read_license);
    return addition;
}

Grip read_grip(const JsonValue& value) {
    const JsonFields fields(value, {"from", "to", "radius", "hand", "clips"});
    Grip grip{.cylinder = {fields.required("from").as_vec3(), fields.required("to").as_vec3(),
                           fields.required("radius").as_positive()}};
    if (glm::length(grip.cylinder.to - grip.cylinder.from) < 1e-9) {
        value.fail(R"("from" and "to" are one point; give the two ends of the haft)");
    }
    fields.read("hand", grip.hand, &JsonValue::as_name);
    fields.read("clips", grip.clips, read_names);
    if (!grip.clips.empty() && !grip.hand) {
        value.fail(R"("clips" says when a second hand is on this grip; name that "hand" too)");
    }
    return grip;
}

std::map<std::string, Vec3> read_points(const JsonValue& value) {
    std::map<std::string, Vec3> points;
    for (const JsonValue& point : value.as_members()) {
        points[point.key] = point.as_vec3();
    }
    return points;
}

std::optional<MakeRoom> read_make_room(const JsonValue& value) {
    MakeRoom room{.where = value.where};
    if (!value.is(JsonValue::Type::kObject)) {
        return value.as_bool() ? std::optional(room) : std::nullopt;
    }
    const JsonFields fields(value, {"guard", "pommel", "clear_mm"});
    fields.read("guard", room.guard, read_names);
    fields.read("pommel", room.pommel, read_names);
    fields.read("clear_mm", room.clear_mm, &JsonValue::as_not_negative);
    return room;
}

SimplifySettings read_simplify(const JsonFields& fields, SimplifySettings settings) {
    fields.read("max_triangles", settings.max_triangles, &JsonValue::as_count);
    fields.read("max_error", settings.max_error, [](const JsonValue& error) {
        if (error.as_not_negative() > 1) {
            error.fail_expecting("a share of the item's longest side, from 0 to 1");
        }
        return error.number;
    });
    return settings;
}

bool is_json_false(const JsonValue& value) {
    return value.is(JsonValue::Type::kBool) && !value.as_bool();
}

std::vector<std::size_t> read_lods(const JsonValue& value) {
    std::vector<std::size_t> budgets;
    if (is_json_false(value)) {
        return budgets;
    }
    for (const JsonValue& budget : value.as_one_or_more()) {
        if (!budgets.empty() && budget.as_count() >= budgets.back()) {
            budget.fail("each budget must be below the one before it, as in [600, 200]");
        }
        budgets.push_back(budget.as_count());
    }
    return budgets;
}

std::optional<ColliderKind> read_collider(const JsonValue& value) {
    if (is_json_false(value)) {
        return std::nullopt;
    }
    if (value.text != "hull" && value.text != "capsule") {
        value.fail_expecting(R"("hull", "capsule" or false)");
    }
    return value.text == "hull" ? ColliderKind::kHull : ColliderKind::kCapsule;
}

int read_icon_size(const JsonValue& value) {
    if (value.is(JsonValue::Type::kBool)) {
        return value.as_bool() ? kUsualIconSize : 0;
    }
    if (!value.is(JsonValue::Type::kNumber) || value.number < 16 || value.number > 2048) {
        value.fail_expecting("true, false or a size in pixels from 16 to 2048");
    }
    return static_cast<int>(value.as_count());
}

GameAssets read_game_assets(const JsonFields& fields, GameAssets game) {
    fields.read("lods", game.lods, read_lods);
    fields.read("collider", game.collider, read_collider);
    fields.read("icon", game.icon_size, read_icon_size);
    return game;
}

}  // namespace

ItemRecipe read_item(const JsonValue& value, const ItemContext& context) {
    const JsonFields fields(
        value, {"source",    "from",          "node",      "unit",  "frame",   "add",    "size",
                "paint",     "max_triangles", "max_error", "grip",  "fist",    "points", "bore",
                "make_room", "license",       "solid",     "sheet", "touches", "check",  "finish",
                "generate",  "lods",          "collider",  "icon",  "parts"});
    ItemRecipe item{.name = read_entry_name(value), .where = value.where};
    if (fields.find("generate") != nullptr) {
        read_generate(fields, item);
    } else {
        item.source = read_source(fields, context.folder);
    }
    fields.read("frame", item.frame, read_frame);
    fields.read("add", item.additions, [&](const JsonValue& list) {
        return read_each(list, [&](const JsonValue& one) { return read_addition(one, context); });
    });
    fields.read("size", item.size, &JsonValue::as_positive);
    item.finish = context.finish;
    item.finish.where = value.where;
    fields.read("finish", item.finish,
                [&](const JsonValue& finish) { return read_finish(finish, context.finish); });
    fields.read("paint", item.paint, [&](const JsonValue& paint) {
        return read_paint(paint, context.palette, item.finish);
    });
    fields.read("parts", item.paint.parts, read_parts);
    item.game = read_game_assets(fields, context.game);
    item.simplify = read_simplify(fields, context.defaults);
    fields.read("grip", item.grips,
                [](const JsonValue& grips) { return read_each(grips, read_grip); });
    fields.read("fist", item.fist, read_fist);
    fields.read("points", item.points, read_points);
    fields.read("bore", item.bore, &JsonValue::as_positive);
    fields.read("make_room", item.make_room, read_make_room);
    item.license = context.license;
    fields.read("license", item.license, read_license);
    item.closure = read_closure(fields);
    fields.read("touches", item.touches, read_touches);
    fields.read("check", item.check, read_check);
    return item;
}

void read_defaults(const JsonValue& value, ItemContext& context) {
    const JsonFields fields(value,
                            {"max_triangles", "max_error", "finish", "lods", "collider", "icon"});
    context.defaults = read_simplify(fields, {});
    context.game = read_game_assets(fields, {});
    if (const JsonValue* finish = fields.find("finish")) {
        context.finish = read_finish(*finish, {});
        context.finish.by_default = true;
    }
    if (const std::optional<FacesRecipe>& faces = context.finish.faces) {
        throw InputError(faces->where,
                         R"(not every item is a shield or a book; write "faces": true, )"
                         "which finds those that are");
    }
}

std::vector<ItemRecipe> read_items(const JsonValue& items, const ItemContext& context) {
    std::vector<ItemRecipe> read;
    read.reserve(items.as_members().size());
    for (const JsonValue& item : items.as_members()) {
        read.push_back(read_item(with_inherited_keys(item, items), context));
    }
    return read;
}

}  // namespace haft::formats::recipe_json
