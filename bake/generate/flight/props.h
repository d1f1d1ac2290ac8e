#pragma once

#include "bake/generate/flight/flight.h"
#include "formats/baked_item.h"
#include "formats/sprite/baked_sprite.h"

namespace haft {

/// What a flight takes from its item, and from the sprite whose hand it leaves. Each is null where
/// the flight has none. Throws InputError on a frame that the hold lacks.
[[nodiscard]] FlightProps flight_props(const FlightRecipe& flight, const BakedItem* item,
                                       const BakedSprite* sprite);

}  // namespace haft
