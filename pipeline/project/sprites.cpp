#include "pipeline/project/sprites.h"

#include <algorithm>
#include <map>

#include "asset/item/pointing.h"
#include "asset/pairing/pairing_hashes.h"
#include "asset/recipe/generate_recipe.h"
#include "bake/sprite/bake_sprite.h"
#include "core/hash.h"
#include "core/packing.h"
#include "core/parallel.h"
#include "formats/image/picture_file.h"
#include "formats/report/problems.h"
#include "formats/sprite/sprite_reader.h"
#include "formats/tables/bodies_writer.h"
#include "validate/sprite/rules.h"
#include "validate/sprite/sheets.h"

namespace haft::pipeline {
namespace {

// Leaves out locations and paths, so that a hash is the same from any folder.
struct SpriteContent {
    std::string bytes;

    static void put(const Where& /*where*/) {}
    static void put(const std::filesystem::path& /*path*/) {}
};

template <typename... Values>
std::string hash_sprite_content(const Values&... values) {
    SpriteContent content;
    (pack(content, values), ...);
    return hash_bytes(content.bytes);
}

// What all of a sprite's holds rest on.
std::string hash_shared_by_holds(const BakedSprite& baked) {
    const SpriteRecipe& recipe = baked.recipe;
    return hash_sprite_content(baked.sprite, baked.hands, baked.rests, recipe.view,
                               recipe.item_scale, recipe.hand_colors, recipe.marker_color,
                               recipe.sleeves);
}

// Null for a marble.
const BakedItem* item_held_by(const Project& project, const SpriteHoldRecipe& hold) {
    const auto item = std::ranges::find_if(
        project.items, [&](const auto& baked) { return baked && baked->name == hold.item.value; });
    return item == project.items.end() || hold.marble ? nullptr : item->get();
}

// A hold tilts an item's x, so a gun is first turned to point that way.
Mesh pointing_mesh(const BakedItem& item) {
    return points_along_y(item) ? transformed(item.mesh, Mat4(pointing_from_item(true)))
                                : item.mesh;
}

std::map<std::string, HeldShape> shapes_held_by(const Recipe& recipe, const Project& project,
                                                const SpriteRecipe& sprite) {
    std::map<std::string, HeldShape> shapes;
    for (const SpriteHoldRecipe& hold : sprite.holds) {
        const std::string& name = hold.item.value;
        if (const BakedItem* item = item_held_by(project, hold)) {
            shapes[name].bounds = bounds(pointing_mesh(*item).positions);
            shapes[name].along_y = points_along_y(*item);
        }
        if (const int bow = index_named(project.bows, name); bow != kNone) {
            const BowSpec& spec = *recipe.items[index_named(recipe.items, name)].generate->bow;
            const double metres = project.bows[bow].metres_per_unit;
            shapes[name].bow = true;
            shapes[name].brace = spec.brace_height * metres;
            shapes[name].draw_length = spec.draw_length * metres;
        }
    }
    return shapes;
}

std::vector<validate::BowAtDraw> bows_by_step(const Project& project, const BakedHold& hold) {
    std::vector<validate::BowAtDraw> bows;
    for (const std::shared_ptr<const ItemRig>& rig : project.item_rigs) {
        if (!hold.shape.bow || !rig || !rig->item || rig->item->name != hold.recipe.item.value) {
            continue;
        }
        for (const HoldStep& step : hold.steps) {
            // The first clip draws the bow in one second.
            const Mesh posed = posed_item(*rig, *rig->item, rig->skeleton.clips[0], step.draw);
            validate::BowAtDraw& drawn = bows.emplace_back(validate::BowAtDraw{posed, posed});
            drawn.bow.triangles.clear();
            drawn.arrow.triangles.clear();
            for (std::size_t at = 0; at < posed.triangles.size(); ++at) {
                if (rig->skeleton.nodes[rig->node_of_triangle[at]].name != "arrow") {
                    drawn.bow.triangles.push_back(posed.triangles[at]);
                } else if (step.draw > 0) {
                    drawn.arrow.triangles.push_back(posed.triangles[at]);
                }
            }
        }
    }
    return bows;
}

Picture contact_sheet_picture(const Project& project, const HoldResult& result) {
    const BakedSprite& baked = *std::ranges::find_if(
        project.sprites, [&](const BakedSprite& one) { return one.recipe.name == result.sprite; });
    const BakedHold& hold = *std::ranges::find_if(baked.holds, [&](const BakedHold& one) {
        return one.recipe.animation.value == result.animation;
    });
    const std::string name = formats::hold_name(result);
    const std::string path =
        picture_path(kSpritesFolder, result.sprite, {result.animation, result.item});
    const BakedItem* item = item_held_by(project, hold.recipe);
    const Mesh mesh = item != nullptr ? pointing_mesh(*item) : Mesh{};
    const Image sheet = validate::draw_contact_sheet(baked, hold, item != nullptr ? &mesh : nullptr,
                                                     result, bows_by_step(project, hold));
    return {path, formats::picture_png(sheet, path, name), name,
            result.sprite + " holds " + result.item + " in \"" + result.animation + "\""};
}

Picture sprite_bodies_picture(const BakedSprite& baked) {
    const std::string& name = baked.recipe.name;
    const std::string path = picture_path(kSpritesFolder, name, {"bodies"});
    return {path, formats::picture_png(validate::draw_sprite_bodies(baked), path, name), name,
            "The physics bodies of " + name};
}

}  // namespace

void bake_sprites(const Recipe& recipe, const Scope& scope, InputFiles& inputs, Project& project) {
    project.sprites.reserve(scope.sprites.size());
    for (const int at : scope.sprites) {
        const SpriteRecipe& sprite = recipe.sprites[at];
        FileTrail files;
        Sprite sheet;
        try {
            sheet =
                formats::read_sprite(sprite, project.warnings, files.read, recipe.allowed_folders);
        } catch (const InputError&) {
            inputs.note(files.read);
            throw;
        }
        project.files.add(files);
        project.sprites.push_back(bake::bake_sprite(
            sprite, std::move(sheet), shapes_held_by(recipe, project, sprite), project.warnings));
    }
}

std::vector<Output> sprite_outputs(const Project& project) {
    std::vector<Output> outputs;
    outputs.reserve(project.sprites.size());
    for (const BakedSprite& baked : project.sprites) {
        outputs.push_back({baked.recipe.name + ".bodies.json", formats::bodies_json(baked)});
    }
    return outputs;
}

std::vector<HoldResult> check_sprites(const Project& project,
                                      std::span<const PlannedSpriteHold> selected) {
    std::vector<HoldResult> chosen;
    for (const BakedSprite& baked : project.sprites) {
        const std::string shared = hash_shared_by_holds(baked);
        std::vector<HoldResult> results = validate::check_holds(baked);
        for (std::size_t at = 0; at < results.size(); ++at) {
            if (std::ranges::count(selected, formats::hold_name(results[at]),
                                   &PlannedSpriteHold::name) > 0) {
                results[at].hash = hash_sprite_content(shared, baked.holds[at]);
                chosen.push_back(std::move(results[at]));
            }
        }
    }
    return chosen;
}

std::vector<Picture> draw_sprites(const Project& project, std::span<const HoldResult> results) {
    std::vector<Picture> pictures(results.size() + project.sprites.size());
    for_each_index(pictures.size(), [&](std::size_t at) {
        pictures[at] = at < results.size()
                           ? contact_sheet_picture(project, results[at])
                           : sprite_bodies_picture(project.sprites[at - results.size()]);
    });
    return pictures;
}

}  // namespace haft::pipeline
