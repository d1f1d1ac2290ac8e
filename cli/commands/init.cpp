#include "cli/commands/commands.h"

#include <filesystem>
#include <memory>

#include <fmt/format.h>

#include "cli/terminal/log.h"
#include "core/error.h"
#include "core/figure_text.h"
#include "core/files.h"
#include "fixtures/sample.h"
#include "formats/recipe/first_recipe_writer.h"
#include "pipeline/project/recipes.h"

namespace haft::cli {
namespace {

/// Counts a link that leads nowhere too.
bool name_is_taken(const std::filesystem::path& path) {
    std::error_code unreadable;
    return std::filesystem::exists(std::filesystem::symlink_status(path, unreadable));
}

/// The file's own path in `folder`, or a numbered one where that holds something else.
std::string free_sample_path(const std::filesystem::path& folder,
                             const fixtures::SampleFile& file) {
    const auto is_free = [&](const std::filesystem::path& path) {
        std::error_code unreadable;
        return !name_is_taken(path) ||
               (std::filesystem::file_size(path, unreadable) == file.bytes.size() &&
                read_file(path) == file.bytes);
    };
    std::string path = file.path;
    for (int number = 2; !is_free(folder / path); ++number) {
        path = file.path;
        path.insert(path.rfind('.'), fmt::format("-{}", number));
    }
    return path;
}

void rename_in_recipes(std::vector<fixtures::SampleFile>& files, const std::string& from,
                       const std::string& to) {
    for (fixtures::SampleFile& file : files) {
        if (!file.path.ends_with(".json")) {
            continue;
        }
        for (std::size_t at = file.bytes.find(from); at != std::string::npos;
             at = file.bytes.find(from, at + to.size())) {
            file.bytes.replace(at, from.size(), to);
        }
    }
}

std::filesystem::path free_recipe_path(const std::filesystem::path& folder) {
    std::filesystem::path recipe = folder / "haft.json";
    if (name_is_taken(recipe)) {
        throw InputError({.file = recipe.string()},
                         "a project is already here; name another folder, or move this file away");
    }
    return recipe;
}

void write_sample_project(const std::filesystem::path& folder) {
    const std::filesystem::path recipe = free_recipe_path(folder);
    std::vector<fixtures::SampleFile> files = fixtures::sample_project();
    for (const fixtures::SampleFile& file : files) {
        const std::string path = free_sample_path(folder, file);
        if (path != file.path) {
            log_info(fmt::format("kept your {}; the sample's is {}", file.path, path));
            rename_in_recipes(files, file.path, path);
        }
        write_file(folder / path, file.bytes);
    }
    print_result(fmt::format("Wrote the sample project. Next: haft build {}", recipe.string()));
}

void print_first_recipe(const FirstRecipe& recipe) {
    for (const FirstBody& body : recipe.bodies) {
        std::vector<std::string> sockets;
        sockets.reserve(body.sockets.size());
        for (const FirstSocket& socket : body.sockets) {
            if (!socket.offered) {
                sockets.push_back(socket.name + " on " + socket.bone);
            }
        }
        print_result(fmt::format("body {}: {}{}", body.name, fmt::join(sockets, ", "),
                                 body.unit ? "; given a unit, as " + body.unit_guess : ""));
    }
    for (const FirstItem& item : recipe.items) {
        print_result(fmt::format(
            "{} {}: {}{}", item.worn_on.empty() ? "item" : "gear", item.name,
            item.node.empty() ? item.frame_guess : "a prop, left where it hangs",
            item.size == 1 ? "" : fmt::format("; out of scale, so sized by {:.3g}", item.size)));
    }
    for (const FirstItem& piece : recipe.outfit.pieces) {
        print_result(fmt::format("gear {}/{}: a garment, refitted to each body that wears it",
                                 recipe.outfit.name, piece.name));
    }
}

void write_guessed_recipe(const std::filesystem::path& recipe, const FirstRecipe& first) {
    write_file(recipe, formats::first_recipe_text(first));
    print_first_recipe(first);
    bool sprite_holds = false;
    for (const FirstSprite& sprite : first.sprites) {
        sprite_holds = sprite_holds || !sprite.recipe.holds.empty();
        print_result(fmt::format("sprite {}: {} view, facing {}; {}", sprite.recipe.name,
                                 view_word(sprite.recipe.view), facing_word(sprite.recipe),
                                 counted(sprite.recipe.holds.size(), "hold")));
    }
    if (first.pairings.empty() && !sprite_holds) {
        print_result(
            fmt::format("Wrote {}. It has nothing to check until you add {}", recipe.string(),
                        first.items.empty()     ? "an item to hold"
                        : first.sprites.empty() ? "a rigged body"
                                                : "the sprite's \"hand_colors\" and \"holds\""));
    } else {
        print_result(
            fmt::format("Wrote {0}, with its guesses marked. Next: haft check {0} "
                        "--pictures",
                        recipe.string()));
    }
}

}  // namespace

Command init_command() {
    const auto folder = std::make_shared<std::string>();
    const auto models = std::make_shared<std::vector<std::string>>();
    const auto mythril = std::make_shared<bool>();
    return {
        .name = "init",
        .summary = "Write the sample project, or a recipe for your own models",
        .example = "haft init game --from knight.glb sword.fbx",
        .arguments = {{.names = "DIR",
                       .help = "Where to write it. Files already there are kept",
                       .target = folder.get(),
                       .required = true},
                      {.names = "--from",
                       .value_name = "MODEL...",
                       .help =
                           "Your own characters, sprite sheets and items, to write a recipe for",
                       .target = models.get()},
                      {.names = "--mythril",
                       .help = "With --from: paint and finish every item as mythril",
                       .target = mythril.get()}},
        .run = [folder, models, mythril](const CommonOptions&, pipeline::Context& context) {
            if (models->empty() && *mythril) {
                throw InputError({.key = "--mythril"},
                                 "this is for your own models; name them with --from");
            }
            if (models->empty()) {
                write_sample_project(*folder);
            } else {
                const std::filesystem::path recipe = free_recipe_path(*folder);
                FirstRecipe first = pipeline::guess_recipe(context, recipe, *models);
                first.mythril = *mythril;
                write_guessed_recipe(recipe, first);
            }
            return ExitCode::kFine;
        }};
}

}  // namespace haft::cli
