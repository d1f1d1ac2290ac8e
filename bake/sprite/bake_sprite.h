#pragma once

#include <map>
#include <string>

#include "asset/sprite/baked_sprite.h"

namespace haft::bake {

/// Finds hands, and bakes holds and bodies. `shapes` has each item that a hold
/// names. Throws InputError for an unknown animation, frame or tile.
[[nodiscard]] BakedSprite bake_sprite(const SpriteRecipe& recipe, Sprite sprite,
                                      const std::map<std::string, HeldShape>& shapes,
                                      Warnings& warnings);

}  // namespace haft::bake
