#pragma once

#include <optional>

#include "bake/finish/finish.h"
#include "bake/finish/swatch.h"
#include "bake/finish/texels.h"

namespace haft {

/// The items with their own UVs and images, where they ask for no pattern and need no new atlas.
[[nodiscard]] inline std::optional<std::vector<Finish>> kept_as_they_are(
    std::span<const ItemToFinish> /*items*/) {
    return std::nullopt;
}

/// What an atlas's material has besides its maps: mythril's film, or the sides and alpha of the
/// materials that were kept.
[[nodiscard]] inline Material base_material(std::span<const ItemToFinish> /*items*/) {
    return mythril_material();
}

/// An item's own materials, read point by point for a new atlas. Safe to share among threads.
class KeptSurface {
public:
    /// The item must have `kept`, and outlive this.
    explicit KeptSurface(const BakedItem& /*item*/) {}

    void lay(const SurfacePoint& /*point*/, Swatch& /*swatch*/) const {}

    [[nodiscard]] Emission emission() const { return {}; }
};

}  // namespace haft
