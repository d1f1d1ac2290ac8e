#include "pipeline/project/finishing.h"

#include <algorithm>
#include <map>

#include "core/parallel.h"
#include "pipeline/cache/cache.h"
#include "pipeline/item_images.h"
#include "pipeline/project/garments.h"

namespace haft::pipeline {
namespace {

/// Items that share an atlas: one held item, or a set of gear.
struct FinishJob {
    std::string name;
    std::vector<int> indices;  ///< In the project's items.
    std::vector<bake::ItemToFinish> items;
};

struct FinishDone {
    std::vector<Finish> finishes;
    Warnings warnings;
};

std::vector<FinishJob> finish_jobs(const Project& project) {
    std::vector<FinishJob> jobs;
    std::vector<bool> taken(project.items.size());
    const auto add_to_last = [&](int at) {
        if (project.items[at] && !taken[at]) {
            jobs.back().indices.push_back(at);
            jobs.back().items.push_back(
                bake::item_to_finish(project.items[at], project.item_recipes[at], project.palette));
        }
        taken[at] = true;
    };
    for (const GearRecipe& set : project.gear) {
        jobs.push_back({set.name});
        for (const GearPiece& piece : set.pieces) {
            add_to_last(piece.item);
        }
    }
    for (int at = 0; at < std::ssize(project.items); ++at) {
        jobs.push_back({project.items[at] ? project.items[at]->name : ""});
        add_to_last(at);
    }
    std::erase_if(jobs, [](const FinishJob& job) {
        return std::ranges::none_of(job.items, bake::needs_finish);
    });
    return jobs;
}

}  // namespace

Project with_finishes(Project project, Cache& cache) {
    const std::vector<FinishJob> jobs = finish_jobs(project);
    std::vector<FinishDone> done(jobs.size());
    for_each_index(jobs.size(), [&](std::size_t at) {
        const FinishJob& job = jobs[at];
        const auto make = [&] {
            FinishDone made;
            made.finishes = encoded_finishes(job.name, job.items, project.palette, made.warnings);
            return made;
        };
        done[at] =
            cache.remember_always("the finish of " + job.name, make, job.items, project.palette);
    });

    std::map<std::string, std::shared_ptr<const BakedItem>> finished;
    for (std::size_t at = 0; at < jobs.size(); ++at) {
        std::ranges::copy(done[at].warnings, std::back_inserter(project.warnings));
        for (std::size_t member = 0; member < jobs[at].indices.size(); ++member) {
            const int index = jobs[at].indices[member];
            BakedItem item = *project.items[index];
            item.finish = std::make_shared<const Finish>(std::move(done[at].finishes[member]));
            item.changes.finished = jobs[at].items[member].recipe.wanted();
            project.items[index] = std::make_shared<const BakedItem>(std::move(item));
            finished[project.items[index]->name] = project.items[index];
        }
    }
    for (const int index : give_cloth_looks(project)) {
        finished[project.items[index]->name] = project.items[index];
    }
    const auto renew = [&](std::shared_ptr<const BakedItem>& item) {
        if (const auto found = finished.find(item->name);
            found != finished.end() && !item->garment) {
            item = found->second;
        }
    };
    for (bake::AssembledPairing& made : project.pairings) {
        for (Attachment& attachment : made.pairing.attachments) {
            if (attachment.shape.is_base()) {  // It has the braced bow's name, but not its shape.
                renew(attachment.item);
            }
        }
        if (made.outfit) {
            for (WornPiece& piece : made.outfit->pieces) {
                renew(piece.item);
            }
        }
    }
    finish_worn_garments(project);
    return project;
}

}  // namespace haft::pipeline
