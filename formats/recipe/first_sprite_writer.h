#pragma once

#include <string>
#include <vector>

#include "asset/recipe/first_sprite.h"

namespace haft::formats {

/// A key of a sprite's entry with its value as JSON, and what it was guessed from, if anything.
struct FirstSpriteKey {
    std::string text;
    std::string guess;
};

[[nodiscard]] std::vector<FirstSpriteKey> first_sprite_keys(const FirstSprite& first);

}  // namespace haft::formats
