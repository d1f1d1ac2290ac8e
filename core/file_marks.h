#pragma once

#include <string_view>

namespace haft {

/// The byte order mark, which some editors put at the start of a UTF-8 file.
constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

[[nodiscard]] constexpr std::string_view without_utf8_mark(std::string_view text) {
    return text.substr(text.starts_with(kUtf8Mark) ? kUtf8Mark.size() : 0);
}

/// Whether these are the few lines that Git LFS leaves in place of a file that it has not fetched.
[[nodiscard]] constexpr bool is_lfs_pointer(std::string_view bytes) {
    return bytes.starts_with("version https://git-lfs");
}

}  // namespace haft
