#include <memory>

#include <fmt/core.h>

#include "cli/commands/stage.h"

namespace haft::cli {
namespace {

struct FrameFlags {
    StageFiles files;
    std::string x = "+x";
    std::string y = "+y";
    std::string origin = "0,0,0";
    std::string size = "1";
};

Vec3 frame_flag_axis(const std::string& flag, const std::string& text) {
    if (text.find(',') != std::string::npos) {
        return flag_vector(flag, text);
    }
    const bool has_sign = text.starts_with('+') || text.starts_with('-');
    if (text.size() != (has_sign ? 2U : 1U) || text.back() < 'x' || text.back() > 'z') {
        throw InputError({.key = flag},
                         fmt::format("\"{}\" is not an axis such as -z or 0,0.6,0.8", text));
    }
    Vec3 axis(0);
    axis[text.back() - 'x'] = text.starts_with('-') ? -1 : 1;
    return axis;
}

ExitCode run_frame_stage(const FrameFlags& flags, pipeline::Context& context) {
    const Frame frame{frame_flag_axis("--x", flags.x), frame_flag_axis("--y", flags.y),
                      flag_vector("--origin", flags.origin)};
    if (glm::length(glm::cross(frame.x, frame.y)) <=
        1e-6 * glm::length(frame.x) * glm::length(frame.y)) {
        throw InputError({.key = "--y"}, fmt::format("{} does not point across --x {}; give an "
                                                     "axis that does",
                                                     flags.y, flags.x));
    }
    const double size = flag_number("--size", flags.size);
    if (size <= 0) {
        throw InputError({.key = "--size"}, "must be above 0");
    }
    return run_stage(flags.files, pipeline::ImageUse::kColors, context,
                     [&](bake::WorkMesh piece, Warnings&) {
                         return bake::framed(std::move(piece), frame, size);
                     });
}

}  // namespace

Command frame_command() {
    const auto flags = std::make_shared<FrameFlags>();
    return {"frame", "Put the hand at the origin, with +x along the item",
            "haft frame sword.glb --x -z --y +y --origin 0,0,0.3 -o framed.glb",
            stage_arguments(
                flags->files,
                {{"--x", "AXIS", "The model's direction along the item (default +x)", &flags->x},
                 {"--y", "AXIS", "Its direction toward the knuckles (default +y)", &flags->y},
                 {"--origin", "X,Y,Z", "Where the hand is in the model, in metres", &flags->origin},
                 {"--size", "N", "Scale about the hand", &flags->size}}),
            [flags](const CommonOptions&, pipeline::Context& context) {
                return run_frame_stage(*flags, context);
            }};
}

}  // namespace haft::cli
