#pragma once

#include "formats/baked_bag.h"
#include "formats/json_output.h"

namespace haft::json_output {

/// An item's `bag` in held-items.json, in metres.
[[nodiscard]] Json bag_json(const BakedBag& bag);

}  // namespace haft::json_output
