#pragma once

#include <span>

#include "bake/workpiece.h"
#include "formats/baked_item.h"
#include "formats/item_recipe.h"
#include "geometry/model.h"

namespace haft {

/// An item as its paint rules see it: in the item frame, with its additions, before `size`.
[[nodiscard]] Workpiece unpainted_item(const ItemRecipe& recipe, const Model& source,
                                       std::span<const Model* const> added, Warnings& warnings);

/// Paints that, and marks its solids and sheets.
[[nodiscard]] Workpiece painted_item(Workpiece piece, const ItemRecipe& recipe,
                                     const Palette& palette, Warnings& warnings);

/// Simplifies and sizes a painted item, and gives it its marks and licences.
[[nodiscard]] BakedItem shipped_item(Workpiece piece, const ItemRecipe& recipe, Warnings& warnings);

/// Frames, paints, simplifies and sizes one item. `added` has the model of each of the recipe's
/// additions, in order, and null for a box. Throws InputError where the recipe does not fit them.
[[nodiscard]] BakedItem bake_item(const ItemRecipe& recipe, const Palette& palette,
                                  const Model& source, std::span<const Model* const> added,
                                  Warnings& warnings);

}  // namespace haft
