#pragma once

#include <span>

#include "asset/recipe/recipe.h"
#include "bake/refit/refit.h"

namespace haft::bake {

/// A body's `bones`, for the garments of one set. Throws InputError where it names a bone that the
/// body lacks, or a bone with weights does not bind. That error has a guess to paste.
[[nodiscard]] BoneNames checked_bone_names(const BodyRecipe& recipe, const Body& body,
                                           const std::string& set,
                                           std::span<const GarmentToFit> pieces);

/// Warns of each of a body's `bones` that none of `garments`, which are all that it wears, has.
void report_unused_bone_names(const BodyRecipe& recipe, std::span<const GarmentRig* const> garments,
                              Warnings& warnings);

}  // namespace haft::bake
