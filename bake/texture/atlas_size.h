#pragma once

#include "bake/texture/finish.h"

namespace haft::bake {

/// The side of the items' atlas: their `texture_size`, or else what their patterns and their kept
/// textures need. Kept images must be decoded.
[[nodiscard]] int atlas_size(std::span<const ItemToFinish> items);

}  // namespace haft::bake
