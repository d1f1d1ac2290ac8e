#pragma once

#include "asset/pairing/outfit.h"
#include "asset/recipe/recipe.h"

namespace haft::bake {

/// The nearest node at or above all that move a garment. Where they have several roots, the root
/// of the first.
[[nodiscard]] int garment_bone(const Model& body, const Skinning& skinning);

/// A body's copy of a garment, moved as a state asks: along the axes of the body at rest, and
/// about the middle of the garment's box.
[[nodiscard]] BakedItem loosened_garment(const Model& body, const WornPiece& garment,
                                         const Mat4& loose);

/// A body's copy of a garment, given the finish that `finished`, the garment as baked, has.
[[nodiscard]] BakedItem with_finish_of(BakedItem worn, const BakedItem& finished);

}  // namespace haft::bake
