#pragma once

#include <span>
#include <string>

#include "formats/baked_item.h"

namespace haft {

/// The text of held-items.json.
[[nodiscard]] std::string held_items_json(std::span<const BakedItem> items);

}  // namespace haft
