#pragma once

#include <memory>
#include <span>

#include "asset/item/baked_item.h"

namespace haft::bake {

struct ItemToFinish {
    std::shared_ptr<const BakedItem> item;
    FinishRecipe recipe;
};

/// An item with what its recipe's finish comes to for it, such as the faces that suit it.
[[nodiscard]] ItemToFinish item_to_finish(std::shared_ptr<const BakedItem> item,
                                          const ItemRecipe& recipe, const Palette& palette);

/// Whether it asks for a finish, or keeps its source's materials.
[[nodiscard]] inline bool needs_finish(const ItemToFinish& one) {
    return one.recipe.wanted() || one.item->kept;
}

/// Bakes one atlas, and a material called `name` for each state, for one item or for the pieces of
/// one set. No vertex moves, so what was checked still holds. Returns a finish for each item.
[[nodiscard]] std::vector<Finish> bake_finish(const std::string& name,
                                              std::span<const ItemToFinish> items,
                                              const Palette& palette, Warnings& warnings);

}  // namespace haft::bake
