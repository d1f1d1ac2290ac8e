#include "formats/tables/flights_writer.h"

#include <fmt/core.h>

#include <cmath>

#include "asset/generated/ticks.h"
#include "formats/json/output.h"

namespace haft::formats {
namespace {

using json_output::Json;

double flight_number(double value) {
    return json_output::rounded(value, json_output::kLengthDigits);
}

Json flight_point_json(const Vec2& point) {
    return Json::array({flight_number(point.x), flight_number(point.y)});
}

template <typename Value, typename Write>
Json flight_list_json(const std::vector<Value>& values, Write write) {
    Json list = Json::array();
    for (const Value& value : values) {
        list.push_back(write(value));
    }
    return list;
}

Json flight_state_json(const FlightState& state) {
    return {{"seconds", flight_number(state.seconds)},
            {"tick", first_tick_from(state.seconds)},
            {"point", flight_point_json(state.point)},
            {"velocity", flight_point_json(state.velocity)}};
}

void add_figures_of_kind(Json& entry, const BakedFlight& flight) {
    if (const auto& thrown = flight.thrown) {
        entry["middle"] = flight_number(thrown->middle);
        entry["length"] = flight_number(thrown->length);
        entry["spin"] = flight_number(thrown->spin);
        entry["settle"] = flight_list_json(thrown->settle, flight_number);
    }
    if (const auto& marble = flight.marble) {
        entry["radius"] = flight_number(marble->radius);
        entry["rebound"] = flight_point_json(marble->rebound);
        entry["target_speed"] = flight_number(marble->target_speed);
        entry["target_slide"] = flight_number(marble->target_slide);
        entry["bounces"] = flight_list_json(marble->bounces, flight_state_json);
        entry["rest"] = flight_state_json(marble->rest);
    }
    if (const auto& gun = flight.gun) {
        entry["grip"] = flight_point_json(gun->grip);
        entry["aim"] = flight_number(gun->angle);
        entry["dip"] = flight_number(gun->dip);
        entry["turned"] = gun->turned;
    }
}

Json one_flight_json(const BakedFlight& flight) {
    Json entry{{"kind", flight_kind_name(flight.kind)}};
    if (!flight.item.empty()) {
        entry["item"] = flight.item;
    }
    entry["unit"] = flight.metres_per_unit;
    entry["gravity"] = flight_number(flight.gravity);
    if (!flight.gun) {
        entry["arc"] = flight.high ? "high" : "low";
    }
    entry["target"] = flight_point_json(flight.target);
    entry["speed"] = flight_number(glm::length(flight.launch.velocity));
    entry["launch"] = flight_state_json(flight.launch);
    entry["arrival"] = flight_state_json(flight.arrival);
    if (const auto& timing = flight.timing) {
        entry["timing"] = {{"sprite", timing->sprite},
                           {"animation", timing->animation},
                           {"frame", timing->frame},
                           {"leaves", flight_number(timing->leaves)},
                           {"lands", flight_number(timing->lands)}};
    }
    add_figures_of_kind(entry, flight);
    entry["points"] = flight_list_json(flight.points, flight_point_json);
    if (!flight.angles.empty()) {
        entry["angles"] = flight_list_json(flight.angles, flight_number);
    }
    return entry;
}

}  // namespace

std::string flights_json(std::span<const BakedFlight> flights) {
    Json document = json_output::start_document("haft-flights");
    document["ticks_per_second"] = kTicksPerSecond;
    document["flights"] = Json::object();
    for (const BakedFlight& flight : flights) {
        document["flights"][flight.name] = one_flight_json(flight);
    }
    return json_output::document_text(document);
}

}  // namespace haft::formats
