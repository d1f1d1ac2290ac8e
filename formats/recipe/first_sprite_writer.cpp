#include "formats/recipe/first_sprite_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "asset/sprite/figure.h"

namespace haft::formats {
namespace {

std::string sprite_string(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string colours_text(const std::vector<Rgb8>& colours) {
    std::vector<std::string> texts(colours.size());
    std::ranges::transform(colours, texts.begin(), [](const Rgb8& colour) {
        return sprite_string(pixel_hex({colour[0], colour[1], colour[2]}));
    });
    return fmt::format("[{}]", fmt::join(texts, ", "));
}

std::string grid_text(const SheetGrid& grid) {
    if (grid.margin == glm::ivec2(0) && grid.spacing == glm::ivec2(0)) {
        return fmt::format("[{}, {}]", grid.cell_width, grid.cell_height);
    }
    return fmt::format(
        R"({{ "width": {}, "height": {}, "margin": [{}, {}], "spacing": [{}, {}] }})",
        grid.cell_width, grid.cell_height, grid.margin.x, grid.margin.y, grid.spacing.x,
        grid.spacing.y);
}

std::string animation_text(const AnimationRecipe& animation) {
    std::string frames;
    if (const Name* glob = std::get_if<Name>(&animation.frames.front())) {
        frames = "\"frames\": " + sprite_string(glob->value);
    } else {
        std::vector<int> numbers(animation.frames.size());
        std::ranges::transform(animation.frames, numbers.begin(),
                               [](const FrameChoice& one) { return std::get<int>(one); });
        const bool is_run = std::ranges::adjacent_find(
                                numbers, [](int a, int b) { return b != a + 1; }) == numbers.end();
        frames = is_run ? fmt::format(R"("from": {}, "to": {})", numbers.front(), numbers.back())
                        : fmt::format(R"("frames": [{}])", fmt::join(numbers, ", "));
    }
    return fmt::format("{}: {{ {}{} }}", sprite_string(animation.name.value), frames,
                       animation.loop ? ", \"loop\": true" : "");
}

std::string lines_under(const char* key, const std::vector<std::string>& lines) {
    return lines.empty() ? fmt::format("\"{}\": {{}}", key)
                         : fmt::format("\"{}\": {{\n  {}\n}}", key, fmt::join(lines, ",\n  "));
}

}  // namespace

std::vector<FirstSpriteKey> first_sprite_keys(const FirstSprite& first) {
    const SpriteRecipe& recipe = first.recipe;
    std::vector<FirstSpriteKey> keys{
        {(recipe.data ? "\"data\": " : "\"sheet\": ") + sprite_string(first.path)}};
    if (recipe.grid) {
        keys.push_back({"\"grid\": " + grid_text(recipe.grid->value), first.grid_guess});
    }
    if (!recipe.background.empty()) {
        keys.push_back({"\"background\": " + colours_text(recipe.background),
                        "this colour lies behind the art"});
    }
    keys.push_back({"\"view\": " + sprite_string(view_word(recipe.view)), first.view_guess});
    keys.push_back({"\"faces\": " + sprite_string(facing_word(recipe)), first.faces_guess});
    keys.push_back({"\"hand_colors\": " + colours_text(recipe.hand_colors), first.colors_guess});
    for (const auto& [tile, grip] : recipe.grips) {
        keys.push_back(
            {fmt::format(R"("grips": {{ {}: [{:g}, {:g}] }})", sprite_string(tile),
                         grip.value.pixel.x, grip.value.pixel.y),
             "the hand to follow, as [x, y] in one frame; write another wherever it goes wrong"});
    }
    if (!first.scale_guess.empty()) {
        keys.push_back({fmt::format("\"item_scale\": {:g}", recipe.item_scale), first.scale_guess});
    }
    std::vector<std::string> lines(recipe.animations.size());
    std::ranges::transform(recipe.animations, lines.begin(), animation_text);
    if (!lines.empty()) {
        keys.push_back({lines_under("animations", lines), first.animations_guess});
    }
    lines.resize(recipe.holds.size());
    std::ranges::transform(recipe.holds, lines.begin(), [](const SpriteHoldRecipe& hold) {
        return sprite_string(hold.animation.value) + ": " + sprite_string(hold.item.value);
    });
    std::string why = first.holds_guess;
    // It quotes the sheet's names, and must stay one comment.
    std::ranges::replace_if(
        why, [](unsigned char letter) { return letter < ' '; }, ' ');
    keys.push_back({lines_under("holds", lines), why});
    return keys;
}

}  // namespace haft::formats
