#pragma once

#include "asset/item/baked_item.h"
#include "asset/sprite/baked_sprite.h"
#include "bake/generate/flight/flight.h"

namespace haft::bake {

/// What a flight takes from its item, and from the sprite whose hand it leaves. Each is null where
/// the flight has none. `step` is that of the hold's front sequence.
[[nodiscard]] FlightProps flight_props(const FlightRecipe& flight, const BakedItem* item,
                                       const BakedSprite* sprite, std::size_t step = 0);

}  // namespace haft::bake
