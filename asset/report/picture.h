#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace haft {

struct Picture {
    std::string path;  ///< Under the output folder, in ASCII that needs no escaping in a URL.
    std::string png;
    std::string pairing;
    std::string caption;
    /// An index into its pairing's findings, or nothing for a grip. The picture stands for every
    /// finding with the same socket, part and piece.
    std::optional<std::size_t> finding;
};

constexpr const char* kGripsFolder = "grips";
constexpr const char* kFindingsFolder = "findings";
constexpr const char* kSpritesFolder = "sprites";

/// Such as orc.sword.hand_r, for a file's name. Names that cannot stand in it as they are add a
/// hash, so no two are the same, even where a file system ignores case.
[[nodiscard]] std::string portable_stem(std::string_view pairing,
                                        const std::vector<std::string>& details);

/// Such as grips/orc.sword.hand_r.png.
[[nodiscard]] std::string picture_path(std::string_view folder, std::string_view pairing,
                                       const std::vector<std::string>& details);

}  // namespace haft
