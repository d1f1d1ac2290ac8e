#pragma once

#include "asset/recipe/first_sprite.h"

namespace haft::bake {

/// Fills in the view, the facing and the hands' colours. It finds no colours where the sheet marks
/// its hands, or where nothing looks like one.
void guess_looks(FirstSprite& first, const Sprite& sprite);

}  // namespace haft::bake
