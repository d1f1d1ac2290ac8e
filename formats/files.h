#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace haft {

/// A whole file's bytes. Throws InputError where it cannot be read.
[[nodiscard]] std::string read_file(const std::filesystem::path& path);

[[nodiscard]] bool file_holds(const std::filesystem::path& path, std::string_view bytes);

/// Replaces a file atomically, making its folder, and leaves it untouched where it already holds
/// these bytes. Throws InputError where it cannot be written.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Sets a file's time to now, making it empty where there is none.
void touch_file(const std::filesystem::path& path);

}  // namespace haft
