#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "geometry/image/image.h"

namespace haft::formats {

/// The bytes of a PNG file, with no date in them. A `note` is UTF-8, and is kept in a text chunk.
[[nodiscard]] std::string encode_png(const Image& image, std::string_view note = {});

/// The same for a texture, row by row from the top left. Alpha is left out where all is opaque.
/// It gives up, and returns nothing, once the file would pass `most_bytes`.
[[nodiscard]] std::string encode_rgba_png(std::span<const std::array<std::uint8_t, 4>> pixels,
                                          int width, std::size_t most_bytes = SIZE_MAX,
                                          std::string_view note = {});

/// The note that `encode_png` put in a file. Empty for any other bytes.
[[nodiscard]] std::string png_note(std::string_view bytes);

}  // namespace haft::formats
