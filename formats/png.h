#pragma once

#include <string>

#include "geometry/raster/image.h"

namespace haft {

/// The bytes of a PNG file, with no date in them.
[[nodiscard]] std::string encode_png(const Image& image);

}  // namespace haft
