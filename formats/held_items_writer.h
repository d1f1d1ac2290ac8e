#pragma once

#include <span>
#include <string>

#include "formats/baked_item.h"
#include "formats/gear_writer.h"
#include "formats/sprite/baked_sprite.h"

namespace haft {

/// The text of held-items.json.
[[nodiscard]] std::string held_items_json(std::span<const BakedItem> items,
                                          std::span<const BakedGear> gear = {},
                                          std::span<const BakedSprite> sprites = {});

}  // namespace haft
