#pragma once

#include <vector>

#include "bake/refit/bone_axes.h"
#include "bake/refit/field.h"
#include "bake/refit/outer_skin.h"

namespace haft::bake::refit {

/// Between skin and cloth, on a body of size 1.
inline constexpr double kClearanceMetres = 0.004;

/// Enlarges what is worn on a head or the like, about its joint, until it is about as large as
/// that. No bone says how large a head is, and it may be many times the size of the hood.
void enlarge_ends(Cloth& cloth, const OuterSkin& skin, std::span<const BoneAxis> axes);

/// Moves all but a hood out from its bones, where the body is far stouter, until it nearly fits.
/// Its parts are then as far apart as the field needs, to tell one from another.
void enlarge_girths(Cloth& cloth, const OuterSkin& skin);

/// Lets out cloth that lies inside the body, however deep, straight away from its bones.
[[nodiscard]] std::vector<Constraint> let_out(const Cloth& cloth, const OuterSkin& skin,
                                              std::span<const BoneAxis> axes);

/// Keeps cloth that is near the skin at the clearance or beyond. It is exact only for small moves.
[[nodiscard]] std::vector<Constraint> keep_clear(const Cloth& cloth, const OuterSkin& skin);

}  // namespace haft::bake::refit
