#pragma once

#include "bake/finish/swatch.h"
#include "bake/finish/texels.h"
#include "formats/baked_item.h"

namespace haft {

/// How readily one point takes each kind of wear. It is the same in every state, so that a later
/// state only spreads what an earlier one began.
struct Weathering {};

/// Where an item wears. Safe to share among threads.
class Wear {
public:
    explicit Wear(const BakedItem& /*item*/) {}

    [[nodiscard]] Weathering at(const SurfacePoint& /*point*/) const { return {}; }
};

/// Changes tone, roughness and metal. `worn` is from 0, as forged, to 1, decayed.
[[nodiscard]] inline Swatch worn_swatch(Swatch swatch, const Weathering& /*weathering*/,
                                        double /*worn*/) {
    return swatch;
}

}  // namespace haft
