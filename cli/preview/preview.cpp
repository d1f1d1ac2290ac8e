#include "cli/preview/preview.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "bake/generate/generated_item.h"
#include "bake/item.h"
#include "cli/driver/cache.h"
#include "cli/driver/finishing.h"
#include "cli/driver/outputs.h"
#include "cli/driver/sources.h"
#include "cli/log.h"
#include "cli/preview/request.h"
#include "cli/preview/shells.h"
#include "cli/preview/states.h"
#include "formats/drawn_shape.h"
#include "formats/files.h"
#include "formats/names.h"
#include "formats/png.h"
#include "formats/preview_glb.h"
#include "formats/set_items_writer.h"
#include "formats/spelling.h"
#include "validate/pictures/preview.h"

namespace haft {
namespace {

struct Preview {
    std::string subject;  ///< Names the file, unless -o does.
    std::string bytes;
    std::vector<std::string> table;
    std::vector<std::filesystem::path> inputs;
    Warnings warnings;
};

bool wants_glb(const PreviewRequest& request) {
    return lower_case_extension(request.output) == ".glb";
}

std::string posed_title(const std::string& name, const Model& model, const Instant& instant) {
    return instant.clip == kNone ? name + " at rest"
                                 : fmt::format("{} in {} at {:.3f} s", name,
                                               model.clips[instant.clip].name, instant.time);
}

std::string posed_glb(Model model, const Model& posed, const Instant& instant,
                      const PreviewRequest& request, const std::filesystem::path& source,
                      const Folders& allowed, Warnings& warnings) {
    if (!request.clip.empty()) {
        model.clips = {posed.clips[instant.clip]};
    }
    return textured_glb(model, source, allowed, warnings);
}

void take_shells(Preview& preview, ShellsPreview shells) {
    preview.subject += "-shells";
    preview.bytes = encode_png(shells.image);
    preview.table = std::move(shells.table);
}

ImportedModel read_with_colors(const std::string& file) {
    try {
        return read_model(file, {.texture_colors = true});
    } catch (const InputError&) {
        return read_model(file);
    }
}

// A missing texture is no reason to show nothing.
ImportedModel read_with_textures(const std::string& file) {
    try {
        ImportedModel whole = read_model(file, {.whole_materials = true});
        if (!whole.warnings.empty()) {
            // What "paint": "keep" would lose of a material is no concern of a picture.
            whole.warnings = read_model(file).warnings;
        }
        return whole;
    } catch (const InputError& error) {
        ImportedModel plain = read_with_colors(file);
        plain.warnings.push_back({error.where(), error.message()});
        return plain;
    }
}

// As set-items.glb and hung gear are: a node for each item, all at the origin.
bool is_file_of_items(const Model& model, const std::filesystem::path& path) {
    return model.skins.empty() && model.nodes.size() == model.primitives.size() &&
           credits_several_items(read_file(path));
}

Preview preview_of_model(const PreviewRequest& request) {
    const std::filesystem::path path = request.input;
    const ImportedModel imported =
        request.shells || wants_glb(request) ? read_model(path) : read_with_textures(request.input);
    const Model& model = imported.model;
    const Where where{request.input};
    if (model.primitives.empty()) {
        throw InputError(where, "it has no mesh to show; name a file that has one");
    }
    Preview preview{
        .subject = path.stem().string(), .inputs = imported.files, .warnings = imported.warnings};
    const Instant instant = preview_instant(model, request, kNone);
    const std::string name = path.filename().string();
    if (request.shells) {
        take_shells(preview, preview_shells(flatten(model, {}, where, preview.warnings), where,
                                            false, name));
    } else if (wants_glb(request)) {
        preview.bytes = posed_glb(model, model, instant, request, path, {}, preview.warnings);
    } else if (is_file_of_items(model, path)) {
        SceneMaterials materials(where, preview.warnings);
        preview.bytes = encode_png(items_file_preview(
            model, fmt::format("{}: {} items", name, model.primitives.size()), materials));
    } else {
        SceneMaterials materials(where, preview.warnings);
        preview.bytes = encode_png(model_preview(
            model, instant, model.clips.empty() ? name : posed_title(name, model, instant),
            materials));
    }
    return preview;
}

// It does not paint, so that it works while the rules are still wrong.
Preview preview_of_item_shells(const Recipe& recipe, const Scope& scope) {
    if (scope.items.size() != 1) {
        throw InputError({.key = "--shells"}, "it shows one item; name it with --item");
    }
    const ItemRecipe& item = recipe.items[scope.items.front()];
    Preview preview{item.name};
    Sources sources(recipe.allowed_folders);
    if (!item.generate) {
        sources.request(item.source);
    }
    for (const Addition& addition : item.additions) {
        if (addition.model) {
            sources.request(*addition.model);
        }
    }
    sources.read();
    SourceNotes notes;
    std::vector<const Model*> added;
    added.reserve(item.additions.size());
    for (const Addition& addition : item.additions) {
        added.push_back(addition.model ? &sources.model(*addition.model, notes) : nullptr);
    }
    const Workpiece piece =
        item.generate
            ? unpainted_item(item, generated_model(item), added, notes.warnings)
            : unpainted_item(item, sources.model(item.source, notes), added, notes.warnings);
    take_shells(preview, preview_shells(piece, item.where, true, item.name));
    preview.inputs = notes.files.read;
    preview.warnings = notes.warnings;
    return preview;
}

// The rest pose often has open hands, so a clip shows a grip better.
int usual_preview_clip(const Pairing& pairing) {
    for (const char* glob : {"[Ii]dle", "*[Ii]dle*", "*"}) {
        for (const int clip : pairing.clips) {
            if (glob_matches(glob, pairing.body->model.clips[clip].name)) {
                return clip;
            }
        }
    }
    return kNone;
}

// A piece shares its atlas with the rest of its set, so it looks as it ships only beside them.
Scope with_whole_sets(Scope scope, const Recipe& recipe) {
    std::set<int> items(scope.items.begin(), scope.items.end());
    for (const int item : scope.items) {
        if (const GearRecipe* set = gear_with_piece(recipe, item)) {
            const std::vector<int> pieces = piece_items(*set);
            items.insert(pieces.begin(), pieces.end());
        }
    }
    scope.items.assign(items.begin(), items.end());
    return scope;
}

std::string with_state_named(const std::string& name, const PreviewRequest& request) {
    return request.state.empty() ? name : name + " (" + request.state + ")";
}

void show_items(Preview& preview, const PreviewRequest& request, const Recipe& recipe,
                const Scope& scope, const Project& project) {
    std::vector<std::shared_ptr<const BakedItem>> items;
    std::size_t triangles = 0;
    for (const int at : scope.items) {
        items.push_back(in_wear_state(project.items[at], request.state));
        triangles += items.back()->mesh.triangles.size();
    }
    const bool is_set = items.size() > 1;
    preview.subject =
        is_set ? gear_with_piece(recipe, scope.items.front())->name : items.front()->name;
    require_wear_state(items, request.state, preview.subject);
    const std::string name = with_state_named(preview.subject, request);
    SceneMaterials materials(recipe.where, preview.warnings);
    if (wants_glb(request)) {
        std::vector<BakedItem> copies;
        std::ranges::transform(items, std::back_inserter(copies),
                               [](const auto& item) { return *item; });
        preview.bytes = set_items_glb(copies);
    } else if (is_set) {
        const std::string title =
            fmt::format("{}: {} pieces, {} triangles", name, items.size(), triangles);
        preview.bytes = encode_png(gear_preview(items, title, materials));
    } else {
        const Vec3 size = bounds(items.front()->mesh.positions).size();
        const std::string title = fmt::format("{}: {:.3f} x {:.3f} x {:.3f} m, {} triangles", name,
                                              size.x, size.y, size.z, triangles);
        preview.bytes = encode_png(item_preview(*items.front(), title, materials));
    }
}

void show_pairing(Preview& preview, const PreviewRequest& request, const Recipe& recipe,
                  const Scope& scope, const Project& project) {
    Pairing pairing = project.pairings.front().pairing;
    require_wear_state(project.items, request.state, pairing.name);
    const WornChoice& wear = scope.pairings.front().wear;
    for (Attachment& held : pairing.attachments) {
        if (held.worn) {
            held.item = in_wear_state(held.item, recipe.gear[wear.gear].states[wear.state].name);
        }
        held.item = in_wear_state(held.item, request.state);
    }
    const Model& body = pairing.body->model;
    const Instant instant = preview_instant(body, request, usual_preview_clip(pairing));
    // A bow is drawn in a picture of a clip that "drawn_in" names. A GLB has every clip.
    pairing = with_each_bow_once(pairing, [&](const Attachment& drawn) {
        return !wants_glb(request) && !drawn.clips.empty() && is_there_in(drawn, instant.clip);
    });
    preview.subject = pairing.name;
    if (wants_glb(request)) {
        preview.bytes = posed_glb(holding_model(pairing), body, instant, request,
                                  recipe.bodies[scope.bodies.front()].source.path.value,
                                  recipe.allowed_folders, preview.warnings);
    } else {
        SceneMaterials materials(recipe.where, preview.warnings);
        const std::string title =
            posed_title(with_state_named(pairing.name, request), body, instant);
        preview.bytes = encode_png(pairing_preview(pairing, instant, title, materials));
    }
}

Preview preview_of_recipe(const PreviewRequest& request, const CommonOptions& options) {
    const Recipe recipe = read_recipe(request.input);
    const Scope scope = preview_scope(recipe, request);
    if (request.shells) {
        return preview_of_item_shells(recipe, scope);
    }
    Cache cache(options.no_cache ? "" : cache_folder(""),
                std::filesystem::path(request.input).parent_path());
    const Project project =
        with_finishes(bake_project(recipe, with_whole_sets(scope, recipe), cache), cache);
    Preview preview{.inputs = project.files.read, .warnings = project.warnings};
    if (scope.pairings.empty()) {
        show_items(preview, request, recipe, scope, project);
    } else {
        show_pairing(preview, request, recipe, scope, project);
    }
    return preview;
}

/// Works out what the positional arguments are, and refuses flags that contradict each other.
PreviewRequest settled_request(PreviewRequest request, const CommonOptions& options) {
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
    if (!request.output.empty() && !wants_glb(request) &&
        lower_case_extension(request.output) != ".png") {
        throw InputError({.key = "--output"}, "must end in .png or .glb");
    }
    if (request.shells && (request.posed() || wants_glb(request))) {
        throw InputError({.key = "--shells"},
                         "it draws the rest pose to a PNG, so it takes no --clip, --time or .glb");
    }
    if (request.shells && !request.state.empty()) {
        throw InputError({.key = "--shells"}, "it draws no finish, so it takes no --state");
    }
    return request;
}

ExitCode run_preview(const PreviewRequest& request, const CommonOptions& options) {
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
    Preview preview = of_recipe ? preview_of_recipe(request, options) : preview_of_model(request);
    log_warnings(preview.warnings);
    if (options.strict && warning_count() > 0) {
        return ExitCode::kCheckFailed;
    }
    std::ranges::replace(preview.subject, '/', '-');
    const std::string file =
        request.output.empty() ? preview.subject + ".preview.png" : request.output;
    refuse_to_replace(file, preview.inputs, "choose another name with -o");
    write_file(file, preview.bytes);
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
    const auto request = std::make_shared<PreviewRequest>();
    return {"preview",
            "Draw a model, an item or a pairing, or write a pairing as a GLB",
            "haft preview --pairing orc/sword --clip attack --time 0.4 -o swing.png",
            {{"INPUT", "FILE", "A model, or a recipe (default: haft.json)", &request->input},
             {"NAME", "", "The recipe's item or pairing to show, as with --only", &request->name},
             {"--item", "NAME", "Show this item in its frame, or this set of gear", &request->item},
             {"--pairing", "NAME", "Show this pairing", &request->pairing},
             {"--clip", "NAME", "Pose it in this clip", &request->clip},
             {"--time", "SECONDS", "Pose it at this time in the clip (default: 0)", &request->time},
             {"--state", "NAME", "Show this state of wear (default: the first)", &request->state},
             {"--shells", "", "Number the shells, and list what paint rules can test",
              &request->shells},
             {"-o,--output", "FILE", "A .png, or a .glb with clips (default: NAME.preview.png)",
              &request->output}},
            [request](const CommonOptions& options) {
                return run_preview(settled_request(*request, options), options);
            }};
}

}  // namespace haft
