#include "pipeline/project/project.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "asset/recipe/generate_recipe.h"
#include "bake/garment/garment_slips.h"
#include "bake/generate/bag/rig.h"
#include "bake/generate/generated_item.h"
#include "bake/item.h"
#include "bake/paint/shared_rules.h"
#include "bake/pairing/body.h"
#include "bake/pairing/clip_globs.h"
#include "bake/pairing/socket.h"
#include "bake/seat/seating.h"
#include "core/files.h"
#include "core/hash.h"
#include "core/parallel.h"
#include "pipeline/cache/cache.h"
#include "pipeline/generate/bags.h"
#include "pipeline/generate/flights.h"
#include "pipeline/mend/mend_folder.h"
#include "pipeline/project/garments.h"
#include "pipeline/project/room.h"
#include "pipeline/project/sources.h"
#include "pipeline/project/sprites.h"

namespace haft::pipeline {
namespace {

void add_warnings(Warnings& all, const Warnings& more) {
    all.insert(all.end(), more.begin(), more.end());
}

// Pairings that share a `used` entry share its warnings.
Warnings without_repeats(Warnings warnings) {
    std::set<std::string> seen;
    Warnings kept;
    for (Warning& warning : warnings) {
        if (seen.insert(diagnostic(warning.where, "", warning.message)).second) {
            kept.push_back(std::move(warning));
        }
    }
    return kept;
}

// A task holds all that its stage is given, and is its key in the cache.
struct BodyTask {
    using Result = bake::Holder;
    BodyRecipe body;
    std::vector<bool> needs_fist;  ///< By socket.
};

struct ItemTask {
    using Result = bake::GeneratedItem;  ///< An item with a source has only `item`.
    ItemRecipe item;
    Palette palette;
};

void request_models(const BodyTask& task, Sources& sources) {
    sources.request(task.body.source);
    for (const ModelSource& animation : task.body.animations) {
        sources.request(animation);
    }
}

void request_models(const ItemTask& task, Sources& sources) {
    if (!task.item.generate) {
        sources.request(task.item.source, image_use(task.item.paint));
    }
    for (const Addition& addition : task.item.additions) {
        if (addition.model) {
            sources.request(*addition.model, image_use(task.item.paint));
        }
    }
}

// Files of one name, in different folders, are told apart by those folders.
std::map<std::string, std::string> hashes_by_file_name(
    const std::vector<std::filesystem::path>& files) {
    std::map<std::string, std::string> hashes;
    for (const std::filesystem::path& file : files) {
        const std::string hash = hash_bytes(read_file(file));
        if (hashes.emplace(file.filename().string(), hash).first->second != hash) {
            hashes[(file.parent_path().filename() / file.filename()).generic_string()] = hash;
        }
    }
    return hashes;
}

bake::Holder perform(const BodyTask& task, const Sources& sources, SourceNotes& notes) {
    const BodyRecipe& body = task.body;
    const Model& model = sources.model(body.source, notes);
    std::vector<const Model*> animations;
    animations.reserve(body.animations.size());
    for (const ModelSource& file : body.animations) {
        animations.push_back(&sources.model(file, notes));
    }
    bake::Holder holder{
        std::make_shared<const Body>(bake::prepare_body(body, model, animations, notes.warnings))};
    for (std::size_t at = 0; at < body.sockets.size(); ++at) {
        holder.sockets.push_back(bake::prepare_socket(body.sockets[at], *holder.body,
                                                      task.needs_fist[at], notes.warnings));
    }
    holder.sources = hashes_by_file_name(notes.files.read);
    return holder;
}

ItemTask::Result perform(const ItemTask& task, const Sources& sources, SourceNotes& notes) {
    const ItemRecipe& item = task.item;
    const ImageUse images = image_use(item.paint);
    const Model* model = item.generate ? nullptr : &sources.model(item.source, notes, images);
    std::vector<const Model*> added;
    added.reserve(item.additions.size());
    for (const Addition& addition : item.additions) {
        added.push_back(addition.model ? &sources.model(*addition.model, notes, images) : nullptr);
    }
    if (model == nullptr) {
        return bake::generate_item(item, task.palette, added, notes.warnings);
    }
    return {std::make_shared<const BakedItem>(
        bake::bake_item(item, task.palette, *model, added, notes.warnings))};
}

/// Tasks of one kind, each taken from the cache or else performed.
template <typename Task>
class TaskBatch {
public:
    TaskBatch(Cache& cache, Sources& sources) : cache_(cache), sources_(sources) {}

    /// Requests the task's models, unless the cache has its result.
    void add(const std::string& label, Task task, typename Task::Result& target) {
        CacheKey key = cache_.key(label, task, sources_.allowed_folders());
        std::optional<Done> done = cache_.find<Done>(key);
        if (!done) {
            request_models(task, sources_);
        }
        pending_.push_back({std::move(task), std::move(key), std::move(done), &target});
    }

    /// Fills each target, once the models have been read.
    void finish(Project& project) {
        for_each_index(pending_.size(), [&](std::size_t at) {
            if (PendingTask& pending = pending_[at]; !pending.done) {
                Done done;
                done.result = perform(pending.task, sources_, done.notes);
                cache_.keep(pending.key, done, done.notes.files);
                pending.done = std::move(done);
            }
        });
        for (PendingTask& pending : pending_) {
            *pending.target = std::move(pending.done->result);
            add_warnings(project.warnings, pending.done->notes.warnings);
            project.files.add(pending.done->notes.files);
        }
    }

private:
    struct Done {
        typename Task::Result result;
        SourceNotes notes;
    };

