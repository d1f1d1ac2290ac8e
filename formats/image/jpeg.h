#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "geometry/mesh/material.h"

namespace haft::formats {

/// Baseline, with no chroma subsampling. The steps are those of quantisation. Alpha is lost.
[[nodiscard]] std::string encode_jpeg(const Texture& texture, double luma_step, double chroma_step);

/// Nothing for any bytes but a faultless JPEG in colour or grey, of a size that haft takes.
[[nodiscard]] std::optional<Texture> decode_jpeg(std::string_view bytes);

}  // namespace haft::formats
