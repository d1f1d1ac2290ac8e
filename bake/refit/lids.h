#pragma once

#include <vector>

#include "bake/refit/bone_axes.h"

namespace haft::bake::refit {

/// For each triangle, whether it closes a cuff or a collar. Artists model such lids so that no one
/// sees into the garment. A limb is meant to pass through them.
[[nodiscard]] std::vector<bool> find_lids(const Cloth& cloth, const OuterSkin& skin,
                                          std::span<const BoneAxis> axes);

}  // namespace haft::bake::refit
