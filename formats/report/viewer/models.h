#pragma once

#include <string>

#include "asset/pairing/pairing.h"
#include "formats/report/viewer/assets.h"
#include "geometry/animation/rigged_surface.h"

namespace haft::formats::viewer {

/// These give an asset's bytes, and add its images to `assets`.
[[nodiscard]] std::string body_asset(const Model& model, const RiggedSurface& surface,
                                     Assets& assets);
[[nodiscard]] std::string item_asset(const Model& body, const Attachment& attachment,
                                     const RiggedSurface& surface, Assets& assets);

/// The keys as they are, so that the page's poses are the check's.
[[nodiscard]] std::string clip_asset(const Clip& clip);

}  // namespace haft::formats::viewer
