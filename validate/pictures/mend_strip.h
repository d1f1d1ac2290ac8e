#pragma once

#include <string>

#include "asset/pairing/pairing.h"
#include "geometry/image/image.h"
#include "validate/penetration/surface_cache.h"

namespace haft::validate {

/// Frames of one of a pairing's mended clips, under the same frames of the body's own keys. The
/// last two columns are close views, at the time when the item is moved most.
[[nodiscard]] Image draw_mend_strip(const Pairing& pairing, int clip, const SurfaceCache& prepared,
                                    const std::string& detail);

}  // namespace haft::validate
