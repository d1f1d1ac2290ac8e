#pragma once

#include <optional>
#include <string>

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

}  // namespace haft
