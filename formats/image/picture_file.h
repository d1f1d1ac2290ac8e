#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "geometry/image/image.h"
#include "geometry/mesh/material.h"

namespace haft::formats {

/// A PNG file that records its own path and its pairing.
[[nodiscard]] std::string picture_png(const Image& image, const std::string& path,
                                      const std::string& pairing);

/// The same with alpha, for the icon of an item.
[[nodiscard]] std::string icon_png(const Texture& icon, const std::string& path);

/// The pairing of the picture that haft wrote at `path`. Nothing for any other file, which
/// includes a copy under another name.
[[nodiscard]] std::optional<std::string> pictured_pairing(std::string_view png,
                                                          const std::string& path);

}  // namespace haft::formats
