#pragma once

#include <optional>

#include "asset/item/baked_item.h"

namespace haft::validate {

/// The side of a flat item that it shows to the world. Both are unit vectors in the item frame.
struct IconFront {
    Vec3 toward{0, 0, 1};
    Vec3 up{0, 1, 0};
};

/// An item on nothing, `size` pixels square, with straight alpha. It stands upright if it has a
/// `front`, and otherwise points at the top right corner. Its first look must be decoded.
[[nodiscard]] Texture draw_icon(const BakedItem& item, const std::optional<IconFront>& front,
                                int size);

}  // namespace haft::validate
