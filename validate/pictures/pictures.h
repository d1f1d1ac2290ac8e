#pragma once

#include <vector>

#include "asset/pairing/pairing.h"
#include "asset/report/clip_report.h"
#include "asset/report/picture.h"
#include "geometry/image/image.h"
#include "validate/penetration/surface_cache.h"

namespace haft::validate {

struct DrawnPicture {
    Picture picture;  ///< Without its `png`.
    Image image;
};

/// A picture of each item in its place, then one of the worst instant of each socket, part and
/// piece among the findings: the worst that fails, or else the worst that is accepted. Runs in
/// parallel.
[[nodiscard]] std::vector<DrawnPicture> draw_pictures(
    const Pairing& pairing, const PairingResult& result,
    const SurfaceCache& prepared = SurfaceCache());

}  // namespace haft::validate
