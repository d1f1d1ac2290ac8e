#pragma once

#include "bake/finish/swatch.h"
#include "bake/finish/texels.h"
#include "formats/baked_item.h"

namespace haft {

/// The parts of an item that give off light. Safe to share among threads.
class Gems {
public:
    Gems(const BakedItem& /*item*/, const std::map<std::string, Gem>& /*gems*/,
         const Palette& /*palette*/, Warnings& /*warnings*/) {}

    [[nodiscard]] bool covers(std::uint32_t /*part*/) const { return false; }

    void lay(std::uint32_t /*part*/, const SurfacePoint& /*point*/, Swatch& /*swatch*/) const {}

    [[nodiscard]] Emission emission() const { return {}; }
};

}  // namespace haft
