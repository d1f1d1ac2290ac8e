#include <algorithm>
#include <bit>

#include "core/names.h"
#include "formats/recipe/sections.h"

namespace haft::formats::recipe_json {
namespace {

constexpr std::size_t kSmallestAtlas = 64;
constexpr std::size_t kLargestAtlas = 4096;

std::vector<WearState> standard_wear_states() {
    return {{"peak", 0, 1, GlowShape::kBreath},
            {"declining", 0.5, 0.7, GlowShape::kFade},
            {"decayed", 1, 0.5, GlowShape::kPulse}};
}

double read_fraction(const JsonValue& value) {
    if (value.as_not_negative() > 1) {
        value.fail_expecting("from 0 to 1");
    }
    return value.number;
}

std::optional<VeinsRecipe> read_veins(const JsonValue& value) {
    VeinsRecipe veins;
    if (!value.is(JsonValue::Type::kObject)) {
        return value.as_bool() ? std::optional(veins) : std::nullopt;
    }
    const JsonFields fields(value, {"parts", "spacing", "lift"});
    fields.read("parts", veins.parts, read_names);
    fields.read("spacing", veins.spacing, &JsonValue::as_positive);
    fields.read("lift", veins.lift, &JsonValue::as_not_negative);
    return veins;
}

FacesKind read_faces_kind(const JsonValue& value) {
    if (value.text != "shield" && value.text != "book") {
        value.fail_expecting(R"("shield" or "book")");
    }
    return value.text == "book" ? FacesKind::kBook : FacesKind::kShield;
}

FacesRecipe read_faces(const JsonValue& value) {
    FacesRecipe faces{.where = value.where};
    if (!value.is(JsonValue::Type::kObject)) {
        faces.kind = read_faces_kind(value);
        return faces;
    }
    const JsonFields fields(value, {"kind", "outside", "up", "parts"});
    faces.kind = read_faces_kind(fields.required("kind"));
    const auto read_unit = [](const JsonValue& axis) { return glm::normalize(read_axis(axis)); };
    fields.read("outside", faces.outside, read_unit);
    fields.read("up", faces.up, read_unit);
    fields.read("parts", faces.parts, read_names);
    if (faces.outside && faces.up && glm::length(glm::cross(*faces.outside, *faces.up)) < 0.1) {
        fields.required("up").fail(R"(this lies along "outside"; give a direction in the face)");
    }
    return faces;
}

GlowShape read_glow_shape(const JsonValue& value) {
    for (const GlowShape shape : {GlowShape::kBreath, GlowShape::kFade, GlowShape::kPulse}) {
        if (value.text == glow_shape_name(shape)) {
            return shape;
        }
    }
    value.fail_expecting(R"("breath", "fade" or "pulse")");
}

WearState read_standard_state(const JsonValue& value) {
    const std::vector<WearState> standard = standard_wear_states();
    const int state = index_named(standard, value.as_string());
    if (state == kNone) {
        value.fail("there is no standard state \"" + value.text + "\"" +
                   suggest(value.text, names_in(standard)) +
                   R"(; for one of your own, write "wear": {"NAME": {"worn": 0.3}})");
    }
    return standard[state];
}

// A custom state starts from the standard state of the same name, or else from no wear.
WearState read_own_state(const JsonValue& value) {
    const std::vector<WearState> standard = standard_wear_states();
    WearState state = standard[std::max(0, index_named(standard, value.key))];
    state.name = read_entry_name(value);
    const JsonFields fields(value, {"worn", "light", "glow"});
    fields.read("worn", state.worn, read_fraction);
    fields.read("light", state.light, &JsonValue::as_not_negative);
    fields.read("glow", state.glow, read_glow_shape);
    return state;
}

std::vector<WearState> read_wear_states(const JsonValue& value) {
    if (value.is(JsonValue::Type::kBool)) {
        return value.as_bool() ? standard_wear_states() : std::vector<WearState>();
    }
    std::vector<WearState> states;
    const bool own = value.is(JsonValue::Type::kObject);
    for (const JsonValue& entry : own ? value.as_members() : value.as_one_or_more()) {
        WearState state = own ? read_own_state(entry) : read_standard_state(entry);
        if (index_named(states, state.name) != kNone) {
            entry.fail("this state is already in the list; remove it");
        }
        states.push_back(std::move(state));
    }
    return states;
}

int read_atlas_size(const JsonValue& value) {
    const std::size_t size = value.as_count();
    if (!std::has_single_bit(size) || size < kSmallestAtlas || size > kLargestAtlas) {
        value.fail_expecting("a power of two from 64 to 4096");
    }
    return static_cast<int>(size);
}

}  // namespace

TextureFormat read_texture_format(const JsonValue& value) {
    if (value.text == "webp") {
        return TextureFormat::kWebp;
    }
    if (value.text != "auto" && value.text != "png") {
        value.fail_expecting(R"("auto", "webp" or "png")");
    }
    return value.text == "png" ? TextureFormat::kPng : TextureFormat::kJpegOrPng;
}

FinishRecipe read_finish(const JsonValue& value, const FinishRecipe& inherited) {
    if (value.is(JsonValue::Type::kBool) && !value.as_bool()) {
        return {.where = value.where};
    }
    if (!value.is(JsonValue::Type::kObject)) {
        value.fail_expecting(R"(an object like {"veins": true, "wear": true}, or false)");
    }
    const JsonFields fields(value, {"veins", "faces", "detail", "wear", "texture_size"});
    FinishRecipe finish = inherited;
    finish.where = value.where;
    finish.by_default =
        inherited.by_default && fields.find("veins") == nullptr && fields.find("detail") == nullptr;
    fields.read("veins", finish.veins, read_veins);
    if (const JsonValue* faces = fields.find("faces")) {
        const bool is_flag = faces->is(JsonValue::Type::kBool);
        finish.finds_faces = is_flag ? faces->as_bool() : faces->text == "auto";
        if (!is_flag && !finish.finds_faces) {
            finish.faces = read_faces(*faces);
        }
    }
    fields.read("detail", finish.detail, &JsonValue::as_bool);
    fields.read("wear", finish.states, read_wear_states);
    fields.read("texture_size", finish.texture_size, read_atlas_size);
    return finish;
}

std::optional<Gem> read_gem(const JsonValue& value, const Palette& palette) {
    Gem gem{.where = value.where};
    if (!value.is(JsonValue::Type::kObject)) {
        return value.as_bool() ? std::optional(gem) : std::nullopt;
    }
    const JsonFields fields(value, {"color", "energy", "depth"});
    fields.read("color", gem.color,
                [&](const JsonValue& tone) { return read_tone(tone, palette); });
    fields.read("energy", gem.energy, &JsonValue::as_positive);
    fields.read("depth", gem.depth, read_fraction);
    return gem;
}

}  // namespace haft::formats::recipe_json
