#include <memory>

#include "cli/commands/stage.h"

namespace haft::cli {

Command import_command() {
    const auto files = std::make_shared<StageFiles>();
    return {"import", "Convert a model's rest pose to a GLB in metres, Y up",
            "haft import sword.fbx --unit cm -o sword.glb", stage_arguments(*files, {}),
            [files](const CommonOptions&, pipeline::Context& context) {
                return run_stage(*files, pipeline::ImageUse::kColors, context,
                                 [](bake::WorkMesh piece, Warnings&) { return piece; });
            }};
}

}  // namespace haft::cli
