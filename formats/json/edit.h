#pragma once

#include <span>
#include <string>

namespace haft::formats {

/// One element of the list under a top-level key. A value that is no list is its own first.
struct JsonEntry {
    std::string key;
    int index = 0;
};

/// A file's bytes with the JSON text `value` at the keys `path`. Missing objects are added, laid
/// out like their neighbours. Comments, layout, line ends and encoding are preserved.
/// `path` starts from `within` where that has a key, which must then exist.
/// Throws InputError, naming `file`, where the bytes are not JSON.
[[nodiscard]] std::string with_json_value(const std::string& bytes, const std::string& file,
                                          std::span<const std::string> path,
                                          const std::string& value, const JsonEntry& within = {});

/// `text` as a JSON string.
[[nodiscard]] std::string json_quoted(const std::string& text);

}  // namespace haft::formats
