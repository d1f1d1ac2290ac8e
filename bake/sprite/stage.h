#pragma once

#include "asset/sprite/baked_sprite.h"

namespace haft::bake {

/// Finds where the target of each hold with a `stage` stands, and lays each recoil's item on the
/// line of its blow. Throws InputError for an unknown event or blow, or a recoil that cannot reach.
void stage_blows(BakedSprite& baked);

}  // namespace haft::bake
