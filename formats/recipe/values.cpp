#include <algorithm>

#include "asset/recipe/notation.h"
#include "core/unicode.h"
#include "formats/recipe/generate.h"
#include "formats/recipe/sections.h"

namespace haft::formats::recipe_json {
namespace {

TouchRecipe read_touch(const JsonValue& value) {
    const JsonFields fields(value, {"bone", "item", "part", "clips", "max_mm"});
    if ((fields.find("bone") == nullptr) == (fields.find("item") == nullptr)) {
        value.fail(R"(say what is touched: give "bone" or "item", and not both)");
    }
    TouchRecipe touch;
    fields.read("bone", touch.bone, &JsonValue::as_name);
    fields.read("item", touch.items, read_names);
    if (fields.find("item") != nullptr && touch.items.empty()) {
        fields.required("item").fail("an empty list allows nothing; name an item");
    }
    for (const char* key : {"part", "clips"}) {
        const JsonValue* list = fields.find(key);
        if (list != nullptr && list->as_one_or_more().empty()) {
            list->fail("an empty list allows nothing; leave the key out to mean all");
        }
    }
    fields.read("part", touch.parts, read_names);
    fields.read("clips", touch.clips, read_names);
    fields.read("max_mm", touch.max_mm, &JsonValue::as_not_negative);
    return touch;
}

}  // namespace

double read_unit(const JsonValue& value) {
    if (!value.is(JsonValue::Type::kString)) {
        return value.as_positive();
    }
    const std::optional<double> metres = unit_from_name(value.text);
    if (!metres) {
        value.fail_expecting(R"("mm", "cm", "dm", "m", "in", "ft" or a number of metres per unit)");
    }
    return *metres;
}

std::string read_entry_name(const JsonValue& entry) {
    const auto is_unsafe = [](unsigned char letter) {
        return letter < ' ' || letter == '/' || letter == '\\';
    };
    if (entry.key.empty() || std::ranges::any_of(entry.key, is_unsafe)) {
        entry.fail("a name must not be empty, or hold /, \\ or a control character; rename it");
    }
    return entry.key;
}

std::vector<Name> read_names(const JsonValue& value) {
    return read_each(value, [](const JsonValue& element) { return element.as_name(); });
}

Located<std::filesystem::path> read_path(const JsonValue& value,
                                         const std::filesystem::path& folder) {
    std::string path = value.as_name().value;
    std::ranges::replace(path, '\\', '/');  // A recipe written on Windows works everywhere.
    return {path_as_stored(folder / path), value.where};
}

ModelSource read_source(const JsonFields& fields, const std::filesystem::path& folder) {
    ModelSource source{.path = read_path(fields.required("source"), folder)};
    fields.read("node", source.nodes, read_names);
    fields.read("unit", source.metres_per_unit, read_unit);
    return source;
}

Vec3 read_axis(const JsonValue& value) {
    if (value.is(JsonValue::Type::kList)) {
        const Vec3 axis = value.as_vec3();
        if (glm::length(axis) < 1e-9) {
            value.fail("an axis needs a direction, and this vector has no length");
        }
        return axis;
    }
    std::string_view name = value.text;
    const bool negative = name.starts_with('-');
    if (negative || name.starts_with('+')) {
        name.remove_prefix(1);
    }
    const std::size_t letter = std::string_view("xyzXYZ").find(name);
    if (name.size() != 1 || letter == std::string_view::npos) {
        value.fail_expecting(R"("+x", "-x", "+y", "-y", "+z", "-z" or a list of 3 numbers)");
    }
    Vec3 axis{0};
    axis[static_cast<int>(letter % 3)] = negative ? -1 : 1;
    return axis;
}

Frame read_frame(const JsonValue& value) {
    const JsonFields fields(value, {"x", "y", "origin"});
    Frame frame;
    fields.read("x", frame.x, read_axis);
    fields.read("y", frame.y, read_axis);
    fields.read("origin", frame.origin, &JsonValue::as_vec3);
    if (glm::length(glm::cross(glm::normalize(frame.x), glm::normalize(frame.y))) < 1e-6) {
        value.fail(R"("x" and "y" lie along one line; give both, with "y" across "x")");
    }
    return frame;
}

Fist read_fist(const JsonValue& value) {
    const JsonFields fields(value, {"width", "middle"});
    Fist fist{.width = fields.required("width").as_positive()};
    fields.read("middle", fist.middle, &JsonValue::as_number);
    return fist;
}

License read_license(const JsonValue& value) {
    if (!value.is(JsonValue::Type::kObject)) {
        value.fail_expecting(R"(like {"spdx": "CC0-1.0", "author": "your name"})");
    }
    const JsonFields fields(value, {"spdx", "author", "source"});
    License license{.spdx = fields.required("spdx").as_name().value};
    fields.read("author", license.author, &JsonValue::as_string);
    fields.read("source", license.source, &JsonValue::as_string);
    return license;
}

ClosureRecipe read_closure(const JsonFields& fields) {
    ClosureRecipe closure;
    fields.read("solid", closure.solid, read_names);
    fields.read("sheet", closure.sheet, read_names);
    return closure;
}

CheckOverrides read_check(const JsonValue& value) {
    const JsonFields fields(value, {"hand_mm", "held_mm", "worn_mm", "rest", "slack_mm", "gap_mm",
                                    "ground_mm", "shows_mm"});
    CheckOverrides check;
    fields.read("hand_mm", check.hand_mm, &JsonValue::as_not_negative);
    fields.read("held_mm", check.held_mm, &JsonValue::as_not_negative);
    fields.read("worn_mm", check.worn_mm, &JsonValue::as_not_negative);
    const auto limit_or_off = [](const JsonValue& limit) {
        const bool off = limit.is(JsonValue::Type::kBool) && !limit.as_bool();
        return off ? kInfinity : limit.as_not_negative();
    };
    fields.read("slack_mm", check.slack_mm, limit_or_off);
    fields.read("gap_mm", check.gap_mm, limit_or_off);
    fields.read("ground_mm", check.ground_mm, limit_or_off);
    fields.read("shows_mm", check.shows_mm, limit_or_off);
    fields.read("rest", check.rest, &JsonValue::as_bool);
    return check;
}

std::vector<TouchRecipe> read_touches(const JsonValue& value) {
    return read_each(value, read_touch);
}

}  // namespace haft::formats::recipe_json
