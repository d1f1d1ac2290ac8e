#include "pipeline/preview/of_recipe.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <set>

#include <fmt/core.h>

#include "asset/pairing/moving.h"
#include "asset/pairing/playing.h"
#include "asset/pairing/shapes.h"
#include "bake/generate/generated_item.h"
#include "bake/item.h"
#include "core/names.h"
#include "formats/gltf/write/preview_glb.h"
#include "formats/gltf/write/set_items_writer.h"
#include "formats/image/png.h"
#include "pipeline/cache/cache.h"
#include "pipeline/item_images.h"
#include "pipeline/preview/states.h"
#include "pipeline/project/finishing.h"
#include "pipeline/project/recipes.h"
#include "pipeline/project/sources.h"
#include "validate/pictures/preview.h"

namespace haft::pipeline {
namespace {

// It does not paint, so that it works while the rules are still wrong.
Preview preview_of_item_shells(const Recipe& recipe, const Scope& scope, InputFiles& inputs) {
    if (scope.items.size() != 1) {
        throw InputError({.key = "--shells"}, "it shows one item; name it with --item");
    }
    const ItemRecipe& item = recipe.items[scope.items.front()];
    Preview preview{item.name};
    Sources sources(recipe.allowed_folders, inputs);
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
    const bake::WorkMesh piece =
        item.generate ? bake::unpainted_item(item, bake::generated_model(item), added)
                      : bake::unpainted_item(item, sources.model(item.source, notes), added);
    take_shells(preview, preview_shells(piece, item.where, true, item.name));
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
    if (!wants_glb(request)) {
        decode_first_looks(items);
    }
    if (wants_glb(request)) {
        std::vector<BakedItem> copies;
        std::ranges::transform(items, std::back_inserter(copies),
                               [](const auto& item) { return *item; });
        preview.bytes = formats::set_items_glb(copies);
    } else if (is_set) {
        const std::string title =
            fmt::format("{}: {} pieces, {} triangles", name, items.size(), triangles);
        preview.bytes = formats::encode_png(validate::gear_preview(items, title));
    } else {
        const Vec3 size = bounds(items.front()->mesh.positions).size();
        const std::string title = fmt::format("{}: {:.3f} x {:.3f} x {:.3f} m, {} triangles", name,
                                              size.x, size.y, size.z, triangles);
        preview.bytes = formats::encode_png(validate::item_preview(*items.front(), title));
    }
}

void show_pairing(Preview& preview, const PreviewRequest& request, const Recipe& recipe,
                  const Scope& scope, const Project& project) {
    Pairing pairing = project.pairings.front().pairing;
    if (!pairing.mended.empty()) {
        Body mended = *pairing.body;
        for (int clip = 0; clip < std::ssize(mended.model.clips); ++clip) {
            mended.model.clips[clip].channels = whole_clip(pairing, clip).keys->channels;
        }
        pairing.body = std::make_shared<const Body>(std::move(mended));
    }
    require_wear_state(project.items, request.state, pairing.name);
    const WornChoice& wear = scope.pairings.front().wear;
    for (Attachment& held : pairing.attachments) {
        if (held.worn) {
            held.item = in_wear_state(held.item, recipe.gear[wear.gear].states[wear.state].name);
        }
        held.item = in_wear_state(held.item, request.state);
    }
    const Model& body = pairing.body->model;
    Instant instant = preview_instant(body, request, usual_preview_clip(pairing));
    if (!request.time) {
        instant.time = std::max(instant.time, playbacks(pairing, instant.clip).front().from);
    }
    if (!wants_glb(request)) {
        pairing = in_one_place(pairing, instant.clip, instant.time);
    }
    // A bow is drawn in a picture of a clip that "drawn_in" names. A GLB has every clip.
    pairing = with_each_item_once(pairing, [&](const Attachment& drawn) {
        return !wants_glb(request) && !drawn.shape.is_swing() && !drawn.clips.empty() &&
               is_there_in(drawn, instant.clip);
    });
    for (Attachment& held : pairing.attachments) {
        held = at_draw(held, 1);
    }
    preview.subject = pairing.name;
    if (wants_glb(request)) {
        preview.bytes = posed_glb(formats::holding_model(pairing), body, instant, request,
                                  recipe.bodies[scope.bodies.front()].source.path.value,
                                  recipe.allowed_folders, preview.warnings);
    } else {
        std::vector<std::shared_ptr<const BakedItem>> items;
        std::ranges::transform(pairing.attachments, std::back_inserter(items), &Attachment::item);
        decode_first_looks(items);
        for (std::size_t at = 0; at < items.size(); ++at) {
            pairing.attachments[at].item = items[at];
        }
        const std::string title =
            posed_title(with_state_named(pairing.name, request), body, instant);
        preview.bytes = formats::encode_png(validate::pairing_preview(pairing, instant, title));
    }
}

}  // namespace

Preview preview_of_recipe(const PreviewRequest& request, Cache& cache) {
    const Recipe recipe = load_recipe(cache.context(), request.input);
    note_unread_images(cache.context(), recipe, request.output);
    const Scope scope = preview_scope(recipe, request);
    if (request.shells) {
        return preview_of_item_shells(recipe, scope, cache.context().inputs);
    }
    const Project project =
        with_finishes(bake_project(recipe, with_whole_sets(scope, recipe), cache), cache);
    Preview preview{.warnings = project.warnings};
    if (scope.pairings.empty()) {
        show_items(preview, request, recipe, scope, project);
    } else {
        show_pairing(preview, request, recipe, scope, project);
    }
    return preview;
}

}  // namespace haft::pipeline
