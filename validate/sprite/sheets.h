#pragma once

#include <span>

#include "asset/report/hold_result.h"
#include "asset/sprite/baked_sprite.h"
#include "geometry/image/image.h"
#include "geometry/mesh/mesh.h"

namespace haft::validate {

/// A generated bow at one step's draw. A braced one has no arrow.
struct BowAtDraw {
    Mesh bow;
    Mesh arrow;
};

/// Every frame of a hold, in each view that the game has. `item` is null for a marble. `bows` is
/// by step, or empty.
[[nodiscard]] Image draw_contact_sheet(const BakedSprite& baked, const BakedHold& hold,
                                       const Mesh* item, const HoldResult& result,
                                       std::span<const BowAtDraw> bows = {});

[[nodiscard]] Image draw_sprite_bodies(const BakedSprite& baked);

}  // namespace haft::validate
