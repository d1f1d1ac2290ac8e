#pragma once

#include <vector>

#include "formats/sprite/baked_sprite.h"
#include "formats/sprite/hold_result.h"

namespace haft {

/// One result for each of the sprite's holds, in order.
[[nodiscard]] std::vector<HoldResult> check_holds(const BakedSprite& baked);

}  // namespace haft
