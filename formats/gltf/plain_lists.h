#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include <tiny_gltf.h>

// In a character with many clips, nearly all of the JSON is these three lists, and tinygltf takes
// longer over them than the rest of the import does. Each function reads a list as tinygltf would,
// if it is plain: valid, and with no extension, extras or sparse values. Otherwise it gives
// nothing, and the list is left to tinygltf, which also words the complaint.

namespace haft::formats {

[[nodiscard]] std::optional<std::vector<tinygltf::BufferView>> read_plain_views(
    std::string_view json);

/// Each must lie in one of the first `views` buffer views.
[[nodiscard]] std::optional<std::vector<tinygltf::Accessor>> read_plain_accessors(
    std::string_view json, std::size_t views);

[[nodiscard]] std::optional<std::vector<tinygltf::Animation>> read_plain_animations(
    std::string_view json);

}  // namespace haft::formats
