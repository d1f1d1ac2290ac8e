#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "bake/mesh/work_mesh.h"
#include "cli/commands/commands.h"
#include "formats/import/model_reader.h"
#include "pipeline/project/sources.h"

namespace haft::cli {

/// What every one-stage command is told.
struct StageFiles {
    std::string input;
    std::string output;
    std::vector<std::string> nodes;
    std::string unit;
};

/// The arguments that fill `files`, followed by a stage's `own`.
[[nodiscard]] std::vector<Argument> stage_arguments(StageFiles& files,
                                                    const std::vector<Argument>& own);

/// Reads and flattens the input, passes it through `stage` and writes the result, unless `--strict`
/// meets a warning.
[[nodiscard]] ExitCode run_stage(
    const StageFiles& files, pipeline::ImageUse images, pipeline::Context& context,
    const std::function<bake::WorkMesh(bake::WorkMesh, Warnings&)>& stage);

[[nodiscard]] std::vector<std::string> split_flag(std::string_view text, char separator);

/// These throw InputError, naming `flag`, on anything but finite numbers.
[[nodiscard]] double flag_number(const std::string& flag, std::string_view text);
[[nodiscard]] Vec3 flag_vector(const std::string& flag, std::string_view text);

/// The value of --max-triangles, or the default.
[[nodiscard]] std::size_t flag_budget(const std::optional<int>& max_triangles);

}  // namespace haft::cli
