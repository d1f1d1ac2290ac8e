#include "bake/sprite/bake_sprite.h"

#include <algorithm>
#include <set>

#include "asset/sprite/item_scale.h"
#include "bake/sprite/bodies.h"
#include "bake/sprite/hands.h"
#include "bake/sprite/holds.h"
#include "bake/sprite/stage.h"

namespace haft::bake {
namespace {

std::set<int> tiles_that_grip(const BakedSprite& baked) {
    std::set<int> tiles;
    for (const BakedHold& hold : baked.holds) {
        for (const auto* facing : {&hold.front, &hold.back}) {
            for (const HeldFrame& held : *facing) {
                const SpriteFrame& frame = baked.sprite.frames[held.frame];
                const bool both = hold.recipe.two || !hold.recipe.both_hands.empty();
                for (int layer = 0; layer < std::ssize(frame); ++layer) {
                    if (both || layer == held.arm) {
                        tiles.insert(frame[layer].tile);
                    }
                }
            }
        }
    }
    return tiles;
}

/// Items that are already in the sprite's world units keep their size.
double unwritten_item_scale(const BakedSprite& baked,
                            const std::map<std::string, HeldShape>& shapes) {
    std::vector<double> lengths;
    lengths.reserve(shapes.size());
    for (const auto& entry : shapes) {
        lengths.push_back(std::max(entry.second.bounds.longest_side(), 1e-9));
    }
    const double figure = baked.figure_size * baked.recipe.view.pixel_up;
    return lengths.empty() || std::ranges::max(lengths) >= figure / 4
               ? 1
               : suitable_item_scale(figure, lengths);
}

}  // namespace

BakedSprite bake_sprite(const SpriteRecipe& recipe, Sprite sprite,
                        const std::map<std::string, HeldShape>& shapes, Warnings& warnings) {
    BakedSprite baked;
    baked.recipe = recipe;
    baked.sprite = std::move(sprite);
    const HandWarnings hand_warnings = find_hands(baked);
    if (recipe.fit_item_scale) {
        baked.recipe.item_scale = unwritten_item_scale(baked, shapes);
    }
    baked.holds.reserve(recipe.holds.size());
    for (const SpriteHoldRecipe& hold : recipe.holds) {
        baked.holds.push_back(bake_hold(baked, hold, shapes));
    }
    stage_blows(baked);
    const std::set<int> used = tiles_that_grip(baked);
    for (const auto& [tile, warning] : hand_warnings) {
        if (recipe.holds.empty() || used.contains(tile)) {
            warnings.push_back(
                {recipe.where, "tile \"" + baked.sprite.tiles[tile].id + "\": " + warning.message});
        }
    }
    bake_bodies(baked);
    return baked;
}

}  // namespace haft::bake
