#include "bake/guess/sheet/actions.h"

#include <fmt/format.h>

#include <algorithm>

#include "asset/sprite/figure.h"
#include "asset/sprite/item_scale.h"
#include "asset/sprite/lookup.h"
#include "core/names.h"

namespace haft::bake {
namespace {

/// A drawn fist is large, and would hide the hilt of an item that is true to scale.
constexpr double kLargerThanLife = 1.4;

/// False for a frame that is empty, or in which an upright figure lies down or curls up.
bool shows_figure_whole(const Sprite& sprite, int frame, const SpriteView& view, double size) {
    const Box box = frame_bounds(sprite, frame);
    const bool upright = view.kind != ViewKind::kTop;
    return !box.empty() && (box.size().y > 0.75 * size || (!upright && box.size().x > 0.75 * size));
}

/// "run_03.png" gives "run_".
std::string before_frame_number(const std::string& name) {
    const std::string stem = name.substr(0, name.rfind('.'));
    return stem.substr(0, stem.find_last_not_of("0123456789") + 1);
}

void animate_by_name(SpriteRecipe& recipe, const Sprite& sprite) {
    std::vector<std::string> prefixes;
    std::vector<std::vector<int>> runs;
    for (const int frame : frames_matching(sprite, "*")) {
        const std::string prefix = before_frame_number(frame_name(sprite, frame));
        const auto at = std::ranges::find(prefixes, prefix) - prefixes.begin();
        if (at == std::ssize(prefixes)) {
            prefixes.push_back(prefix);
            runs.emplace_back();
        }
        runs[at].push_back(frame);
    }
    for (std::size_t at = 0; at < runs.size(); ++at) {
        std::string name = prefixes[at].substr(0, prefixes[at].find_last_not_of(" _-/.") + 1);
        std::ranges::replace(name, '/', '_');
        if (name.empty() || std::ranges::any_of(recipe.animations, [&](const auto& one) {
                return one.name.value == name;
            })) {
            name += fmt::format("frames{}", at);
        }
        AnimationRecipe& animation = recipe.animations.emplace_back(AnimationRecipe{{name}});
        animation.frames.assign(runs[at].begin(), runs[at].end());
        for (const char* ending : {"[0-9]*", "*"}) {
            if (frames_matching(sprite, prefixes[at] + ending) == runs[at]) {
                animation.frames = {Name{prefixes[at] + ending}};
            }
        }
        animation.loop =
            std::ranges::any_of(std::array{"*[Ii]dle*", "*[Ww]alk*", "*[Rr]un*"},
                                [&](const char* glob) { return glob_matches(glob, name); });
    }
}

void animate_by_row(SpriteRecipe& recipe, const Sprite& sprite, int columns,
                    const std::set<int>& handless) {
    const double size = usual_figure_size(sprite);
    int row = kNone;
    int part = 0;
    bool was_whole = false;
    for (int frame = 0; frame < std::ssize(sprite.frames); ++frame) {
        if (frame_bounds(sprite, frame).empty()) {
            continue;
        }
        const bool whole =
            shows_figure_whole(sprite, frame, recipe.view, size) && !handless.contains(frame);
        if (frame / columns != row || whole != was_whole) {
            part = frame / columns == row ? part + 1 : 1;
            row = frame / columns;
            recipe.animations.push_back(
                {{part == 1 ? fmt::format("row{}", row) : fmt::format("row{}_{}", row, part)}});
        }
        recipe.animations.back().frames.emplace_back(frame);
        was_whole = whole;
    }
}

}  // namespace

void guess_animations(FirstSprite& first, const Sprite& sprite, int columns,
                      const std::set<int>& handless) {
    if (!sprite.animations.empty()) {
        return;
    }
    first.recipe.animations.clear();
    if (first.recipe.grid) {
        animate_by_row(first.recipe, sprite, columns, handless);
        first.animations_guess =
            "one a row; haft preview numbers the frames, so that you can name and cut these";
    } else {
        animate_by_name(first.recipe, sprite);
        first.animations_guess = "frames whose names differ only in a number";
    }
}

void guess_holds(FirstSprite& first, const BakedSprite& found, const std::string& item,
                 double length) {
    SpriteRecipe& recipe = first.recipe;
    const Sprite& sprite = found.sprite;
    if (found.figure_size > 0) {
        recipe.item_scale = suitable_item_scale(
            kLargerThanLife * found.figure_size * recipe.view.pixel_up, {length});
        first.scale_guess =
            fmt::format("the {} is then {:.0f} pixels long, on a figure of {:.0f}", item,
                        length * recipe.item_scale / recipe.view.pixel_up, found.figure_size);
    }
    const auto shows_hand = [&](const SequenceStep& step) {
        return shows_figure_whole(sprite, step.frame, recipe.view, found.figure_size) &&
               std::ranges::any_of(sprite.frames[step.frame], [&](const PlacedTile& placed) {
                   return found.hands.contains(placed.tile);
               });
    };
    std::vector<std::string> bare;
    for (const SpriteAnimation& animation : sprite.animations) {
        const std::vector<SequenceStep>& steps = sprite.sequences[animation.front].steps;
        if (!std::ranges::all_of(steps, shows_hand) ||
            !std::ranges::all_of(sprite.sequences[animation.back].steps, shows_hand)) {
            bare.push_back(animation.name);
            continue;
        }
        recipe.holds.push_back({.animation = {animation.name}, .item = {item}});
        const SpriteFrame& frame = sprite.frames[steps[0].frame];
        if (recipe.grips.empty() && frame.size() == 1 && !recipe.hand_colors.empty()) {
            recipe.grips[sprite.tiles[frame[0].tile].id].value = found.hands.at(frame[0].tile);
        }
    }
    first.holds_guess = "any of the items can go here";
    if (!bare.empty()) {
        first.holds_guess += fmt::format("; no hand is plain in all of {}", fmt::join(bare, ", "));
    }
}

}  // namespace haft::bake
