#include "pipeline/preview/of_sheet.h"

#include <fmt/core.h>

#include <numeric>
#include <tuple>

#include "bake/sprite/hands.h"
#include "core/names.h"
#include "core/unicode.h"
#include "formats/image/png.h"
#include "formats/sprite/sprite_reader.h"
#include "pipeline/project/lone_sheet.h"
#include "pipeline/project/recipes.h"
#include "validate/sprite/frames_sheet.h"

namespace haft::pipeline {
namespace {

std::vector<int> previewed_frames(const Sprite& sprite, const std::string& animation) {
    std::vector<int> frames(animation.empty() ? sprite.frames.size() : 0);
    std::iota(frames.begin(), frames.end(), 0);
    if (animation.empty()) {
        return frames;
    }
    const int at = index_named(sprite.animations, animation);
    if (at == kNone) {
        throw InputError({.key = "--clip"},
                         fmt::format("the sprite has no animation \"{}\"{}", animation,
                                     suggest(animation, names_in(sprite.animations))));
    }
    for (const SequenceStep& step : sprite.sequences[sprite.animations[at].front].steps) {
        frames.push_back(step.frame);
    }
    return frames;
}

std::optional<BakedSprite> sprite_of_recipe(const PreviewRequest& request, Context& context,
                                            Warnings& warnings) {
    if (!lower_case_extension(request.input).starts_with(".json") || request.name.empty() ||
        !request.item.empty() || !request.pairing.empty()) {
        return std::nullopt;
    }
    const Recipe recipe = load_recipe(context, request.input);
    const int at = index_named(recipe.sprites, request.name);
    if (at == kNone || index_named(recipe.items, request.name) != kNone) {
        return std::nullopt;
    }
    note_unread_images(context, recipe, request.output);
    std::vector<std::filesystem::path> files;
    Sprite sprite =
        formats::read_sprite(recipe.sprites[at], warnings, files, recipe.allowed_folders);
    context.inputs.note(files);
    BakedSprite found{recipe.sprites[at], std::move(sprite)};
    std::ignore = bake::find_hands(found);
    return found;
}

}  // namespace

std::optional<Preview> preview_of_sheet(const PreviewRequest& request, Context& context) {
    Preview preview;
    const bool lone = names_a_sheet(request.input);
    const std::optional<BakedSprite> baked =
        lone ? read_lone_sheet(context, request.input).found
             : sprite_of_recipe(request, context, preview.warnings);
    if (!baked) {
        return std::nullopt;
    }
    if (wants_glb(request) || request.shells || request.time || !request.state.empty() ||
        (lone && !request.name.empty())) {
        throw InputError({request.input},
                         "a sprite's preview is a PNG of its frames; it takes only -o, and --clip "
                         "for one animation");
    }
    const SpriteRecipe& recipe = baked->recipe;
    std::string title = recipe.name + (request.clip.empty() ? "" : " in " + request.clip);
    if (recipe.grid) {
        title += fmt::format(": cells of {} by {}{}", recipe.grid->value.cell_width,
                             recipe.grid->value.cell_height, lone ? ", as guessed" : "");
    }
    preview.subject = recipe.name;
    preview.bytes = formats::encode_png(validate::draw_numbered_frames(
        *baked, previewed_frames(baked->sprite, request.clip), title));
    return preview;
}

}  // namespace haft::pipeline
