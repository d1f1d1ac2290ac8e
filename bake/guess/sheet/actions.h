#pragma once

#include <set>

#include "asset/recipe/first_sprite.h"
#include "asset/sprite/baked_sprite.h"

namespace haft::bake {

/// For a sheet whose data has none: an animation for each run of numbered names, or else for each
/// row of `columns` frames. A row is cut where it goes to or from the frames in `handless`.
void guess_animations(FirstSprite& first, const Sprite& sprite, int columns,
                      const std::set<int>& handless);

/// Puts an item of this length in the hand, in each animation that shows a hand all through, and
/// writes one grip to say which hand. `found` has the sprite's animations and hands.
void guess_holds(FirstSprite& first, const BakedSprite& found, const std::string& item,
                 double length);

}  // namespace haft::bake
