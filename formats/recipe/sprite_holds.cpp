#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/names.h"
#include "formats/recipe/sections.h"
#include "formats/recipe/sprite_values.h"
#include "formats/sprite/json_values.h"

namespace haft::formats::recipe_json {
namespace {

constexpr const char* kMarbleItemName = "marble";
constexpr int kMostTilesCounted = 9999;

void read_sprite_item(const JsonValue& value, const Recipe& recipe, SpriteHoldRecipe& hold) {
    const Name item = value.as_name();
    std::vector<std::string> known = names_in(recipe.items);
    std::erase_if(known, [&](const std::string& name) { return is_piece_of_gear(recipe, name); });
    known.emplace_back(kMarbleItemName);
    if (std::find(known.begin(), known.end(), item.value) == known.end()) {
        value.fail(
            fmt::format("there is no item \"{}\"{}", item.value, suggest(item.value, known)));
    }
    hold.item = item;
    hold.marble = item.value == kMarbleItemName;
}

Arm read_gripping_arm(const JsonValue& value) {
    if (value.text != "first" && value.text != "last") {
        value.fail_expecting(R"("first" or "last")");
    }
    return value.text == "first" ? Arm::kFirst : Arm::kLast;
}

/// Adds a member whose key is a frame's number, or else its name or a glob.
template <typename Value>
void add_frame_member(ByFrame<Value>& values, const JsonValue& member, const Value& value) {
    int frame = -1;
    const char* end = member.key.data() + member.key.size();
    if (std::from_chars(member.key.data(), end, frame).ptr != end || frame < 0) {
        values.named.emplace_back(Name{member.key, member.where}, value);
    } else if (!values.frames.emplace(frame, Located<Value>{value, member.where}).second) {
        member.fail(fmt::format("frame {} is given twice; keep one of the two", frame));
    }
}

template <typename Value>
ByFrame<Value> read_by_frame(const JsonValue* value, Value (JsonValue::*reader)() const) {
    ByFrame<Value> values;
    if (value == nullptr) {
        return values;
    }
    if (!value->is(JsonValue::Type::kObject)) {
        values.all = (value->*reader)();
        return values;
    }
    for (const JsonValue& member : value->children) {
        if (member.key == "all") {
            values.all = (member.*reader)();
        } else {
            add_frame_member(values, member, (member.*reader)());
        }
    }
    return values;
}

int read_tiles_over(const JsonValue& value) {
    if (value.text == "all") {
        return kEveryTileOver;
    }
    if (!value.is(JsonValue::Type::kNumber)) {
        value.fail_expecting(R"(a count of tiles, or "all")");
    }
    return sprite_json::read_whole(value, -kMostTilesCounted, kMostTilesCounted);
}

void read_hold_layers(const JsonValue& value, SpriteHoldRecipe& hold) {
    if (!value.is(JsonValue::Type::kObject)) {
        hold.over_front = hold.over_back = read_tiles_over(value);
        return;
    }
    for (const JsonValue& member : value.children) {
        if (member.key == "front") {
            hold.over_front = read_tiles_over(member);
        } else if (member.key == "back") {
            hold.over_back = read_tiles_over(member);
        } else {
            add_frame_member(hold.over, member, read_tiles_over(member));
        }
    }
}

std::optional<ThrownRecipe> read_thrown(const JsonValue& value) {
    if (value.is(JsonValue::Type::kBool)) {
        return value.as_bool() ? std::optional(ThrownRecipe{}) : std::nullopt;
    }
    if (!value.is(JsonValue::Type::kObject)) {
        value.fail_expecting(R"(true, or like {"turns": 2})");
    }
    const JsonFields fields(value, {"middle", "length", "turns"});
    ThrownRecipe thrown;
    fields.read("middle", thrown.middle, &JsonValue::as_number);
    fields.read("length", thrown.length, &JsonValue::as_positive);
    fields.read("turns", thrown.turns, &JsonValue::as_number);
    return thrown;
}

ByFrame<double> read_draws(const JsonValue* value) {
    ByFrame<double> draws = read_by_frame(value, &JsonValue::as_not_negative);
    if (value != nullptr) {
        for (const JsonValue& draw :
             value->children.empty() ? std::span(value, 1) : std::span(value->children)) {
            if (draw.number > 1) {
                draw.fail_expecting("from 0, braced, to 1, fully drawn");
            }
        }
    }
    return draws;
}

std::optional<StageRecipe> read_stage(const JsonValue& value) {
    StageRecipe stage{.where = value.where};
    if (value.is(JsonValue::Type::kBool)) {
        return value.as_bool() ? std::optional(stage) : std::nullopt;
    }
    if (!value.is(JsonValue::Type::kObject)) {
        value.fail_expecting(R"(true, or like {"on": "hit"})");
    }
    const JsonFields fields(value, {"on", "recoil_of", "radius", "height"});
    fields.read("on", stage.on, read_sequence_moment);
    fields.read("recoil_of", stage.recoil_of, &JsonValue::as_name);
    fields.read("radius", stage.radius, &JsonValue::as_not_negative);
    fields.read("height", stage.height, &JsonValue::as_number);
    for (const char* key : {"radius", "height"}) {
        if (stage.recoil_of && fields.find(key) != nullptr) {
            fields.find(key)->fail("a recoil has the target of its blow; move this there");
        }
    }
    return stage;
}

Located<int> read_located_frame(const JsonValue& value) {
    return {sprite_json::read_frame_number(value), value.where};
}

void read_marble_keys(const JsonFields& fields, SpriteHoldRecipe& hold) {
    for (const char* key : {"radius", "both_hands"}) {
        const JsonValue* value = fields.find(key);
        if (value != nullptr && !hold.marble) {
            value->fail(R"(this is only for "item": "marble"; remove it)");
        }
    }
    for (const char* key : {"stage", "draw"}) {
        if (fields.find(key) != nullptr && hold.marble) {
            fields.find(key)->fail("a marble has no tip or string; remove this");
        }
    }
    fields.read("radius", hold.radius, &JsonValue::as_positive);
    if (const JsonValue* frames = fields.find("both_hands")) {
        hold.both_hands = read_each(*frames, read_located_frame);
    }
}

}  // namespace

SpriteHoldRecipe read_sprite_hold(const JsonValue& value, const Recipe& recipe) {
    SpriteHoldRecipe hold;
    hold.animation = {value.key, value.where};
    if (value.is(JsonValue::Type::kString)) {
        read_sprite_item(value, recipe, hold);
        return hold;
    }
    const JsonFields fields(
        value, {"item",        "front",  "back",       "two",    "tilt",   "slide", "offset",
                "over",        "across", "roll",       "steady", "thrown", "aims",  "max_tilt_step",
                "hand_hidden", "radius", "both_hands", "wrist",  "draw",   "stage"});
    read_sprite_item(fields.required("item"), recipe, hold);
    fields.read("front", hold.front, read_gripping_arm);
    fields.read("back", hold.back, read_gripping_arm);
    fields.read("two", hold.two, &JsonValue::as_bool);
    hold.tilt = read_by_frame(fields.find("tilt"), &JsonValue::as_number);
    hold.slide = read_by_frame(fields.find("slide"), &JsonValue::as_number);
    hold.offset = read_by_frame(fields.find("offset"), &JsonValue::as_vec3);
    hold.wrist = read_by_frame(fields.find("wrist"), &JsonValue::as_number);
    hold.draw = read_draws(fields.find("draw"));
    fields.read("stage", hold.stage, read_stage);
    if (const JsonValue* over = fields.find("over")) {
        read_hold_layers(*over, hold);
    }
    fields.read("across", hold.across, &JsonValue::as_bool);
    fields.read("roll", hold.roll, &JsonValue::as_number);
    fields.read("steady", hold.steady, read_located_frame);
    fields.read("thrown", hold.thrown, read_thrown);
    fields.read("aims", hold.aims, &JsonValue::as_bool);
    fields.read("max_tilt_step", hold.max_tilt_step, &JsonValue::as_not_negative);
    fields.read("hand_hidden", hold.hand_hidden, &JsonValue::as_bool);
    read_marble_keys(fields, hold);
    return hold;
}

}  // namespace haft::formats::recipe_json
