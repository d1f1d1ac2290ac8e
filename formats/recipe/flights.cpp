#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "asset/recipe/flight_recipe.h"
#include "asset/recipe/generate_recipe.h"
#include "core/names.h"
#include "formats/recipe/generate.h"
#include "formats/recipe/sections.h"
#include "formats/recipe/sprite_values.h"
#include "formats/sprite/json_values.h"

namespace haft::formats::recipe_json {
namespace {

constexpr double kEarthGravity = 9.81;
// A bouncier marble takes minutes to come to rest.
constexpr double kLiveliestBounce = 0.95;
constexpr double kMostThrownTurns = 100;

/// The section's defaults, for flights that do not set their own.
struct FlightUnits {
    std::optional<double> metres_per_unit;
    std::optional<double> gravity;
};

FlightKind read_flight_kind(const JsonValue& value) {
    for (const FlightKind kind : {FlightKind::kArc, FlightKind::kThrow, FlightKind::kMarble,
                                  FlightKind::kArrow, FlightKind::kGun}) {
        if (value.text == flight_kind_name(kind)) {
            return kind;
        }
    }
    value.fail_expecting(R"("arc", "throw", "marble", "arrow" or "gun")");
}

bool flight_takes_key(FlightKind kind, const std::string& key) {
    if (key == "tilt" || key == "turns") {
        return kind == FlightKind::kThrow;
    }
    if (key == "item") {
        return kind != FlightKind::kArc && kind != FlightKind::kMarble;
    }
    if (key == "arc" || key == "gravity") {
        return kind != FlightKind::kGun;
    }
    if (key == "speed") {
        return kind != FlightKind::kMarble;
    }
    for (const char* common : {"kind", "unit", "from", "to", "floor", "ledge", "leaves", "lands"}) {
        if (key == common) {
            return true;
        }
    }
    return kind == FlightKind::kMarble;
}

void refuse_keys_of_other_kinds(const JsonValue& value, FlightKind kind) {
    for (const JsonValue& member : value.as_members()) {
        if (member.is(JsonValue::Type::kNull) || flight_takes_key(kind, member.key)) {
            continue;
        }
        if (member.key == "speed") {
            member.fail(R"(a marble's "mass" sets its speed; give "arm_speed" instead)");
        }
        member.fail(fmt::format(R"(a flight of kind "{}" has no "{}"; remove it, or {} "kind")",
                                flight_kind_name(kind), member.key,
                                value.find("kind") != nullptr ? "change" : "add"));
    }
}

Vec2 read_flight_point(const JsonValue& value) {
    if (!value.is(JsonValue::Type::kList) || value.children.size() != 2) {
        value.fail_expecting("a list of 2 numbers, along the facing and up, such as [6, 1.5]");
    }
    return {value.children[0].as_number(), value.children[1].as_number()};
}

bool read_arc_is_high(const JsonValue& value) {
    if (value.text != "low" && value.text != "high") {
        value.fail_expecting(R"("low" or "high")");
    }
    return value.text == "high";
}

int index_of_flight_name(const JsonValue& value, const std::vector<std::string>& known,
                         const std::string& lack) {
    const std::string name = value.as_name().value;
    const auto found = std::find(known.begin(), known.end(), name);
    if (found == known.end()) {
        value.fail(fmt::format("{} \"{}\"{}", lack, name,
                               known.empty() ? "; add it" : suggest(name, known)));
    }
    return static_cast<int>(found - known.begin());
}

FlightHand read_flight_hand(const JsonValue& value, const Recipe& recipe) {
    const JsonFields fields(value, {"sprite", "animation", "frame"});
    FlightHand hand;
    hand.sprite = index_of_flight_name(fields.required("sprite"), names_in(recipe.sprites),
                                       "there is no sprite");
    const SpriteRecipe& sprite = recipe.sprites[hand.sprite];
    std::vector<std::string> animations(sprite.holds.size());
    std::ranges::transform(sprite.holds, animations.begin(),
                           [](const SpriteHoldRecipe& hold) { return hold.animation.value; });
    hand.hold = index_of_flight_name(fields.required("animation"), animations,
                                     R"(the sprite's "holds" have no animation)");
    if (sprite.holds[hand.hold].across) {
        fields.required("animation")
            .fail(R"(this hold is "across" the body, out of a flight's plane; choose another)");
    }
    fields.read("frame", hand.frame, sprite_json::read_frame_number);
    return hand;
}

LedgeRecipe read_flight_ledge(const JsonValue& value) {
    if (!value.is(JsonValue::Type::kObject)) {
        return {.top = value.as_number()};
    }
    const JsonFields fields(value, {"top", "edge"});
    LedgeRecipe ledge{.top = fields.required("top").as_number()};
    fields.read("edge", ledge.edge, &JsonValue::as_number);
    return ledge;
}

auto number_reader_between(double least, double most) {
    return [least, most](const JsonValue& value) {
        if (value.as_number() < least || value.number > most) {
            value.fail_expecting(fmt::format("from {} to {}", least, most));
        }
        return value.number;
    };
}

MarbleRecipe read_flight_marble(const JsonFields& fields) {
    MarbleRecipe marble;
    fields.read("mass", marble.mass, &JsonValue::as_positive);
    fields.read("radius", marble.radius, &JsonValue::as_positive);
    fields.read("arm_speed", marble.arm_speed, &JsonValue::as_positive);
    fields.read("arm_mass", marble.arm_mass, &JsonValue::as_positive);
    fields.read("target_mass", marble.target_mass, &JsonValue::as_positive);
    fields.read("target_bounce", marble.target_bounce, number_reader_between(0, 1));
    fields.read("bounce", marble.bounce, number_reader_between(0, kLiveliestBounce));
    fields.read("skid", marble.skid, number_reader_between(0, 1));
    fields.read("friction", marble.friction, &JsonValue::as_positive);
    return marble;
}

// An item that is left out is the one in the sprite's hand.
int read_flight_item(const JsonFields& fields, const FlightRecipe& flight, const Recipe& recipe) {
    if (!flight_takes_key(flight.kind, "item")) {
        return kNone;
    }
    const bool is_arrow = flight.kind == FlightKind::kArrow;
    const auto is_bow = [&](int item) {
        return item != kNone && recipe.items[item].generate && recipe.items[item].generate->bow;
    };
    if (const JsonValue* named = fields.find("item")) {
        const int item = index_of_flight_name(*named, names_in(recipe.items), "there is no item");
        if (is_arrow && !is_bow(item)) {
            named->fail(R"(this is not a generated bow; name one, or give "speed" in its place)");
        }
        return item;
    }
    int held = kNone;
    if (flight.hand) {
        const SpriteRecipe& sprite = recipe.sprites[flight.hand->sprite];
        held = index_named(recipe.items, sprite.holds[flight.hand->hold].item.value);
    }
    if (is_arrow ? is_bow(held) : held != kNone) {
        return held;
    }
    if (is_arrow && flight.speed) {
        return kNone;
    }
    throw flight.fault("item", is_arrow
                                   ? R"(an arrow needs its bow as "item", or a "speed"; add one)"
                                   : R"("item" is missing; name one of the recipe's items)");
}

void read_flight_timing(const JsonFields& fields, const FlightUnits& units, FlightRecipe& flight) {
    if (!flight.hand) {
        for (const char* key : {"leaves", "lands"}) {
            if (fields.find(key) != nullptr) {
                throw flight.fault(key, R"(this is a time in a sprite's animation; make "from" )"
                                        R"({"sprite": NAME, "animation": NAME}, or remove it)");
            }
        }
        return;
    }
    FlightHand& hand = *flight.hand;
    hand.sets_unit = !units.metres_per_unit;
    hand.sets_gravity = !units.gravity;
    fields.read("leaves", hand.leaves, read_sequence_moment);
    fields.read("lands", hand.lands, read_sequence_moment);
    for (const char* key : {"speed", "arm_speed", "arc"}) {
        if (hand.leaves && hand.lands && fields.find(key) != nullptr) {
            throw flight.fault(key, R"("leaves" and "lands" settle this; remove one of the three)");
        }
    }
    if (hand.leaves && hand.lands && flight.kind == FlightKind::kArrow) {
        flight.speed = 1;  // Baking solves for it, so the arrow needs no bow.
    }
}

FlightRecipe read_one_flight(const JsonValue& value, FlightUnits units, const Recipe& recipe) {
    const JsonFields fields(
        value, {"kind",     "unit",        "gravity",       "from",   "to",   "speed",
                "arc",      "floor",       "ledge",         "item",   "tilt", "turns",
                "mass",     "radius",      "arm_speed",     "bounce", "skid", "friction",
                "arm_mass", "target_mass", "target_bounce", "leaves", "lands"});
    FlightRecipe flight{.name = read_entry_name(value), .where = value.where};
    for (const JsonValue& member : value.as_members()) {
        flight.locations[member.key] = member.where;
    }
    fields.read("kind", flight.kind, read_flight_kind);
    refuse_keys_of_other_kinds(value, flight.kind);
    if (const JsonValue& from = fields.required("from"); from.is(JsonValue::Type::kObject)) {
        flight.hand = read_flight_hand(from, recipe);
        flight.metres_per_unit = 1 / recipe.sprites[flight.hand->sprite].item_scale;
    } else {
        flight.from = read_flight_point(from);
    }
    fields.read("unit", units.metres_per_unit, read_unit);
    fields.read("gravity", units.gravity, &JsonValue::as_positive);
    flight.metres_per_unit = units.metres_per_unit.value_or(flight.metres_per_unit);
    flight.gravity = units.gravity.value_or(kEarthGravity / flight.metres_per_unit);
    flight.to = read_flight_point(fields.required("to"));
    fields.read("speed", flight.speed, &JsonValue::as_positive);
    fields.read("arc", flight.high, read_arc_is_high);
    fields.read("floor", flight.floor, &JsonValue::as_number);
    fields.read("ledge", flight.ledge, read_flight_ledge);
    fields.read("tilt", flight.tilt, [](const JsonValue& tilt) {
        return radians(number_reader_between(-360, 360)(tilt));
    });
    fields.read("turns", flight.turns, number_reader_between(-kMostThrownTurns, kMostThrownTurns));
    flight.marble = read_flight_marble(fields);
    read_flight_timing(fields, units, flight);
    flight.item = read_flight_item(fields, flight, recipe);
    return flight;
}

}  // namespace

std::shared_ptr<const FlightsRecipe> read_flights(const JsonValue& section, const Recipe& recipe) {
    FlightUnits units;
    std::vector<const JsonValue*> entries;
    for (const JsonValue& member : section.as_members()) {
        if (member.is(JsonValue::Type::kNull)) {
            continue;
        }
        if (member.key == "unit") {
            units.metres_per_unit = read_unit(member);
        } else if (member.key == "gravity") {
            units.gravity = member.as_positive();
        } else if (member.is(JsonValue::Type::kObject)) {
            entries.push_back(&member);
        } else {
            member.fail(R"(this is not "unit", "gravity" or a named flight; write one like )"
                        R"("lob": {"from": [0, 1.5], "to": [6, 0]})");
        }
    }
    if (entries.empty()) {
        return nullptr;
    }
    FlightsRecipe flights;
    flights.flights.reserve(entries.size());
    for (const JsonValue* entry : entries) {
        flights.flights.push_back(read_one_flight(*entry, units, recipe));
    }
    return std::make_shared<const FlightsRecipe>(std::move(flights));
}

}  // namespace haft::formats::recipe_json
