#pragma once

#include <string>
#include <vector>

namespace haft::test {

/// ASCII as UTF-16, with no byte order mark.
[[nodiscard]] std::string widened(const std::string& ascii, bool little_endian);

/// A JSON object in ASCII as it is, and as editors and Windows tools save it.
[[nodiscard]] std::vector<std::string> saved_forms(const std::string& json);

}  // namespace haft::test
