#include "bake/simplify/simplify.h"

#include <cmath>
#include <memory>

#include <fmt/core.h>

#include "cli/commands/stage.h"
#include "cli/terminal/log.h"

namespace haft::cli {
namespace {

struct SimplifyFlags {
    StageFiles files;
    std::optional<int> max_triangles;
    std::optional<double> max_error;
};

ExitCode run_simplify_stage(const SimplifyFlags& flags, pipeline::Context& context) {
    const SimplifySettings settings{flag_budget(flags.max_triangles),
                                    flags.max_error.value_or(SimplifySettings{}.max_error)};
    if (!std::isfinite(settings.max_error) || settings.max_error < 0) {
        throw InputError({.key = "--max-error"}, "must be a share of the longest side, from 0 up");
    }
    return run_stage(flags.files, pipeline::ImageUse::kColors, context,
                     [&](bake::WorkMesh piece, Warnings& warnings) {
                         const std::size_t before = piece.mesh.triangles.size();
                         bake::Simplified result = bake::simplified(
                             std::move(piece), settings, {.file = flags.files.input}, warnings);
                         print_result(fmt::format("{} to {} triangles, deviation {:.2f} mm", before,
                                                  result.piece.mesh.triangles.size(),
                                                  result.deviation / kMillimetre));
                         return std::move(result.piece);
                     });
}

}  // namespace

Command simplify_command() {
    const auto flags = std::make_shared<SimplifyFlags>();
    return {
        "simplify", "Reduce a model toward a triangle budget, within a measured error",
        "haft simplify painted.glb --max-triangles 1200 --max-error 0.003 -o small.glb",
        stage_arguments(
            flags->files,
            {{"--max-triangles", "N", "The budget (default 1200)", &flags->max_triangles},
             {"--max-error", "FRACTION",
              "The most it may deviate, of its longest side (default 0.008)", &flags->max_error}}),
        [flags](const CommonOptions&, pipeline::Context& context) {
            return run_simplify_stage(*flags, context);
        }};
}

}  // namespace haft::cli
