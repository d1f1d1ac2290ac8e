#pragma once

#include <string>

#include "asset/sprite/baked_sprite.h"

// What `inspect` says of a sheet, whose recipe is a guess.
namespace haft::formats {

[[nodiscard]] std::string sheet_inspection_json(const BakedSprite& found);

/// Its animations and its frames, with no final newline.
[[nodiscard]] std::string sheet_inspection_text(const BakedSprite& found);

}  // namespace haft::formats
