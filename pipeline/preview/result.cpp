#include "pipeline/preview/result.h"

#include <utility>

#include <fmt/core.h>

#include "core/unicode.h"
#include "formats/gltf/write/preview_glb.h"
#include "formats/image/png.h"

namespace haft::pipeline {

bool wants_glb(const PreviewRequest& request) {
    return lower_case_extension(request.output) == ".glb";
}

std::string posed_title(const std::string& name, const Model& model, const Instant& instant) {
    return instant.clip == kNone ? name + " at rest"
                                 : fmt::format("{} in {} at {:.3f} s", name,
                                               model.clips[instant.clip].name, instant.time);
}

std::string posed_glb(Model model, const Model& posed, const Instant& instant,
                      const PreviewRequest& request, const std::filesystem::path& source,
                      const formats::Folders& allowed, Warnings& warnings) {
    if (!request.clip.empty()) {
        // The model's own copy may have more channels.
        const int own = index_named(model.clips, posed.clips[instant.clip].name);
        model.clips = {own == kNone ? posed.clips[instant.clip] : model.clips[own]};
    }
    return formats::textured_glb(model, source, allowed, warnings);
}

void take_shells(Preview& preview, ShellsPreview shells) {
    preview.subject += "-shells";
    preview.bytes = formats::encode_png(shells.image);
    preview.table = std::move(shells.table);
}

}  // namespace haft::pipeline
