#pragma once

#include "formats/sprite/baked_sprite.h"
#include "formats/sprite/hold_result.h"
#include "geometry/mesh.h"
#include "geometry/raster/image.h"

namespace haft {

/// Every frame of a hold on both facings and mirrored. `item` is null for a marble.
[[nodiscard]] Image draw_contact_sheet(const BakedSprite& baked, const BakedHold& hold,
                                       const Mesh* item, const HoldResult& result);

[[nodiscard]] Image draw_sprite_bodies(const BakedSprite& baked);

}  // namespace haft
