#pragma once

#include "formats/bow_spec.h"
#include "formats/json_value.h"

namespace haft::recipe_json {

/// What is left out is in proportion to what is given, so that a short spec works in any units.
[[nodiscard]] BowSpec read_bow_spec(const JsonValue& value, double metres_per_unit);

}  // namespace haft::recipe_json
