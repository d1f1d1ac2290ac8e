#include "tests/support/saved_forms.h"

namespace haft::test {

std::string widened(const std::string& ascii, bool little_endian) {
    std::string bytes;
    for (const char letter : ascii) {
        bytes += little_endian ? letter : '\0';
        bytes += little_endian ? '\0' : letter;
    }
    return bytes;
}

std::vector<std::string> saved_forms(const std::string& json) {
    std::string crlf;
    for (const char letter : json) {
        crlf += letter == '\n' ? "\r\n" : std::string(1, letter);
    }
    std::string trailing_comma = json;
    trailing_comma.insert(json.rfind('}'), ",");
    return {json,
            crlf,
            trailing_comma,
            "\xef\xbb\xbf" + crlf,
            widened(json, true),
            widened(json, false),
            "\xff\xfe" + widened(crlf, true),
            "\xfe\xff" + widened(json, false)};
}

}  // namespace haft::test
