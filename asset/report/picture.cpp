#include "asset/report/picture.h"

#include <fmt/core.h>

#include "core/hash.h"

namespace haft {
namespace {

constexpr std::size_t kLongestPictureWord = 40;

// Clears `exact` where the name cannot be told from what is returned.
std::string picture_word(std::string_view name, bool& exact) {
    std::string word;
    for (const char letter : name.substr(0, kLongestPictureWord)) {
        if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') ||
            (!word.empty() && (letter == '-' || letter == '+' || letter == '@'))) {
            word += letter;
        } else if (letter >= 'A' && letter <= 'Z') {
            word += static_cast<char>(letter - 'A' + 'a');
        } else if (!word.ends_with('_')) {
            word += '_';
        }
    }
    // Windows keeps these for devices, whatever follows the dot.
    const bool numbered_port =
        word.size() == 4 && word[3] <= '9' && (word.starts_with("com") || word.starts_with("lpt"));
    if (word.empty() || numbered_port || word == "con" || word == "prn" || word == "aux" ||
        word == "nul") {
        word += '_';
    }
    exact = exact && word == name;
    return word;
}

}  // namespace

std::string portable_stem(std::string_view pairing, const std::vector<std::string>& details) {
    bool exact = true;
    const std::size_t slash = pairing.find('/');
    std::string stem = picture_word(pairing.substr(0, slash), exact);
    if (slash != std::string_view::npos) {
        stem += '.' + picture_word(pairing.substr(slash + 1), exact);
    }
    std::string names = fmt::format("{}:{}", pairing.size(), pairing);
    for (const std::string& detail : details) {
        stem += '.' + picture_word(detail, exact);
        names += fmt::format("{}:{}", detail.size(), detail);
    }
    if (!exact) {
        stem += fmt::format("~{:012x}", short_hash(names) >> 16U);
    }
    return stem;
}

std::string picture_path(std::string_view folder, std::string_view pairing,
                         const std::vector<std::string>& details) {
    return fmt::format("{}/{}.png", folder, portable_stem(pairing, details));
}

}  // namespace haft
