#pragma once

#include "formats/baked_bow.h"
#include "formats/json_output.h"

namespace haft::json_output {

/// An item's `bow` in held-items.json.
[[nodiscard]] Json bow_table_json(const BakedBow& bow);

}  // namespace haft::json_output
