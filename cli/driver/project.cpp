#include "cli/driver/project.h"

#include <set>
#include <utility>

#include "bake/item.h"
#include "bake/pairing/body.h"
#include "bake/pairing/socket.h"
#include "cli/driver/parallel.h"
#include "cli/driver/sources.h"

namespace haft {
namespace {

void add_warnings(Warnings& all, const Warnings& more) {
    all.insert(all.end(), more.begin(), more.end());
}

// Pairings that share a `used` entry share its doubts.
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

void prepare_holders(Project& project, const Recipe& recipe, const Scope& scope,
                     const Sources& sources) {
    project.holders.resize(recipe.bodies.size());
    std::vector<Warnings> warnings(scope.bodies.size());
    for_each_index(scope.bodies.size(), [&](std::size_t at) {
        const int index = scope.bodies[at];
        const BodyRecipe& body = recipe.bodies[index];
        std::vector<const Model*> animations;
        animations.reserve(body.animations.size());
        for (const ModelSource& file : body.animations) {
            animations.push_back(&sources.model(file));
        }
        Holder& holder = project.holders[index];
        holder.body = std::make_shared<const Body>(
            prepare_body(body, sources.model(body.source), animations, warnings[at]));
        for (int socket = 0; socket < std::ssize(body.sockets); ++socket) {
            holder.sockets.push_back(
                prepare_socket(body.sockets[socket], *holder.body,
                               needs_fist(recipe, scope.pairings, index, socket), warnings[at]));
        }
    });
    for (const Warnings& own : warnings) {
        add_warnings(project.warnings, own);
    }
}

void bake_scoped_items(Project& project, const Recipe& recipe, const Scope& scope,
                       const Sources& sources) {
    project.items.resize(recipe.items.size());
    std::vector<Warnings> warnings(scope.items.size());
    for_each_index(scope.items.size(), [&](std::size_t at) {
        const ItemRecipe& item = recipe.items[scope.items[at]];
        const bool textured = item.paint.keep_source_colors;
        std::vector<const Model*> added;
        added.reserve(item.additions.size());
        for (const Addition& addition : item.additions) {
            added.push_back(addition.model ? &sources.model(*addition.model, textured) : nullptr);
        }
        project.items[scope.items[at]] = std::make_shared<const BakedItem>(bake_item(
            item, recipe.palette, sources.model(item.source, textured), added, warnings[at]));
    });
    for (const Warnings& own : warnings) {
        add_warnings(project.warnings, own);
    }
}

}  // namespace

Project bake_project(const Recipe& recipe, const Scope& scope) {
    Project project;
    const Sources sources(recipe, scope, project.warnings);
    project.inputs = sources.files();
    project.inputs.emplace_back(recipe.where.file);
    // Bodies are quick, so a wrong bone is reported before the slow bake.
    prepare_holders(project, recipe, scope, sources);
    bake_scoped_items(project, recipe, scope, sources);
    for (const PlannedPairing& plan : scope.pairings) {
        project.pairings.push_back(
            assemble_pairing(recipe, plan, project.holders[plan.body], project.items));
        add_warnings(project.warnings, project.pairings.back().warnings);
    }
    project.warnings = without_repeats(std::move(project.warnings));
    return project;
}

}  // namespace haft
