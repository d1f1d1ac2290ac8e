#include "cli/preview/result.h"

#include <utility>

#include <fmt/core.h>

#include "formats/png.h"
#include "formats/preview_glb.h"
#include "formats/spelling.h"

namespace haft {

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
                      const Folders& allowed, Warnings& warnings) {
    if (!request.clip.empty()) {
        model.clips = {posed.clips[instant.clip]};
    }
    return textured_glb(model, source, allowed, warnings);
}

void take_shells(Preview& preview, ShellsPreview shells) {
    preview.subject += "-shells";
    preview.bytes = encode_png(shells.image);
    preview.table = std::move(shells.table);
}

}  // namespace haft
