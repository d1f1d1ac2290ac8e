#pragma once

#include <span>
#include <vector>

#include "bake/refit/cloth.h"
#include "bake/refit/outer_skin.h"

namespace haft::bake::refit {

/// New weights for a cloth: the skin's where it lies close, and a smooth blend of those elsewhere.
/// Where the cloth has weights already, it is the change to them that is blended, so a loose part
/// keeps what its author gave it. Vertices that `links`
/// joins are neighbours, like those of an edge.
[[nodiscard]] std::vector<BoneWeights> transfer_weights(const Cloth& cloth, const OuterSkin& skin,
                                                        std::span<const Edge> links = {});

}  // namespace haft::bake::refit
