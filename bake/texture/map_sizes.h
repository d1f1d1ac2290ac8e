#pragma once

#include <cstdint>
#include <span>

#include "geometry/mesh/material.h"

namespace haft::bake {

/// Turns each decoded map of one value into a factor. `shown` is 0 for each texel that lies on no
/// triangle, or is empty.
void fold_flat_maps(Material& material, std::span<const std::uint8_t> shown = {});

/// Halves a baked map, up to twice, where that cannot be seen on the texels that are `shown`.
void halve_if_unseen(Material& material, TextureMap Material::*map,
                     std::span<const std::uint8_t> shown);

/// Halves each decoded map until no side is over `size`. One that changes loses its `image`.
void limit_map_sizes(Material& material, int size);

}  // namespace haft::bake
