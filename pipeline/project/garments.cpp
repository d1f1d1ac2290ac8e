#include "pipeline/project/garments.h"

#include <algorithm>
#include <set>

#include "bake/garment/bone_map.h"
#include "bake/garment/worn_copy.h"
#include "bake/pairing/lookup.h"
#include "core/parallel.h"
#include "pipeline/cache/cache.h"

namespace haft::pipeline {
namespace {

/// The garments of one set, on one body.
struct FittingJob {
    int body = kNone;
    int gear = kNone;
    std::vector<GearPiece> pieces;
    std::vector<bake::GarmentToFit> garments;  ///< By `pieces`.
    bake::BoneNames names;
    std::vector<int> clips;
};

bool has_wearer(const UsedRecipe& used, const std::string& body, int gear) {
    return std::ranges::count(used.bodies, body, &Name::value) > 0 &&
           std::ranges::count(used.wear, gear, &WornChoice::gear) > 0;
}

std::vector<int> clips_worn_in(const Recipe& recipe, const Body& body, int gear) {
    std::set<int> clips;
    for (const UsedRecipe& used : recipe.used) {
        if (has_wearer(used, body.name, gear)) {
            const std::vector<bool> checked = bake::checked_clips(body, used);
            for (int clip = 0; clip < std::ssize(checked); ++clip) {
                if (checked[clip]) {
                    clips.insert(clip);
                }
            }
        }
    }
    return {clips.begin(), clips.end()};
}

std::vector<FittingJob> fitting_jobs(const Recipe& recipe, const Scope& scope,
                                     const Project& project) {
    std::set<std::pair<int, int>> worn;
    for (const bake::PlannedPairing& plan : scope.pairings) {
        if (plan.wear.gear != kNone) {
            worn.emplace(plan.body, plan.wear.gear);
        }
    }
    std::vector<FittingJob> jobs;
    for (const auto& [wearer, gear] : worn) {
        FittingJob job{wearer, gear};
        for (const GearPiece& piece : recipe.gear[gear].pieces) {
            if (recipe.items[piece.item].skinned) {
                job.pieces.push_back(piece);
                job.garments.push_back({project.items[piece.item], piece.refit});
            }
        }
        if (!job.pieces.empty()) {
            const Body& body = *project.holders[wearer].body;
            job.names = bake::checked_bone_names(recipe.bodies[wearer], body,
                                                 recipe.gear[gear].name, job.garments);
            job.clips = clips_worn_in(recipe, body, gear);
            jobs.push_back(std::move(job));
        }
    }
    return jobs;
}

// A name may be meant for a garment that the scope leaves out, and then nothing is said.
void report_unused_bones(const Recipe& recipe, int body, Project& project) {
    std::vector<const GarmentRig*> rigs;
    for (int gear = 0; gear < std::ssize(recipe.gear); ++gear) {
        const bool is_worn = std::ranges::any_of(recipe.used, [&](const UsedRecipe& used) {
            return has_wearer(used, recipe.bodies[body].name, gear);
        });
        for (const GearPiece& piece : recipe.gear[gear].pieces) {
            if (is_worn && recipe.items[piece.item].skinned) {
                if (!project.items[piece.item]) {
                    return;
                }
                rigs.push_back(project.items[piece.item]->garment.get());
            }
        }
    }
    if (!rigs.empty()) {
        bake::report_unused_bone_names(recipe.bodies[body], rigs, project.warnings);
    }
}

}  // namespace

void fit_worn_garments(const Recipe& recipe, const Scope& scope, Cache& cache, Project& project) {
    for (const int body : scope.bodies) {
        report_unused_bones(recipe, body, project);
    }
    const std::vector<FittingJob> jobs = fitting_jobs(recipe, scope, project);
    std::vector<std::vector<bake::FittedGarment>> fitted(jobs.size());
    for_each_index(jobs.size(), [&](std::size_t at) {
        const FittingJob& job = jobs[at];
        const std::shared_ptr<const Body>& body = project.holders[job.body].body;
        const std::string label =
            "the garments of " + body->name + "/" + recipe.gear[job.gear].name;
        fitted[at] = cache.remember(
            cache.key(label, body, job.garments, job.names, job.clips),
            [&] { return bake::fit_garments(*body, job.garments, job.names, job.clips); });
    });
    for (std::size_t at = 0; at < jobs.size(); ++at) {
        bake::Holder& holder = project.holders[jobs[at].body];
        for (std::size_t member = 0; member < fitted[at].size(); ++member) {
            const GearPiece& piece = jobs[at].pieces[member];
            const bake::FittedGarment& garment = fitted[at][member];
            BakedItem item = *garment.item;
            item.changes.refitted = piece.refit;
            holder.garments[piece.item] = {
                .socket = piece.name,
                .item = std::make_shared<const BakedItem>(std::move(item)),
                .skinning = garment.skinning};
        }
    }
}

std::vector<int> give_cloth_looks(Project& project) {
    const Material cloth{.name = "cloth", .roughness = 0.8, .double_sided = true};
    const auto is_plain = [&](const GearPiece& piece) {
        const BakedItem* item = project.items[piece.item].get();
        return item != nullptr && !item->changes.repainted && !item->finish;
    };
    const auto is_garment = [&](const GearPiece& piece) {
        return project.items[piece.item]->garment != nullptr;
    };
    std::vector<int> changed;
    for (const GearRecipe& set : project.gear) {
        if (std::ranges::all_of(set.pieces, is_plain) &&
            std::ranges::any_of(set.pieces, is_garment)) {
            for (const GearPiece& piece : set.pieces) {
                BakedItem item = *project.items[piece.item];
                item.finish = std::make_shared<const Finish>(Finish{item.mesh, {Look{"", cloth}}});
                project.items[piece.item] = std::make_shared<const BakedItem>(std::move(item));
                changed.push_back(piece.item);
            }
        }
    }
    return changed;
}

void finish_worn_garments(Project& project) {
    std::map<std::shared_ptr<const BakedItem>, std::shared_ptr<const BakedItem>> finished;
    const auto renew = [&](auto& worn) {
        if (!worn.skinning) {
            return;
        }
        const BakedItem& baked = *project.items[index_named(project.item_recipes, worn.item->name)];
        if (baked.finish) {
            std::shared_ptr<const BakedItem>& copy = finished[worn.item];
            if (!copy) {
                copy = std::make_shared<const BakedItem>(bake::with_finish_of(*worn.item, baked));
            }
            worn.item = copy;
        }
    };
    for (bake::AssembledPairing& made : project.pairings) {
        std::ranges::for_each(made.pairing.attachments, renew);
        if (made.outfit) {
            std::ranges::for_each(made.outfit->pieces, renew);
        }
    }
}

}  // namespace haft::pipeline
