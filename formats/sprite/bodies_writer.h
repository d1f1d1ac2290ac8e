#pragma once

#include <string>

#include "formats/sprite/baked_sprite.h"

namespace haft {

/// The text of NAME.bodies.json.
[[nodiscard]] std::string bodies_json(const BakedSprite& baked);

}  // namespace haft
