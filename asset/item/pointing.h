#pragma once

#include "asset/item/baked_item.h"

namespace haft {

/// Whether an item is a gun whose barrel runs along +y, as a fist around a pistol grip holds it.
[[nodiscard]] inline bool points_along_y(const BakedItem& item) {
    const auto muzzle = item.points.find("muzzle");
    return muzzle != item.points.end() && muzzle->second.y > glm::abs(muzzle->second.x);
}

/// Turns such a gun to point along +x with its top toward +y, as flights and sprites have it.
[[nodiscard]] inline Mat3 pointing_from_item(bool along_y) {
    return along_y ? Mat3(0, 1, 0, 1, 0, 0, 0, 0, -1) : Mat3(1);
}

}  // namespace haft
