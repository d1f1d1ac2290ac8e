#pragma once

#include "asset/sprite/sprite_recipe.h"
#include "formats/json/value.h"

namespace haft::formats::recipe_json {

/// An event's label, or a tick.
[[nodiscard]] inline SequenceMoment read_sequence_moment(const JsonValue& value) {
    if (value.is(JsonValue::Type::kString)) {
        return {value.as_name().value, value.where};
    }
    if (!value.is(JsonValue::Type::kNumber)) {
        value.fail_expecting("an event's name, or a tick");
    }
    return {value.as_not_negative(), value.where};
}

}  // namespace haft::formats::recipe_json
