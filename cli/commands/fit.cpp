#include "cli/commands/commands.h"

#include <algorithm>
#include <array>
#include <memory>

#include "cli/terminal/fit_summary.h"
#include "cli/terminal/log.h"
#include "core/figure_text.h"
#include "core/files.h"
#include "formats/json/edit.h"
#include "pipeline/check/fitting.h"
#include "pipeline/project/recipes.h"

namespace haft::cli {
namespace {

struct FitOptions {
    std::string recipe = "haft.json";
    bool write = false;
    std::string cache_dir;
};

void write_fits(const std::filesystem::path& path, const std::string& original,
                std::span<const validate::FitChange> changes) {
    std::string bytes = original;
    for (const validate::FitChange& change : changes) {
        for (const auto& [key, value] : changed_values(change)) {
            const std::array<std::string, 4> keys{"fits", "pairings", change.key, key};
            bytes = formats::with_json_value(bytes, path.string(), keys, value);
        }
    }
    edit_recipe(path, [&](const std::string& now) {
        if (now != original) {
            throw InputError({path.string()},
                             "it changed while haft was fitting; run haft fit again");
        }
        return bytes;
    });
}

void print_fits(const validate::FitReport& report, const CommonOptions& options) {
    for (const validate::PairingFit& pairing : report.pairings) {
        if (pairing.verdict != validate::FitVerdict::kPassing || options.verbose) {
            std::ranges::for_each(fit_summary(pairing, report), print_result);
        }
    }
}

ExitCode run_fit(const FitOptions& fit, const CommonOptions& options, pipeline::Context& context) {
    const std::filesystem::path path = pipeline::recipe_file(fit.recipe);
    const std::string bytes = read_file(path);
    const Recipe recipe = pipeline::parse_run_recipe(context, bytes, path);
    pipeline::Cache cache(context, chosen_cache(options, fit.cache_dir), path.parent_path());
    const validate::FitReport report = pipeline::find_fits(recipe, options.only, cache);
    print_fits(report, options);
    const bool stuck = std::ranges::count(report.pairings, validate::FitVerdict::kStuck,
                                          &validate::PairingFit::verdict) > 0;
    const std::string fits = counted(report.changes.size(), "fit");
    std::string verdict = "--write puts " + fits + " under fits.pairings in " + path.string();
    if (report.changes.empty()) {
        verdict = stuck ? path.string() + " was not changed"
                        : counted(report.pairings.size(), "pairing") + " passed; nothing to fit";
    } else if (fit.write && context.fails_strictly()) {
        verdict = path.string() + " was not changed, since --strict allows no warning";
    } else if (fit.write) {
        write_fits(path, bytes, report.changes);
        verdict = "wrote " + fits + " under fits.pairings in " + path.string();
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
            "Find the smallest change of fit that clears each failing pairing",
            "haft fit haft.json --write",
            {{"RECIPE", "FILE", "The recipe (default: haft.json)", &fit->recipe},
             {"--write", "", "Put the fits in the recipe, keeping its comments", &fit->write},
             cache_dir_argument(fit->cache_dir)},
            [fit](const CommonOptions& options, pipeline::Context& context) {
                return run_fit(*fit, options, context);
            }};
}

}  // namespace haft::cli
