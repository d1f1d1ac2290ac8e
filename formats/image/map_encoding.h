#pragma once

#include <string>

#include "asset/recipe/finish_recipe.h"
#include "geometry/image/map_error.h"

namespace haft::formats {

/// The greatest map_error that a lossy image of this texture may have.
[[nodiscard]] double allowed_map_error(const Texture& texture, MapKind kind);

/// The smallest image, in a format that `format` allows, that is within that error. Alpha is always
/// exact, and only a colour map's chroma is ever subsampled.
[[nodiscard]] std::string encode_map(const Texture& texture, MapKind kind, TextureFormat format);

/// For a picture that does not ship, so it takes no pains. No side is over 16,383 texels.
[[nodiscard]] std::string quick_webp(const Texture& texture, bool lossless);

}  // namespace haft::formats
