#pragma once

#include <span>
#include <string>

#include "asset/recipe/first_recipe.h"
#include "geometry/mesh/model.h"

namespace haft::bake {

struct OwnModel {
    std::string path;  ///< As the recipe should write it.
    Model model;
    bool has_its_textures = true;
};

/// Tells bodies from items, garments and files of clips. Each body holds each loose item, and each
/// of its own props, one at a time. Throws InputError on a model that is none of these. A `unit` is
/// given as a factor on the file's own. With `as_it_is`, a body keeps its size and its props their
/// own parts' names, and there are no limits on holds. With `for_sprites` and no body, items are
/// sized for a person, so that one `item_scale` suits them all.
[[nodiscard]] FirstRecipe recipe_from_models(std::span<const OwnModel> given, bool as_it_is = false,
                                             bool for_sprites = false);

}  // namespace haft::bake
