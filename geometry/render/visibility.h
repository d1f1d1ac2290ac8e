#pragma once

#include <vector>

#include "geometry/render/facets.h"

namespace haft {

/// Neighbouring pixels of a row in which one face shows.
struct PixelRun {
    std::int32_t face = 0;
    std::int32_t x = 0;
    std::int32_t y = 0;
    std::int32_t length = 1;
    /// kNone where the face fills the pixels. Otherwise the face gives `share` of their light, and
    /// this is the number of the first among its band's mixed pixels.
    std::int32_t mixed = kNone;
    float share = 1;
    bool solid = true;  ///< Otherwise it is see-through, or shows through something.
};

/// Neighbouring pixels on an edge, or with one surface laid over another.
struct MixedRun {
    std::int32_t x = 0;
    std::int32_t y = 0;
    std::int32_t length = 1;
    float backdrop = 0;  ///< The share of their light that no face gives.
};

/// Few enough rows that all the work on them stays in the processor's cache.
struct VisibleBand {
    int top = 0;
    int bottom = 0;
    std::vector<PixelRun> runs;  ///< Those of a face are together.
    std::vector<MixedRun> mixed;
};

/// What each pixel shows. With this known first, a face is shaded once a pixel, and only where
/// seen.
struct Visibility {
    int width = 0;
    int height = 0;
    /// By pixel: of what is solid, or else kFarthest. Spares follow, so any four can be read at
    /// once.
    std::vector<float> depths;
    std::vector<PixelSpan> solid_spans;  ///< By row: nothing solid lies outside it.
    std::vector<VisibleBand> bands;
};

[[nodiscard]] Visibility visible_faces(const Facets& facets);

}  // namespace haft
