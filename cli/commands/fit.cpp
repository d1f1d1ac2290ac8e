#include "cli/commands/commands.h"

#include <algorithm>
#include <memory>

#include "cli/terminal/fit_summary.h"
#include "cli/terminal/log.h"
#include "core/figure_text.h"
#include "core/files.h"
#include "pipeline/check/fitting.h"
#include "pipeline/check/gate.h"
#include "pipeline/project/recipes.h"

namespace haft::cli {
namespace {

struct FitOptions {
    std::string recipe = "haft.json";
    bool write = false;
    std::string baseline;
    std::string cache_dir;
};

void write_fits(const std::filesystem::path& path, const std::string& original,
                std::span<const pipeline::FitEdit> edits) {
    std::string bytes = original;
    for (const pipeline::FitEdit& edit : edits) {
        bytes = pipeline::with_fit_edit(std::move(bytes), path.string(), edit);
    }
    edit_recipe(path, [&](const std::string& now) {
        if (now != original) {
            throw InputError({path.string()},
                             "it changed while haft was fitting; run haft fit again");
        }
        return bytes;
    });
}

void print_fits(const Recipe& recipe, const validate::FitReport& report,
                const CommonOptions& options) {
    for (const validate::PairingFit& pairing : report.pairings) {
        if (pairing.verdict != validate::FitVerdict::kPassing || options.verbose) {
            std::ranges::for_each(fit_summary(recipe, pairing, report), print_result);
        }
    }
}

ExitCode run_fit(const FitOptions& fit, const CommonOptions& options, pipeline::Context& context) {
    const std::filesystem::path path = pipeline::recipe_file(fit.recipe);
    const std::string bytes = read_file(path);
    const Recipe recipe = pipeline::parse_run_recipe(context, bytes, path);
    pipeline::Cache cache(context, chosen_cache(options, fit.cache_dir), path.parent_path());
    const Baseline baseline =
        fit.baseline.empty() ? Baseline{} : pipeline::load_baseline({.baseline = fit.baseline});
    const auto [pieces, report] = pipeline::find_fits(recipe, options.only, baseline, cache);
    std::ranges::for_each(seat_summary(recipe, pieces, options.verbose), print_result);
    print_fits(recipe, report, options);
    std::vector<pipeline::FitEdit> edits = pipeline::pinning_edits(recipe, report.changes);
    for (const pipeline::FitEdit& edit : edits) {
        print_result(describe_edit(recipe, edit, "keeps it where it is"));
    }
    const std::size_t pinned = edits.size();
    for (const bake::PieceSeat& piece : pieces) {
        if (piece.seating == bake::Seating::kMoves) {
            edits.push_back(pipeline::edit_for(recipe, piece));
        }
    }
    for (const validate::FitChange& change : report.changes) {
        edits.push_back(pipeline::edit_for(recipe, change));
    }
    const bool stuck = std::ranges::count(report.pairings, validate::FitVerdict::kStuck,
                                          &validate::PairingFit::verdict) > 0;
    const std::string fits =
        counted(edits.size() - pinned, "fit") +
        (std::ranges::count(edits, kNone, &pipeline::FitEdit::entry) == std::ssize(edits)
             ? " under fits.pairings in "
             : " in ");
    std::string verdict = "--write puts " + fits + path.string();
    if (edits.empty()) {
        verdict = stuck ? path.string() + " was not changed"
                        : counted(report.pairings.size(), "pairing") + " passed; nothing to fit";
    } else if (fit.write && context.fails_strictly()) {
        verdict = path.string() + " was not changed, since --strict allows no warning";
    } else if (fit.write) {
        write_fits(path, bytes, edits);
        verdict = "wrote " + fits + path.string();
    }
    if (!options.quiet) {
        print_result(verdict);
    }
    return stuck ? ExitCode::kCheckFailed : ExitCode::kFine;
}

}  // namespace

Command fit_command() {
    const auto fit = std::make_shared<FitOptions>();
    return {"fit",
            "Seat gear, and find the least change of fit that clears each pairing",
            "haft fit haft.json --write",
            {{"RECIPE", "FILE", "The recipe (default: haft.json)", &fit->recipe},
             {"--write", "", "Put the fits in the recipe, keeping its comments", &fit->write},
             {"--baseline", "FILE", "Leave the findings that FILE records", &fit->baseline},
             cache_dir_argument(fit->cache_dir)},
            [fit](const CommonOptions& options, pipeline::Context& context) {
                return run_fit(*fit, options, context);
            }};
}

}  // namespace haft::cli
