#include "pipeline/generate/flights.h"

#include <algorithm>

#include "asset/recipe/generate_recipe.h"
#include "bake/generate/flight/props.h"
#include "bake/generate/flight/timing.h"

namespace haft::pipeline {
namespace {

// Null where the flight leaves no sprite's hand.
const BakedSprite* sprite_of_flight(const FlightRecipe& flight, const Scope& scope,
                                    const Project& project) {
    if (!flight.hand) {
        return nullptr;
    }
    const auto place = std::find(scope.sprites.begin(), scope.sprites.end(), flight.hand->sprite);
    return &project.sprites.at(place - scope.sprites.begin());
}

void add_bow_to_flight(bake::FlightProps& props, const FlightRecipe& flight, const ItemRecipe& item,
                       const Project& project) {
    const BakedBow& bow = project.bows.at(index_named(project.bows, item.name));
    const double scale = bow.metres_per_unit / flight.metres_per_unit;
    props.bow_speed = bow.figures.speed * scale;
    props.arrow_length = item.generate->bow->arrow_length * scale;
}

}  // namespace

void bake_flights(const Recipe& recipe, const Scope& scope, Project& project) {
    project.flights.reserve(scope.flights.size());
    for (const int at : scope.flights) {
        const FlightRecipe& written = recipe.flights->flights[at];
        const BakedSprite* sprite = sprite_of_flight(written, scope, project);
        const FlightRecipe flight =
            sprite != nullptr ? bake::in_sprite_units(written, *sprite) : written;
        const BakedItem* item = flight.item == kNone ? nullptr : project.items[flight.item].get();
        const auto props_on = [&](std::size_t step) {
            bake::FlightProps props = bake::flight_props(flight, item, sprite, step);
            if (flight.kind == FlightKind::kArrow && item != nullptr) {
                add_bow_to_flight(props, flight, recipe.items[flight.item], project);
            }
            return props;
        };
        project.flights.push_back(sprite != nullptr
                                      ? bake::bake_timed_flight(flight, *sprite, props_on)
                                      : bake::bake_flight(flight, props_on(0)));
    }
}

}  // namespace haft::pipeline
