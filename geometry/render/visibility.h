#pragma once

#include <vector>

#include "geometry/render/facets.h"

namespace haft {

/// Neighbouring pixels of a row in which one face shows.
struct PixelRun {
    std::int32_t x = 0;
    std::int32_t y = 0;
    std::int32_t length = 1;
    std::int32_t earlier = kNone;  ///< The same face's previous run.
    /// kNone where the face fills the pixels. Otherwise the run is this one of the mixed pixels,
    /// and gives `share` of its light.
    std::int32_t mixed = kNone;
    float share = 1;
    bool solid = true;  ///< Otherwise it is see-through, or shows through something.
};

/// A pixel on an edge, or with one surface laid over another.
struct MixedPixel {
    std::int32_t x = 0;
    std::int32_t y = 0;
    float backdrop = 0;  ///< The share of its light that no face gives.
};

/// What each pixel shows. With this known first, a face is shaded once a pixel, and only where
/// seen.
struct Visibility {
    /// By pixel: of what is solid, or else kFarthest. Spares follow, so any four can be read at
    /// once.
    std::vector<float> depths;
    std::vector<PixelSpan> solid_spans;  ///< By row: nothing solid lies outside it.
    std::vector<PixelRun> runs;
    std::vector<std::int32_t> last_runs;  ///< By face, or kNone.
    std::vector<MixedPixel> mixed;
};

[[nodiscard]] Visibility visible_faces(const Facets& facets);

}  // namespace haft
