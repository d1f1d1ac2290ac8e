#pragma once

#include "formats/bag_spec.h"
#include "formats/json_value.h"

namespace haft::recipe_json {

/// The sack's radius, in metres, where its item has no `unit`.
constexpr double kUsualSackRadius = 0.15;

/// A `generate` whose kind is a bag. The names of sprites, bodies and their animations wait for the
/// bake.
[[nodiscard]] BagSpec read_bag(const JsonValue& value);

}  // namespace haft::recipe_json