    struct PendingTask {
        Task task;
        CacheKey key;
        std::optional<Done> done;
        typename Task::Result* target = nullptr;
    };

    Cache& cache_;
    Sources& sources_;
    std::vector<PendingTask> pending_;
};

// The finish is a later stage, so a change to it must not simplify the item again.
ItemTask item_task(const Recipe& recipe, int index) {
    ItemTask task{recipe.items[index], recipe.palette};
    task.item.finish = {.detail = task.item.finish.detail};
    task.item.game = {};
    return task;
}

BodyTask body_task(const Recipe& recipe, const Scope& scope, int index) {
    BodyTask task{recipe.bodies[index]};
    for (int socket = 0; socket < std::ssize(task.body.sockets); ++socket) {
        task.needs_fist.push_back(bake::needs_fist(recipe, scope.pairings, index, socket) ||
                                  lends_fist(recipe, scope, index, socket));
    }
    return task;
}

// With --only, a glob may match on a body that the run leaves out. That body is read only then.
std::vector<Warnings> vet_globs_of_clips(const Recipe& recipe, const Scope& scope, Cache& cache,
                                         Project& project) {
    std::map<int, bake::Holder> others;
    return bake::vet_clip_globs(recipe, scope.pairings, [&](int at) -> const Body& {
        bake::Holder& holder = project.holders[at].body ? project.holders[at] : others[at];
        if (!holder.body) {
            Sources sources(recipe.allowed_folders, cache.context().inputs);
            TaskBatch<BodyTask> batch(cache, sources);
            batch.add("body " + recipe.bodies[at].name, body_task(recipe, scope, at), holder);
            sources.read();
            Project unused;
            batch.finish(unused);
            project.files.add(unused.files);
        }
        return *holder.body;
    });
}

}  // namespace

Project bake_project(const Recipe& recipe, const Scope& scope, Cache& cache) {
    Project project;
    project.gear = recipe.gear;
    project.palette = recipe.palette;
    project.wear_files = recipe.wear_files;
    project.item_recipes = recipe.items;
    std::ranges::transform(recipe.bodies, std::back_inserter(project.body_sources),
                           &BodyRecipe::source);
    project.allowed_folders = recipe.allowed_folders;
    project.items.resize(recipe.items.size());
    project.item_rigs.resize(recipe.items.size());
    project.holders.resize(recipe.bodies.size());
    Sources sources(recipe.allowed_folders, cache.context().inputs);
    std::vector<ItemTask::Result> made_items(recipe.items.size());
    TaskBatch<ItemTask> items(cache, sources);
    for (const int at : scope.items) {
        items.add("item " + recipe.items[at].name, item_task(recipe, at), made_items[at]);
    }
    TaskBatch<BodyTask> bodies(cache, sources);
    for (const int at : bodies_to_prepare(recipe, scope)) {
        bodies.add("body " + recipe.bodies[at].name, body_task(recipe, scope, at),
                   project.holders[at]);
    }
    sources.read();
    // Bodies are quick, so a wrong bone is reported before the slow bake.
    bodies.finish(project);
    const std::vector<Warnings> glob_warnings = vet_globs_of_clips(recipe, scope, cache, project);
    items.finish(project);
    for (const int at : scope.items) {
        project.items[at] = made_items[at].item;
        project.item_rigs[at] = made_items[at].rig;
        if (std::optional<BakedBow>& bow = made_items[at].bow) {
            project.bows.push_back(std::move(*bow));
        }
    }
    std::vector<const ItemRecipe*> baked(scope.items.size());
    std::ranges::transform(scope.items, baked.begin(), [&](int at) { return &recipe.items[at]; });
    bake::forgive_shared_rules(baked, project.warnings);
    make_room_in_items(recipe, scope, project);
    bake_sprites(recipe, scope, cache.context().inputs, project);
    bake_flights(recipe, scope, project);
    bake_bags(recipe, scope, cache, project);
    for (const BakedBag& bag : project.bags) {
        const int at = index_named(recipe.items, bag.name);
        project.item_rigs[at] =
            std::make_shared<const ItemRig>(bake::bag_rig(*project.items[at], bag));
    }
    fit_worn_garments(recipe, scope, cache, project);
    project.pairings.resize(scope.pairings.size());
    for_each_index(scope.pairings.size(), [&](std::size_t at) {
        const bake::PlannedPairing& plan = scope.pairings[at];
        project.pairings[at] = bake::assemble_pairing(recipe, plan, project.holders[plan.body],
                                                      project.items, project.item_rigs);
        add_warnings(project.pairings[at].warnings, glob_warnings[at]);
    });
    bake::add_piece_slips(recipe, scope.pairings, project.holders, project.items, project.pairings);
    bake::add_garment_slips(scope.pairings, project.holders, project.pairings);
    for (const bake::AssembledPairing& made : project.pairings) {
        add_warnings(project.warnings, made.warnings);
    }
    if (recipe.mends && !project.pairings.empty()) {
        play_mends(*recipe.mends, project, cache.context().inputs);
    }
    cache.context().inputs.note(project.files.read);
    project.warnings = without_repeats(std::move(project.warnings));
    return project;
}

}  // namespace haft::pipeline
