#pragma once

#include <cstdint>
#include <span>

#include "geometry/mesh/material.h"

namespace haft {

/// What a map holds, which decides how a change to it shows.
enum class MapKind {
    kColor,   ///< Its error is in levels of 255. A change of hue counts half as much as of luma.
    kNormal,  ///< Its error is in degrees.
    kData,    ///< Its error is in levels of 255.
};

[[nodiscard]] MapKind kind_of_map(TextureMap Material::*map);

/// The RMS difference of two textures of one size, over the worst tenth of their tiles of 16 by 16
/// texels, so that plain areas cannot hide it. `shown` is 0 for each texel that does not count, or
/// is empty.
[[nodiscard]] double map_error(const Texture& first, const Texture& second, MapKind kind,
                               std::span<const std::uint8_t> shown = {});

}  // namespace haft
