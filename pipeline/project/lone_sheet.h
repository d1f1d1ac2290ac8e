#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "asset/recipe/first_sprite.h"
#include "asset/sprite/baked_sprite.h"
#include "bake/guess/recipe_from_models.h"
#include "pipeline/context.h"

// Sheets and atlases that come with no recipe.
namespace haft::pipeline {

/// A PNG, or JSON that lists frames.
[[nodiscard]] bool names_a_sheet(const std::filesystem::path& path);

struct LoneSheet {
    FirstSprite first;
    BakedSprite found;  ///< Its frames, animations and hands, by those guesses.
    std::filesystem::path picture;
    bool regular = true;  ///< False where its figures lie on no grid, so that it is one frame.
};

/// A picture is read with the JSON of its own name, where that describes it. Throws InputError.
[[nodiscard]] LoneSheet read_lone_sheet(Context& context, const std::filesystem::path& path);

/// An entry for each sheet, whose `path` is the file as given. Each holds one of `items`, which
/// come from `models`: a sword if there is one.
[[nodiscard]] std::vector<FirstSprite> guess_sprites(Context& context,
                                                     std::span<const std::string> sheets,
                                                     std::span<const FirstItem> items,
                                                     std::span<const bake::OwnModel> models);

}  // namespace haft::pipeline
