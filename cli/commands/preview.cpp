#include "cli/commands/commands.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "cli/terminal/log.h"
#include "core/unicode.h"
#include "pipeline/outputs/writer.h"
#include "pipeline/preview/of_model.h"
#include "pipeline/preview/of_recipe.h"
#include "pipeline/preview/of_sheet.h"
#include "pipeline/project/recipes.h"

namespace haft::cli {
namespace {

/// Works out what the positional arguments are, and refuses flags that contradict each other.
pipeline::PreviewRequest resolved_request(pipeline::PreviewRequest request,
                                          const CommonOptions& options) {
    std::error_code absent;
    if (request.name.empty() && lower_case_extension(request.input).empty() &&
        !std::filesystem::exists(request.input, absent)) {
        request.name = std::exchange(request.input, "");
    }
    if (request.input.empty() || std::filesystem::is_directory(request.input, absent)) {
        request.input = (std::filesystem::path(request.input) / "haft.json").string();
    }
    if (!std::filesystem::exists(request.input, absent)) {
        throw InputError({request.input}, "no such file; name a model or a recipe");
    }
    std::vector<std::string> names = options.only;
    names.insert(names.end(), {request.name, request.item, request.pairing});
    std::erase(names, "");
    if (names.size() > 1) {
        throw InputError({}, "a preview shows one item or pairing; name only one");
    }
    request.name = names.empty() ? "" : names.front();
    if (!request.output.empty() && !pipeline::wants_glb(request) &&
        lower_case_extension(request.output) != ".png") {
        throw InputError({.key = "--output"}, "must end in .png or .glb");
    }
    if (request.shells && (request.posed() || pipeline::wants_glb(request))) {
        throw InputError({.key = "--shells"},
                         "it draws the rest pose to a PNG, so it takes no --clip, --time or .glb");
    }
    if (request.shells && !request.state.empty()) {
        throw InputError({.key = "--shells"}, "it draws no finish, so it takes no --state");
    }
    return request;
}

pipeline::Preview requested_preview(const pipeline::PreviewRequest& request,
                                    const CommonOptions& options, pipeline::Context& context) {
    if (std::optional<pipeline::Preview> frames = pipeline::preview_of_sheet(request, context)) {
        return std::move(*frames);
    }
    const bool of_recipe = lower_case_extension(request.input).starts_with(".json");
    if (!of_recipe && !request.name.empty()) {
        throw InputError({request.input},
                         "a model has no items or pairings; name a recipe, or leave out \"" +
                             request.name + "\"");
    }
    if (!of_recipe && !request.state.empty()) {
        throw InputError({.key = "--state"},
                         "it chooses among a recipe's states of wear; name the recipe and an item, "
                         "or leave it out");
    }
    pipeline::Cache cache(context, of_recipe ? chosen_cache(options, "") : "",
                          std::filesystem::path(request.input).parent_path());
    return of_recipe ? pipeline::preview_of_recipe(request, cache)
                     : pipeline::preview_of_model(request, context);
}

ExitCode run_preview(const pipeline::PreviewRequest& request, const CommonOptions& options,
                     pipeline::Context& context) {
    pipeline::Preview preview = requested_preview(request, options, context);
    context.warn(preview.warnings);
    if (context.fails_strictly()) {
        return ExitCode::kCheckFailed;
    }
    std::ranges::replace(preview.subject, '/', '-');
    const std::string file =
        request.output.empty() ? preview.subject + ".preview.png" : request.output;
    pipeline::note_files_of_nearby_recipe(context);
    pipeline::write_named_file(
        context, file, preview.bytes,
        request.output.empty() ? pipeline::NamedFile::kPreviewName : pipeline::NamedFile::kResult,
        "-o");
    for (const std::string& line : preview.table) {
        print_result(line);
    }
    if (!options.quiet) {
        print_result("wrote " + file);
    }
    return ExitCode::kFine;
}

}  // namespace

Command preview_command() {
    const auto request = std::make_shared<pipeline::PreviewRequest>();
    return {"preview",
            "Draw a model, a sheet, an item or a pairing, or write a pairing as a GLB",
            "haft preview --pairing orc/sword --clip attack --time 0.4 -o swing.png",
            {{"INPUT", "FILE", "A model, a sprite sheet, or a recipe (default: haft.json)",
              &request->input},
             {"NAME", "", "The recipe's item, pairing or sprite to show, as with --only",
              &request->name},
             {"--item", "NAME", "Show this item in its frame, or this set of gear", &request->item},
             {"--pairing", "NAME", "Show this pairing", &request->pairing},
             {"--clip", "NAME", "Pose it in this clip", &request->clip},
             {"--time", "SECONDS", "Pose it at this time in the clip (default: 0)", &request->time},
             {"--state", "NAME", "Show this state of wear (default: the first)", &request->state},
             {"--shells", "", "Number the shells, and list what paint rules can test",
              &request->shells},
             {"-o,--output", "FILE", "A .png, or a .glb with clips (default: NAME.preview.png)",
              &request->output}},
            [request](const CommonOptions& options, pipeline::Context& context) {
                return run_preview(resolved_request(*request, options), options, context);
            }};
}

}  // namespace haft::cli
