#pragma once

#include <string>
#include <string_view>

#include "geometry/raster/image.h"

namespace haft {

/// The bytes of a PNG file, with no date in them. A `note` is UTF-8, and is kept in a text chunk.
[[nodiscard]] std::string encode_png(const Image& image, std::string_view note = {});

/// The note that `encode_png` put in a file. Empty for any other bytes.
[[nodiscard]] std::string png_note(std::string_view bytes);

}  // namespace haft
