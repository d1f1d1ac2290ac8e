#include "cli/commands/stage.h"

#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "asset/recipe/notation.h"
#include "cli/terminal/log.h"
#include "core/unicode.h"
#include "formats/gltf/write/model_writer.h"
#include "formats/tables/earlier_outputs.h"
#include "pipeline/outputs/writer.h"
#include "pipeline/project/recipes.h"

namespace haft::cli {
namespace {

std::optional<double> stage_unit(const std::string& text) {
    if (text.empty()) {
        return std::nullopt;
    }
    if (const std::optional<double> named = unit_from_name(text)) {
        return named;
    }
    double metres = 0;
    const char* const end = text.data() + text.size();
    if (std::from_chars(text.data(), end, metres).ptr != end || !std::isfinite(metres) ||
        metres <= 0) {
        throw InputError(
            {.key = "--unit"},
            fmt::format("\"{}\" is not m, dm, cm, mm, in, ft or a number above 0", text));
    }
    return metres;
}

}  // namespace

std::vector<Argument> stage_arguments(StageFiles& files, const std::vector<Argument>& own) {
    std::vector<Argument> arguments{
        {"IN", "", "A model, such as a GLB, an FBX or an OBJ", &files.input, true},
        {"-o,--output", "OUT.glb", "The file to write", &files.output, true},
        {"--node", "GLOB", "Take only these nodes and those below them", &files.nodes},
        {"--unit", "UNIT", "The file's unit: m, dm, cm, mm, in, ft or metres per unit",
         &files.unit}};
    arguments.insert(arguments.end(), own.begin(), own.end());
    return arguments;
}

ExitCode run_stage(const StageFiles& files, pipeline::ImageUse images, pipeline::Context& context,
                   const std::function<bake::WorkMesh(bake::WorkMesh, Warnings&)>& stage) {
    if (lower_case_extension(files.output) != ".glb") {
        throw InputError({.key = "--output"},
                         fmt::format("\"{}\" must end in .glb, the format written", files.output));
    }
    formats::ImportedModel imported = pipeline::read_lone_model(
        context, files.input,
        {.metres_per_unit = stage_unit(files.unit),
         .texture_colors = images != pipeline::ImageUse::kUnread,
         .textures_optional = images == pipeline::ImageUse::kColorsIfThere});
    Warnings& warnings = imported.warnings;
    Globs nodes;
    for (const std::string& glob : files.nodes) {
        nodes.push_back({glob, {.file = files.input, .key = "--node"}});
    }
    const bake::WorkMesh piece =
        stage(bake::flatten(imported.model, nodes, {.file = files.input}), warnings);
    context.warn(warnings);
    if (context.fails_strictly()) {
        log_error(fmt::format("{} was not written, as --strict allows no warning", files.output));
        return ExitCode::kCheckFailed;
    }
    // A recipe may well name what an earlier run of this stage wrote.
    if (!formats::is_stage_output(files.output)) {
        pipeline::note_files_of_nearby_recipe(context);
    }
    pipeline::write_named_file(context, files.output,
                               formats::model_glb(bake::to_model(piece), imported.model.notice),
                               pipeline::NamedFile::kResult, "-o");
    const Vec3 size = bounds(piece.mesh.positions).size();
    log_info(fmt::format("{}: {} triangles, {:.3f} x {:.3f} x {:.3f} m", files.output,
                         piece.mesh.triangles.size(), size.x, size.y, size.z));
    return ExitCode::kFine;
}

std::vector<std::string> split_flag(std::string_view text, char separator) {
    std::vector<std::string> fields(1);
    for (const char letter : text) {
        if (letter == separator) {
            fields.emplace_back();
        } else if (letter != ' ' || !fields.back().empty()) {
            fields.back() += letter;
        }
    }
    return fields;
}

double flag_number(const std::string& flag, std::string_view text) {
    double value = 0;
    const char* const end = text.data() + text.size();
    const auto read = std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value);
    if (read.ec != std::errc{} || read.ptr != end || !std::isfinite(value)) {
        throw InputError({.key = flag}, fmt::format("\"{}\" is not a number", text));
    }
    return value;
}

Vec3 flag_vector(const std::string& flag, std::string_view text) {
    const std::vector<std::string> fields = split_flag(text, ',');
    if (fields.size() != 3) {
        throw InputError({.key = flag},
                         fmt::format("\"{}\" is not three numbers, such as 0,0.1,0", text));
    }
    return {flag_number(flag, fields[0]), flag_number(flag, fields[1]),
            flag_number(flag, fields[2])};
}

std::size_t flag_budget(const std::optional<int>& max_triangles) {
    if (max_triangles && *max_triangles < 1) {
        throw InputError({.key = "--max-triangles"}, "must be at least 1");
    }
    return max_triangles ? *max_triangles : SimplifySettings{}.max_triangles;
}

}  // namespace haft::cli
