#include "tests/fuzz/json_mutation.h"

#include <array>
#include <string_view>

namespace haft::fuzz {
namespace {

constexpr std::array kAwkwardValues{
    "0",      "-1",         "0.5",         "-0.0",       "255",
    "65536",  "2147483647", "-2147483648", "4294967296", "18446744073709551615",
    "1e-320", "1e-30",      "3e38",        "1e308",      "-1e308",
    "5120",   "5121",       "5123",        "5125",       "5126",
    "null",   "true",       "false",       "[]",         "{}",
    "[[]]",   "[{}]",       "[0,0,0]",     "[0,0,0,0]",  R"("")",
    R"("*")", R"("[")",     R"("\u0000")", R"("é\\..")"};

/// From `start` to the comma or bracket that ends the value or member there.
std::string_view json_value_from(std::string_view text, std::size_t start) {
    int depth = 0;
    bool quoted = false;
    std::size_t end = start;
    for (; end < text.size(); ++end) {
        const char letter = text[end];
        if (quoted) {
            end += letter == '\\' ? 1 : 0;
            quoted = letter != '"';
        } else if (letter == '"') {
            quoted = true;
        } else if (letter == '[' || letter == '{') {
            ++depth;
        } else if (depth == 0 && (letter == ',' || letter == ']' || letter == '}')) {
            break;
        } else if (letter == ']' || letter == '}') {
            --depth;
        }
    }
    return text.substr(start, end - start);
}

}  // namespace

std::string mutate_json(std::string text, std::minstd_rand& random) {
    // Just past one of `marks`, or 0 where none follows.
    const auto place_after = [&](const char* marks) {
        return text.find_first_of(marks, random() % (text.size() + 1)) + 1;
    };
    const auto change = random() % 8;
    const std::size_t start = place_after(change < 2 ? "{[," : ":[");
    if (start == 0) {
        return text;
    }
    const std::string old(json_value_from(text, start));
    switch (change) {
        case 0:
            return text[start - 1] == ',' ? text.erase(start - 1, old.size() + 1)
                                          : text.erase(start, old.size() + 1);
        case 1:
            return text.insert(start, std::string(json_value_from(text, place_after("{[,"))) + ",");
        case 2:
            return text.replace(start, old.size(),
                                std::string(json_value_from(text, place_after(":["))));
        case 3:
        case 4:
            return text.replace(start, old.size(), std::to_string(random() % 12));
        default:
            return text.replace(start, old.size(),
                                kAwkwardValues[random() % kAwkwardValues.size()]);
    }
}

}  // namespace haft::fuzz
