#pragma once

#include "formats/json_output.h"
#include "formats/sprite/baked_sprite.h"

namespace haft::json_output {

/// What stands under `sprites.NAME` in held-items.json.
[[nodiscard]] Json sprite_holds_json(const BakedSprite& baked);

}  // namespace haft::json_output
