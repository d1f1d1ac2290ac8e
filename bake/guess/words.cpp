#include "bake/guess/words.h"

#include <algorithm>
#include <string>

#include "core/unicode.h"

namespace haft::bake {

bool has_word(std::string_view name, std::initializer_list<std::string_view> words) {
    const auto is_upper = [&](std::size_t at) {
        return at < name.size() && name[at] >= 'A' && name[at] <= 'Z';
    };
    const auto is_lower = [&](std::size_t at) {
        return at < name.size() && name[at] >= 'a' && name[at] <= 'z';
    };
    std::string word;
    for (std::size_t at = 0; at < name.size(); ++at) {
        if (!is_upper(at) && !is_lower(at)) {
            continue;
        }
        word += is_upper(at) ? static_cast<char>(name[at] - 'A' + 'a') : name[at];
        if (is_lower(at + 1) || (is_upper(at) && is_upper(at + 1) && !is_lower(at + 2))) {
            continue;
        }
        if (std::ranges::find(words, word) != words.end()) {
            return true;
        }
        word.clear();
    }
    return false;
}

bool has_part(std::string_view name, std::initializer_list<std::string_view> parts) {
    const std::string lower = without_letter_case(name);
    return std::ranges::any_of(
        parts, [&](std::string_view part) { return lower.find(part) != std::string::npos; });
}

}  // namespace haft::bake
