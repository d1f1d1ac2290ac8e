#pragma once

#include <vector>

#include "bake/refit/layers.h"

namespace haft::bake::refit {

/// Finds the parts that are not cloth, and gives them back the shape that they have in `as_made`.
/// A buckle is any small part, and keeps its size too. A plate is a part whose vertices all have
/// the same weights, and takes the size that fits. Neither goes round a limb, as a strap does.
void restore_rigid_parts(Cloth& cloth, std::span<const Vec3> as_made, double size);

/// Gives all the vertices of each rigid part the same weights, so that it is rigid in motion too.
/// A plate keeps those of `before`, and a buckle takes those of what it is fixed to.
void weigh_rigid_parts(Cloth& cloth, std::span<const BoneWeights> before,
                       std::span<const Vec3> as_made, std::span<const LayerLink> links,
                       double size);

}  // namespace haft::bake::refit
