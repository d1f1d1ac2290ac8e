#pragma once

#include <map>
#include <string>

#include "asset/sprite/baked_sprite.h"

namespace haft::bake {

/// Bakes one hold of a sprite whose hands are known. Throws InputError for an unknown item,
/// animation or frame, and for a frame with no hand.
[[nodiscard]] BakedHold bake_hold(const BakedSprite& baked, const SpriteHoldRecipe& recipe,
                                  const std::map<std::string, HeldShape>& shapes);

/// Works out `reach` and each step's `end_on`, from the steps as they are.
void measure_hold(BakedHold& hold, const SpriteRecipe& sprite);

}  // namespace haft::bake
