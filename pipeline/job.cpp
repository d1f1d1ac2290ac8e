#include "pipeline/job.h"
#include "pipeline/check/freshness.h"

#include <algorithm>
#include <array>
#include <utility>

#include "formats/import/model_reader.h"
#include "formats/import/references.h"
#include "pipeline/check/checking.h"
#include "pipeline/check/shards.h"
#include "pipeline/generate/plotting.h"
#include "pipeline/outputs/licenses.h"
#include "pipeline/outputs/outputs.h"
#include "pipeline/outputs/pictures.h"
#include "pipeline/outputs/report_page.h"
#include "pipeline/outputs/sizes.h"
#include "pipeline/project/lazy_project.h"
#include "pipeline/project/recipes.h"
#include "pipeline/project/sprites.h"

namespace haft::pipeline {
namespace {

// Finer sampling than this takes longer than the continuous check, and proves less.
constexpr double kHighestFps = 10000;

bool has_nothing_to_check(const Recipe& recipe) {
    return recipe.used.empty() && std::ranges::all_of(recipe.sprites, [](const SpriteRecipe& one) {
               return one.holds.empty();
           });
}

bool has_only_flights(const Recipe& recipe) {
    return recipe.flights && recipe.items.empty() && recipe.bodies.empty();
}

void require_work(const Job& job, const Recipe& recipe, const Scope& selected) {
    if (job.fps && !(*job.fps > 0 && *job.fps <= kHighestFps)) {
        throw InputError({.key = "--fps"}, "must be above 0 and at most 10000");
    }
    if (job.writes_assets) {
        if (recipe.items.empty() && recipe.sprites.empty() && !recipe.flights) {
            throw InputError(recipe.where,
                             "there is nothing to bake; add an entry to \"items\" or \"sprites\"");
        }
        require_licenses(recipe);
    }
    const bool assets_only = job.writes_assets && (!job.checks || has_nothing_to_check(recipe));
    if (selected.has_checks() || assets_only) {
        return;
    }
    const std::string or_simulate =
        selected.flights.empty() ? "" : "; to try flights alone, run haft simulate";
    const std::string or_hold = recipe.sprites.empty() ? "" : R"(, or give a sprite "holds")";
    throw InputError(recipe.where,
                     (has_nothing_to_check(recipe)
                          ? R"(there is no pairing to check; add one to "used", like )"
                            R"({"body": "orc", "hold": {"hand_r": "sword"}})"
                          : "no pairing holds what --only selects; add one to \"used\"") +
                         or_hold + or_simulate);
}

Warnings scope_warnings(const Job& job, const Recipe& recipe) {
    if (job.checks && has_nothing_to_check(recipe) && !has_only_flights(recipe)) {
        return {{recipe.where, "nothing was checked; add a pairing to \"used\", or run haft bake"}};
    }
    return {};
}

Recipe load_job_recipe(Context& context, const Job& job, const std::filesystem::path& path) {
    if (formats::names_a_model(path) && job.writes_assets) {
        throw InputError(
            Where{path.string()},
            "this is a model, and baking needs a recipe; make one with haft init DIR --from " +
                path.string());
    }
    Recipe recipe = formats::names_a_model(path) ? recipe_of_character(context, path)
                                                 : load_recipe(context, path);
    if (job.wear_files) {
        recipe.wear_files = Where{.key = "--wear-files"};
    }
    return recipe;
}

formats::StoredReport check_selection(Context& context, const Job& job, const Scope& selected,
                                      LazyProject& project, Gate& gate) {
    CheckedPairings checked =
        project.derive("the check", check_project, gate.take_pairings(project, selected.pairings),
                       validate::CheckSettings{.fps = job.fps, .by_bone = gate.needs_bones()});
    if (!selected.holds.empty()) {
        checked.report.holds =
            gate.take_holds(project.derive("the sprite rules", check_sprites, selected.holds));
    }
    context.warn(checked.warnings);
    return {std::move(checked.report), std::move(checked.hashes)};
}

JoinedShards take_shards(Context& context, const Job& job, const Recipe& recipe,
                         LazyProject& project) {
    JoinedShards shards = join_shards(context, job.shards);
    if (job.fps && job.fps != shards.whole.report.fps) {
        throw InputError({.key = "--fps"}, "the shards were checked at another rate; leave it out");
    }
    if (!job.only.empty() && job.only != shards.only) {
        throw InputError({.key = "--only"}, "the shards were run with other globs; leave it out");
    }
    if (!job.gate.baseline.empty()) {
        shards.whole.run.baseline.clear();  // The job's own decides.
    }
    require_current_shards(context, shards, recipe_file(job.recipe),
                           select_among(recipe, whole_recipe(recipe), shards.only), project);
    shards.whole.report =
        project.derive("the shards' findings", with_subjects, shards.whole.report);
    return shards;
}

// Shards that ran without a baseline did not tell bones apart, so what they found is checked again.
void tell_bones_apart(ClipReport& report, const Recipe& recipe, const Scope& whole,
                      LazyProject& project) {
    const auto is_of_whole_piece = [&](const Finding& finding) {
        const auto is_garment_hit = [&](const ItemRecipe& item) {
            return item.skinned && item.name == finding.subject.other->item;
        };
        const bool has_bones =
            !finding.subject.other || std::ranges::any_of(recipe.items, is_garment_hit);
        return has_bones && finding.subject.nearby_bones.empty();
    };
    std::vector<bake::PlannedPairing> again;
    for (const bake::PlannedPairing& plan : whole.pairings) {
        const int at = index_named(report.pairings, plan.name);
        if (at != kNone && std::ranges::any_of(report.pairings[at].findings, is_of_whole_piece)) {
            again.push_back(plan);
        }
    }
    if (again.empty()) {
        return;
    }
    CheckedPairings checked =
        project.derive("the check", check_project, again,
                       validate::CheckSettings{.fps = report.fps, .by_bone = true});
    for (PairingResult& result : checked.report.pairings) {
        const int at = index_named(report.pairings, result.name);
        report.pairings[at] = std::move(result);
    }
}

// From the recipe's folder, so that a report is the same from any other. A link to it is kept.
std::string baseline_path_in_report(const std::filesystem::path& baseline,
                                    const std::filesystem::path& recipe) {
    return (formats::real_location(baseline.parent_path()) / baseline.filename())
        .lexically_relative(formats::real_location(recipe.parent_path()))
        .generic_string();
}

// Fills `pictures` with all that the page shows.
Output draw_page(const formats::StoredReport& checked, const Recipe& recipe, const Scope& whole,
                 LazyProject& project, std::vector<Picture>& pictures) {
    const ClipReport& report = checked.report;
    pictures = project.derive_dressed("the pictures", draw_report, report);
    std::vector<Picture> sheets;
    if (!whole.sprites.empty()) {
        sheets = project.derive("the sprites' pictures", draw_sprites, report.holds);
    }
    const std::vector<Plot> plots = project.derive("the plots", project_plots, recipe);
    Output page = page_output(
        report, checked.run.failure, pictures, sheets, plots,
        project.derive("the page's items", page_items),
        project.derive_dressed("the 3D view", page_viewer, report, recipe, whole), recipe, whole);
    std::ranges::move(sheets, std::back_inserter(pictures));
    return page;
}

// Whether the folder's report is of these very items, bodies and fits.
bool has_current_report(const std::filesystem::path& folder, LazyProject& project) try {
    const formats::StoredReport stored = formats::read_clip_report(folder / kClipReportName);
    const std::map<std::string, PairingHashes> now = current_hashes(project);
    for (std::size_t at = 0; at < stored.hashes.size(); ++at) {
        const auto found = now.find(stored.report.pairings[at].name);
        if (found == now.end() || found->second != stored.hashes[at]) {
            return false;
        }
    }
    return true;
} catch (const InputError&) {
    return false;
}

// Writes the assets if the run passed, then the pictures and the reports.
// Returns the paths of the assets and manifests.
std::vector<std::filesystem::path> write_results(Context& context, const Job& job,
                                                 const Recipe& recipe, const JobResult& result,
                                                 const std::vector<Output>& assets,
                                                 LazyProject& project, Reports& reports) {
    const ClipReport& report = result.checked.report;
    WriteSettings settings{.replaces_assets = job.writes_assets && result.verdict().passed()};
    std::vector<Output> outputs;
    if (settings.replaces_assets) {
        outputs = assets;
    }
    std::vector<std::filesystem::path> shipped;
    shipped.reserve(outputs.size());
    for (const Output& output : outputs) {
        shipped.push_back(reports.folder() / output.name);
    }
    if (job.pictures) {
        std::vector<Picture> pictures;
        Output page = draw_page(result.checked, recipe, result.whole, project, pictures);
        settings.stale_pictures =
            find_stale_pictures(reports.folder(), pictures, report, recipe, result.whole);
        for (Picture& picture : pictures) {
            outputs.push_back({picture.path, std::move(picture.png)});
        }
        outputs.push_back(std::move(page));
    }
    if (job.checks) {
        reports.publish(result.checked, std::move(outputs), settings);
    } else {
        write_outputs(context, reports.folder(), outputs, settings);
        // The report has hashes that show it to be stale, but a reader of the page sees none.
        if (std::error_code absent; exists(reports.folder() / kPageName, absent) &&
                                    !has_current_report(reports.folder(), project)) {
            remove_output(context, reports.folder(), kPageName);
        }
    }
    return shipped;
}

// What a depfile names where there is no stamp.
const char* main_output_name(const Job& job, const Recipe& recipe) {
    if (!job.writes_assets) {
        return kClipReportName;
    }
    return recipe.items.empty() ? kHeldItemsName : kSetItemsName;
}

}  // namespace

std::filesystem::path output_folder(const Job& job) {
    // A model's folder belongs to its artist or its engine, so reports stay out of it.
    const std::filesystem::path path = recipe_file(job.recipe);
    const std::filesystem::path home = formats::names_a_model(path) ? "" : path.parent_path();
    return job.output.empty() ? home / "out" : std::filesystem::path(job.output);
}

JobResult run_job(Context& context, const Job& job, Reports& reports) {
    const std::filesystem::path path = locate_recipe(context, job.recipe);
    const Recipe recipe = load_job_recipe(context, job, path);
    const Scope whole = whole_recipe(recipe);
    const Scope selected = select_among(recipe, whole, job.only);
    if (job.writes_assets) {
        context.warn(license_warnings(recipe));
    }
    require_work(job, recipe, selected);
    Gate gate(context, job.gate, job.only.empty() && job.shards.empty(), job.writes_assets, recipe);
    const std::array side_files{SideFile{job.gate.junit, NamedFile::kJunit, "--junit"},
                                SideFile{job.step.depfile, NamedFile::kDepfile, "--depfile"},
                                SideFile{job.step.stamp, NamedFile::kStamp, "--stamp"}};
    require_side_files(context, reports.folder(), side_files);
    remove_stamp(job.step);
    if (job.checks) {
        reports.withdraw();
    }

    Cache cache(context, job.cache, path.parent_path());
    // Assets are always whole: --only must not drop items from a file that a game loads.
    LazyProject project(recipe, job.writes_assets ? whole : selected, cache);
    BakeResults baked = project.derive("the bake", bake_results, job.writes_assets);
    baked.inputs.read.push_back(path);
    gate.add_inputs(baked.inputs.read);
    context.warn(baked.warnings);
    context.warn(scope_warnings(job, recipe));
    // Only now are the files known that the models refer to.
    require_side_files(context, reports.folder(), side_files);

    JobResult result{.whole = whole,
                     .flights_selected = selected.flights.size(),
                     .item_summaries = std::move(baked.item_summaries),
                     .locations = locations_in_recipe(recipe, whole)};
    formats::StoredReport& checked = result.checked;
    if (!job.shards.empty()) {
        JoinedShards shards = take_shards(context, job, recipe, project);
        checked = std::move(shards.whole);
        if (gate.needs_bones()) {
            tell_bones_apart(checked.report, recipe, whole, project);
        }
        result.shards_joined = shards.files.size();
        std::ranges::move(shards.files, std::back_inserter(baked.inputs.read));
    } else if (job.checks) {
        checked = check_selection(context, job, selected, project, gate);
    }
    gate.apply(checked.report);
    if (gate.shard() != nullptr) {
        checked.run.shard = *gate.shard();
        checked.run.shard->run.only = job.only;
    }
    if (!job.gate.baseline.empty()) {
        checked.run.baseline = baseline_path_in_report(job.gate.baseline, path);
    }
    if (context.fails_strictly()) {
        checked.run.failure = formats::strict_failure(context.warnings);
    }
    if (job.writes_assets) {
        // Manifests follow the assets, so that after a kill their hashes reveal a mixed set.
        std::ranges::move(project.derive("the manifests", manifest_outputs, checked.report,
                                         baked.assets, baked.hidden_skin),
                          std::back_inserter(baked.assets));
        std::ranges::move(size_summaries(baked.assets), std::back_inserter(result.item_summaries));
        if (auto failure = size_failure(baked.assets, recipe.max_bytes)) {
            checked.run.failure = std::move(failure);
        }
    }
    result.notes = gate.notes();
    result.hints = gate.hints();

    const auto shipped =
        write_results(context, job, recipe, result, baked.assets, project, reports);
    finish_build_step(job.step, reports.folder() / main_output_name(job, recipe), baked.inputs,
                      shipped, result.verdict().passed());
    return result;
}

JobResult run_merge(Context& context, const Job& job, Reports& reports) {
    if (!job.only.empty()) {
        throw InputError({.key = "--only"}, "merge joins whole shards; give this to haft check");
    }
    reports.withdraw();
    JoinedShards shards = join_shards(context, job.shards);
    JobResult result{.shards_joined = shards.files.size()};
    if (job.recipe.empty()) {
        result.hints.emplace_back(
            "to compare the shards with the project's files, add --recipe FILE");
    } else {
        const std::filesystem::path path = locate_recipe(context, job.recipe);
        const Recipe recipe = load_job_recipe(context, job, path);
        const Scope selected = select_among(recipe, whole_recipe(recipe), shards.only);
        Cache cache(context, job.cache, path.parent_path());
        LazyProject project(recipe, selected, cache);
        require_current_shards(context, shards, path, selected, project);
        result.locations = locations_in_recipe(recipe, selected);
    }
    result.checked = std::move(shards.whole);
    reports.publish(result.checked, {});
    return result;
}

}  // namespace haft::pipeline
