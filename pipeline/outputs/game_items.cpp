#include "pipeline/outputs/game_items.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "bake/item.h"
#include "bake/texture/faces.h"
#include "bake/texture/veins.h"
#include "core/parallel.h"
#include "formats/gltf/write/set_items_writer.h"
#include "formats/image/picture_file.h"
#include "formats/image/texture.h"
#include "geometry/mesh/material_maps.h"
#include "pipeline/cache/cache.h"
#include "pipeline/item_images.h"
#include "validate/pictures/icon.h"

namespace haft::pipeline {
namespace {

constexpr std::size_t kMostHullVertices = 64;  // Few enough for any physics engine.
constexpr int kSmallestLodAtlas = 128;

struct GameItemDone {
    GameItem item;
    Warnings warnings;
};

// The side of a square as large as the item's largest map.
int side_of_maps(const BakedItem& item) {
    double texels = 0;
    for (const Look& look : item.finish->looks) {
        for (const auto member : kMaterialMaps) {
            if (const auto& image = (look.material.*member).image) {
                const Vec2 size = formats::image_size(*image);
                texels = std::max(texels, size.x * size.y);
            }
        }
    }
    return static_cast<int>(std::sqrt(texels));
}

// Each level has the item's finish, on an atlas half as wide as the level before.
std::vector<ItemLod> finished_lods(const bake::ItemToFinish& full, const BakedItem& finished,
                                   const ItemRecipe& recipe, const Palette& palette,
                                   Warnings& warnings) {
    FinishRecipe finish = full.recipe;
    finish.texture_size = finished.finish ? side_of_maps(finished) : 0;
    finish.finds_faces = true;  // A coarse shape may have lost a face.
    if (finish.veins) {
        finish.veins->spacing = bake::vein_spacing(*full.item, *finish.veins);
    }
    std::vector<ItemLod> lods;
    for (const std::size_t budget : recipe.game.lods) {
        ItemLod& lod =
            lods.emplace_back(bake::item_lod(*full.item, budget, recipe.where, warnings));
        lod.item.name += fmt::format("_LOD{}", lods.size());
        lod.item.changes.finished = finished.changes.finished;
        finish.texture_size = std::max(kSmallestLodAtlas, finish.texture_size / 64 * 32);
        if (finished.finish) {
            Warnings already_given;
            lod.item.finish = std::make_shared<const Finish>(
                encoded_finishes(lod.item.name,
                                 {{std::make_shared<const BakedItem>(lod.item), finish}}, palette,
                                 already_given)
                    .front());
        }
    }
    return lods;
}

std::string icon_of_item(const bake::ItemToFinish& plain, std::shared_ptr<const BakedItem> finished,
                         int size, const Palette& palette) {
    std::optional<FacesRecipe> faces = plain.recipe.faces;
    if (const auto kind = bake::faces_that_suit(*plain.item, palette); kind && !faces) {
        faces = FacesRecipe{.kind = *kind};
    }
    std::optional<validate::IconFront> front;
    if (faces) {
        const auto [toward, up] = bake::outside_of(*plain.item, *faces, palette);
        front = validate::IconFront{toward, up};
    }
    decode_first_looks({&finished, 1});
    return formats::icon_png(validate::draw_icon(*finished, front, size),
                             icon_file_name(finished->name));
}

GameItemDone game_item(const std::shared_ptr<const BakedItem>& plain,
                       const std::shared_ptr<const BakedItem>& finished, const ItemRecipe& recipe,
                       const Palette& palette) {
    const bake::ItemToFinish full = bake::item_to_finish(plain, recipe, palette);
    GameItemDone done{{plain->name}};
    done.item.lods = finished_lods(full, *finished, recipe, palette, done.warnings);
    if (recipe.game.collider == ColliderKind::kHull) {
        done.item.hull = bounding_hull(plain->mesh.positions, kMostHullVertices);
    } else if (recipe.game.collider) {
        done.item.capsule = bounding_capsule(plain->mesh.positions);
    }
    if (recipe.game.icon_size > 0) {
        done.item.icon = icon_of_item(full, finished, recipe.game.icon_size, palette);
    }
    return done;
}

}  // namespace

std::vector<GameItem> game_items(const Project& plain, const Project& finished, Cache& cache,
                                 Warnings& warnings) {
    std::vector<GameItemDone> done(plain.items.size());
    for_each_index(done.size(), [&](std::size_t at) {
        const ItemRecipe& recipe = plain.item_recipes[at];
        if (!recipe.game.lods.empty() || recipe.game.collider || recipe.game.icon_size > 0) {
            done[at] = cache.remember(cache.key("the game assets of " + recipe.name,
                                                plain.items[at], recipe, plain.palette),
                                      [&] {
                                          return game_item(plain.items[at], finished.items[at],
                                                           recipe, plain.palette);
                                      });
        }
    });
    std::vector<GameItem> items;
    for (GameItemDone& one : done) {
        if (!one.item.name.empty()) {
            items.push_back(std::move(one.item));
            warnings.insert(warnings.end(), one.warnings.begin(), one.warnings.end());
        }
    }
    return items;
}

std::vector<Output> game_outputs(std::span<const GameItem> items) {
    std::vector<Output> outputs;
    std::vector<BakedItem> lods;
    for (const GameItem& item : items) {
        for (const ItemLod& lod : item.lods) {
            lods.push_back(lod.item);
        }
        if (!item.icon.empty()) {
            outputs.push_back({icon_file_name(item.name), item.icon});
        }
    }
    if (!lods.empty()) {
        outputs.insert(outputs.begin(), {kLodsName, formats::set_items_glb(lods)});
    }
    return outputs;
}

}  // namespace haft::pipeline
