#pragma once

#include <initializer_list>
#include <string_view>

namespace haft::bake {

/// Whether a name has one of these lower-case words. Words part at anything but a letter and at
/// a capital, so "mixamorig:RightHand" has "hand", and "elbow" has no "bow".
[[nodiscard]] bool has_word(std::string_view name, std::initializer_list<std::string_view> words);

/// Whether a name has one of these lower-case strings anywhere in it, in either case.
[[nodiscard]] bool has_part(std::string_view name, std::initializer_list<std::string_view> parts);

}  // namespace haft::bake
