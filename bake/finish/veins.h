#pragma once

#include "bake/finish/swatch.h"
#include "bake/finish/texels.h"
#include "formats/baked_item.h"

namespace haft {

/// Mythril's fine raised lines, laid in the item's own space. Safe to share among threads.
class Veins {
public:
    Veins(const BakedItem& /*item*/, const VeinsRecipe& /*recipe*/, Warnings& /*warnings*/) {}

    [[nodiscard]] bool covers(std::uint32_t /*part*/) const { return false; }

    void lay(const SurfacePoint& /*point*/, Swatch& /*swatch*/) const {}
};

}  // namespace haft
