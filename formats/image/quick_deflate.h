#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace haft::formats {

/// A zlib stream (RFC 1950 and 1951) that packs only runs of zeros and the spread of the bytes.
/// The differences between a shaded picture's pixels have little else to pack, and this is several
/// times as fast as zlib or libdeflate at their quickest.
[[nodiscard]] std::string quick_deflate(std::span<const std::uint8_t> bytes);

}  // namespace haft::formats
