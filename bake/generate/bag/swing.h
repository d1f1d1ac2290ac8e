#pragma once

#include "bake/generate/bag/path.h"
#include "formats/baked_bag.h"

namespace haft {

/// Swings the bag along the hand's path, and tables it. Throws InputError where the bag is out of
/// scale with its holder, or cannot meet the target.
[[nodiscard]] BakedSwing bake_swing(const BagPhysics& bag, const SwingRecipe& recipe,
                                    const HandPath& path);

}  // namespace haft
