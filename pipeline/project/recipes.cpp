#include "pipeline/project/recipes.h"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "asset/recipe/first_recipe.h"
#include "asset/recipe/flight_recipe.h"
#include "asset/recipe/generate_recipe.h"
#include "bake/guess/recipe_from_models.h"
#include "core/files.h"
#include "core/packing.h"
#include "core/unicode.h"
#include "formats/import/references.h"
#include "formats/recipe/first_recipe_writer.h"
#include "formats/recipe/reader.h"
#include "formats/sprite/sprite_reader.h"
#include "formats/tables/earlier_outputs.h"
#include "geometry/animation/pose.h"
#include "pipeline/project/lone_sheet.h"
#include "pipeline/project/sources.h"
#include "validate/pictures/preview.h"

namespace haft::pipeline {
namespace {

/// Resolves links to folders, since ".." goes through them too, but keeps a link to the model.
std::string model_path_from(const std::filesystem::path& folder,
                            const std::filesystem::path& model) {
    const std::filesystem::path whole = std::filesystem::absolute(model);
    std::error_code error;
    const std::filesystem::path between = std::filesystem::relative(
        whole.parent_path(), std::filesystem::absolute(folder / "."), error);
    return (error ? whole : between / model.filename()).lexically_normal().generic_string();
}

/// A texture that is missing must not stand between a newcomer and a verdict.
bake::OwnModel read_own_model(Context& context, const std::filesystem::path& file,
                              const std::string& path) {
    try {
        return {path, read_lone_model(context, file, {.texture_colors = true}).model};
    } catch (const InputError&) {
        return {path, read_lone_model(context, file).model, false};
    }
}

/// The metres in one of a file's units, which a recipe's `unit` replaces.
double declared_unit(Context& context, const std::filesystem::path& file, const Model& model) {
    const auto size = [](const Model& read) {
        return bounds(posed_positions(read, read.primitives.front(), rest_pose(read)))
            .longest_side();
    };
    return size(model) / size(read_lone_model(context, file, {.metres_per_unit = 1.0}).model);
}

// Packing a recipe visits every path in it, so a new key cannot be forgotten here.
struct NamedFiles {
    InputFiles& inputs;
    std::string bytes;

    static void put(const Where& /*where*/) {}
    void put(const std::filesystem::path& path) {
        if (std::error_code absent; !path.empty() && !is_directory(path, absent)) {
            inputs.note(path);
        }
    }
};

}  // namespace

std::filesystem::path recipe_file(const std::filesystem::path& named) {
    std::error_code absent;
    return is_directory(named, absent) ? named / "haft.json" : named;
}

std::filesystem::path locate_recipe(Context& context, const std::filesystem::path& named) {
    std::filesystem::path path = recipe_file(named);
    std::error_code error;
    context.inputs.note(path);
    if (!std::filesystem::exists(path, error) && !error) {
        throw InputError({path.string()},
                         "no such file; name a recipe, or make one with haft init DIR");
    }
    return path;
}

Recipe parse_run_recipe(Context& context, std::string text, const std::filesystem::path& path) {
    Recipe recipe = formats::parse_recipe(std::move(text), path);
    std::ranges::copy(context.allowed_folders, std::back_inserter(recipe.allowed_folders));
    NamedFiles named{context.inputs};
    pack(named, recipe);
    return recipe;
}

Recipe load_recipe(Context& context, const std::filesystem::path& path) {
    context.inputs.note(path);
    return parse_run_recipe(context, read_file(path), path);
}

void note_unread_images(Context& context, const Recipe& recipe,
                        const std::filesystem::path& picture) {
    if (std::error_code absent; lower_case_extension(picture) != ".png" ||
                                !exists(picture, absent) ||
                                formats::is_preview_png(picture, validate::kPreviewBackdrop)) {
        return;
    }
    formats::ImportSettings settings{.allowed_folders = context.allowed_folders,
                                     .whole_materials = true};
    std::ranges::copy(recipe.allowed_folders, std::back_inserter(settings.allowed_folders));
    const auto attempt = [&](const auto& read) {
        try {
            std::ignore = read();
        } catch (const InputError& error) {
            context.detail(error.what());
        }
    };
    for (const auto& input : context.inputs.versions()) {
        if (formats::names_a_model(input.first)) {
            attempt([&] { return read_input_model(context.inputs, input.first, settings); });
        }
    }
    Warnings ignored;
    std::vector<std::filesystem::path> sheets;
    for (const SpriteRecipe& sprite : recipe.sprites) {
        attempt(
            [&] { return formats::read_sprite(sprite, ignored, sheets, recipe.allowed_folders); });
    }
    context.inputs.note(sheets);
}

void note_files_of_nearby_recipe(Context& context) {
    try {
        if (std::error_code absent; std::filesystem::exists("haft.json", absent)) {
            std::ignore = load_recipe(context, "haft.json");
        }
    } catch (const InputError& error) {
        context.detail(error.what());
    }
}

formats::ImportedModel read_lone_model(Context& context, const std::filesystem::path& path,
                                       formats::ImportSettings settings) {
    settings.allowed_folders = context.allowed_folders;
    return read_input_model(context.inputs, path, std::move(settings));
}

FirstRecipe guess_recipe(Context& context, const std::filesystem::path& recipe,
                         const std::vector<std::string>& models) {
    std::vector<bake::OwnModel> read;
    std::vector<std::string> files;
    std::vector<std::string> sheets;
    for (const std::string& model : models) {
        const std::string path = model_path_from(recipe.parent_path(), model);
        if (names_a_sheet(model)) {
            sheets.push_back(model);
        } else if (std::ranges::count(read, path, &bake::OwnModel::path) == 0) {
            read.push_back(read_own_model(context, model, path));
            files.push_back(model);
        }
    }
    FirstRecipe first = bake::recipe_from_models(read, false, !sheets.empty());
    for (FirstBody& body : first.bodies) {
        if (body.unit) {
            const auto own = std::ranges::find(read, body.source, &bake::OwnModel::path);
            *body.unit *= declared_unit(context, files[own - read.begin()], own->model);
            for (FirstItem& item : first.items) {
                item.unit = item.source == body.source ? body.unit : item.unit;
            }
        }
    }
    first.sprites = guess_sprites(context, sheets, first.items, read);
    for (FirstSprite& sprite : first.sprites) {
        sprite.path = model_path_from(recipe.parent_path(), sprite.path);
    }
    for (const std::filesystem::path& folder : context.allowed_folders) {
        first.allowed_folders.push_back(
            model_path_from(recipe.parent_path(), formats::real_location(folder)));
    }
    return first;
}

Recipe recipe_of_character(Context& context, const std::filesystem::path& model) {
    const std::array read{read_own_model(context, model, model.filename().string())};
    const FirstRecipe first = bake::recipe_from_models(read, true);
    if (first.pairings.empty()) {
        throw InputError(
            Where{model.string()},
            first.bodies.empty()
                ? fmt::format("this is no rigged character; to check it in a hand, run haft init "
                              "DIR --from CHARACTER {}",
                              model.string())
                : fmt::format("this character has no prop attached; to give it one, run haft init "
                              "DIR --from {} ITEM",
                              model.string()));
    }
    context.info(
        fmt::format("props and grips are guessed; to see or change them, run haft init DIR "
                    "--from {}",
                    model.string()));
    return parse_run_recipe(context, formats::first_recipe_text(first), model);
}

}  // namespace haft::pipeline
