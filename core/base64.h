#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace haft {

[[nodiscard]] std::string base64_encoded(std::string_view bytes);

/// Nothing where the text is not base64.
[[nodiscard]] std::optional<std::string> base64_decoded(std::string_view text);

}  // namespace haft
