#pragma once

#include <span>
#include <string>

#include "asset/pairing/pairing.h"
#include "asset/report/clip_report.h"
#include "geometry/image/image.h"
#include "validate/penetration/surface_cache.h"

namespace haft::validate {

/// Frames of one of a pairing's mended clips, under the same frames of the body's own keys. The
/// last two columns are close views, at the deepest of `findings`, which are of the body's own
/// keys. With none, they are at the time when the item is moved most.
[[nodiscard]] Image draw_mend_strip(const Pairing& pairing, int clip,
                                    std::span<const Finding> findings, const SurfaceCache& prepared,
                                    const std::string& detail);

}  // namespace haft::validate
