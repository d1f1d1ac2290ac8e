#include "cli/commands/commands.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>

#include "cli/terminal/log.h"
#include "cli/terminal/mend_summary.h"
#include "core/figure_text.h"
#include "formats/import/references.h"
#include "formats/json/edit.h"
#include "pipeline/mend/mending.h"
#include "pipeline/project/recipes.h"

namespace haft::cli {
namespace {

struct MendOptions {
    std::string recipe = "haft.json";
    std::string output;
    bool write = false;
    bool no_fingers = false;
    bool pictures = false;
    std::string cache_dir;
};

std::filesystem::path mends_folder(const MendOptions& mend, const Recipe& recipe,
                                   const std::filesystem::path& path) {
    if (!mend.output.empty()) {
        return mend.output;
    }
    return recipe.mends ? recipe.mends->value : path.parent_path() / "mends";
}

ExitCode run_mend_command(const MendOptions& mend, const CommonOptions& options,
                          pipeline::Context& context) {
    const std::filesystem::path path = pipeline::locate_recipe(context, mend.recipe);
    if (formats::names_a_model(path)) {
        throw InputError({path.string()},
                         "this is a model, and mending needs a recipe; make one with haft init "
                         "DIR --from " +
                             path.string());
    }
    Recipe recipe = pipeline::load_recipe(context, path);
    recipe.mend.fingers = recipe.mend.fingers && !mend.no_fingers;
    const std::filesystem::path folder = mends_folder(mend, recipe, path);
    pipeline::Cache cache(context, chosen_cache(options, mend.cache_dir), path.parent_path());
    const pipeline::MendRun run =
        pipeline::run_mend(recipe, {folder, options.only, mend.pictures}, cache);
    if (context.fails_strictly()) {
        return ExitCode::kCheckFailed;
    }

    std::size_t mended = 0;
    std::size_t passed_before = 0;
    std::size_t left = 0;
    std::size_t faults = 0;
    for (const PairingMends& pairing : run.selected) {
        mended += pairing.count(MendResult::kMended);
        left += pairing.count(MendResult::kUnmended);
        faults += pairing.faults.size();
        for (const ClipMend& clip : pairing.clips) {
            passed_before += clip.has_only_new_fingers() ? 1 : 0;
        }
    }
    if (!options.quiet || left + faults > 0) {
        std::ranges::for_each(mend_summary(run, recipe, options.verbose), print_result);
    }
    const std::filesystem::path place = formats::real_location(folder / "");
    bool is_played = recipe.mends && formats::real_location(recipe.mends->value / "") == place;
    std::string written;
    if (mend.write && !is_played) {
        const std::string value = formats::json_quoted(
            (place / ".")
                .lexically_normal()
                .parent_path()
                .lexically_relative(formats::real_location(path.parent_path() / "."))
                .generic_string());
        edit_recipe(path, [&](const std::string& now) {
            return formats::with_json_value(now, path.string(), std::array{std::string("mends")},
                                            value);
        });
        written = fmt::format(R"(wrote "mends": {} in {})", value, path.string());
        is_played = true;
    }
    if (!options.quiet) {
        print_result(fmt::format(
            "mended and proved {} of {}{}{}; see {}", mended - passed_before,
            counted(mended - passed_before + left, "failing clip"),
            passed_before > 0 ? fmt::format(", and the fingers of {} more", passed_before) : "",
            run.reused > 0
                ? fmt::format(" ({} unchanged since the last run)", counted(run.reused, "clip"))
                : "",
            (folder / kMendReportName).string()));
        if (!written.empty()) {
            print_result(written);
        } else if (mended > 0 && !is_played) {
            print_result(hint_line("add --write, so that check and build play the mended clips"));
        }
    }
    return left + faults > 0 ? ExitCode::kCheckFailed : ExitCode::kFine;
}

}  // namespace

Command mend_command() {
    const auto mend = std::make_shared<MendOptions>();
    return {"mend",
            "Repair the arms and fingers in each clip that fails, and prove the repair",
            "haft mend haft.json --write",
            {{"RECIPE", "FILE", "The recipe (default: haft.json)", &mend->recipe},
             {"-o,--output", "DIR", "Where the mended clips go (default: mends, beside the recipe)",
              &mend->output},
             {"--write", "", "Name that folder in the recipe, so that its clips are played",
              &mend->write},
             {"--no-fingers", "", "Leave the fingers as they are animated", &mend->no_fingers},
             {"--pictures", "", "Draw each mended clip before and after", &mend->pictures},
             cache_dir_argument(mend->cache_dir)},
            [mend](const CommonOptions& options, pipeline::Context& context) {
                return run_mend_command(*mend, options, context);
            }};
}

}  // namespace haft::cli
