#pragma once

#include <vector>

#include "bake/refit/bone_axes.h"
#include "bake/refit/field.h"

namespace haft::bake::refit {

/// Takes in cloth that goes all round a limb or the trunk, by about the slack at its tightest place
/// on that bone. So a flared sleeve keeps its flare. A cape, a skirt and a hood go round no one
/// bone, and only follow what they hang from.
[[nodiscard]] std::vector<Constraint> take_in(const Cloth& cloth, const OuterSkin& skin,
                                              std::span<const BoneAxis> axes);

}  // namespace haft::bake::refit
