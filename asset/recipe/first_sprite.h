#pragma once

#include <string>

#include "asset/sprite/sprite_recipe.h"

namespace haft {

/// A sprite's entry, worked out from its sheet alone. Each `guess` is a phrase for a comment.
struct FirstSprite {
    SpriteRecipe recipe;
    std::string path;  ///< Of its data, or else its sheet, as the recipe should write it.
    std::string grid_guess;
    std::string view_guess;
    std::string faces_guess;
    std::string colors_guess;
    std::string animations_guess;
    std::string scale_guess;
    std::string holds_guess;
};

[[nodiscard]] inline const char* view_word(const SpriteView& view) {
    return view.kind == ViewKind::kIsometric ? "isometric"
           : view.kind == ViewKind::kTop     ? "top"
                                             : "side";
}

[[nodiscard]] inline const char* facing_word(const SpriteRecipe& recipe) {
    if (recipe.view.facing.y != 0) {
        return recipe.view.facing.y < 0 ? "up" : "down";
    }
    return recipe.faces_right ? "right" : "left";
}

}  // namespace haft
