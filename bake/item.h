#pragma once

#include <span>

#include "asset/item/baked_item.h"
#include "asset/item/game_item.h"
#include "asset/recipe/item_recipe.h"
#include "bake/simplify/simplify.h"
#include "geometry/mesh/model.h"

namespace haft::bake {

/// An item as its paint rules see it: in the item frame, with its additions, before `size`.
[[nodiscard]] WorkMesh unpainted_item(const ItemRecipe& recipe, const Model& source,
                                      std::span<const Model* const> added);

/// Paints that, and marks its solids and sheets.
[[nodiscard]] WorkMesh painted_item(WorkMesh piece, const ItemRecipe& recipe,
                                    const Palette& palette, Warnings& warnings);

/// Simplifies and sizes a painted item, and gives it its marks and licences.
[[nodiscard]] BakedItem shipped_item(WorkMesh piece, const ItemRecipe& recipe, Warnings& warnings,
                                     const Bender& bend = {});

/// The item within a smaller budget, with the same parts, of which some may be empty. It warns
/// where even a coarse shape is over the budget.
[[nodiscard]] ItemLod item_lod(const BakedItem& item, std::size_t max_triangles, const Where& where,
                               Warnings& warnings);

/// Frames, paints, simplifies and sizes one item, and a garment keeps its weights. `added` has the
/// model of each of the recipe's additions, in order, and null for a box. Throws InputError where
/// the recipe does not fit them.
[[nodiscard]] BakedItem bake_item(const ItemRecipe& recipe, const Palette& palette,
                                  const Model& source, std::span<const Model* const> added,
                                  Warnings& warnings);

}  // namespace haft::bake
