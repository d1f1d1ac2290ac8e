#pragma once

#include <functional>

#include "asset/sprite/baked_sprite.h"
#include "bake/generate/flight/flight.h"

namespace haft::bake {

/// The flight with the unit and gravity that its sprite's baked scale gives, where it writes none.
[[nodiscard]] FlightRecipe in_sprite_units(FlightRecipe flight, const BakedSprite& sprite);

/// Bakes a flight from a sprite's hand, and times it against the animation. `props_on` gives the
/// props with the hand on a step of the front sequence. Throws InputError where it cannot be timed.
[[nodiscard]] BakedFlight bake_timed_flight(
    const FlightRecipe& flight, const BakedSprite& sprite,
    const std::function<FlightProps(std::size_t)>& props_on);

}  // namespace haft::bake
