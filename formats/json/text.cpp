#include "formats/json/text.h"

#include <algorithm>

#include "core/file_marks.h"

namespace haft::formats {
namespace {

constexpr std::string_view kNoBreakSpace = "\xc2\xa0";

std::vector<std::size_t> find_line_starts(std::string_view text) {
    std::vector<std::size_t> starts{0};
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '\n' || (text[at] == '\r' && text.substr(at + 1, 1) != "\n")) {
            starts.push_back(at + 1);
        }
    }
    return starts;
}

// The length of the comment or space that starts `rest`, or npos for a comment with no end.
std::size_t ignored_length(std::string_view rest) {
    if (rest.starts_with("//")) {
        return std::min(rest.find_first_of("\r\n"), rest.size());
    }
    if (rest.starts_with("/*")) {
        const std::size_t end = rest.find("*/", 2);
        return end == std::string_view::npos ? end : end + 2;
    }
    for (const std::string_view space : {kUtf8Mark, kNoBreakSpace}) {
        if (rest.starts_with(space)) {
            return space.size();
        }
    }
    return std::string_view(" \t\r\n").find(rest[0]) != std::string_view::npos ? 1 : 0;
}

std::size_t json_token_length(std::string_view rest) {
    if (rest[0] == '"') {
        std::size_t at = 1;
        while (at < rest.size() && rest[at] != '"') {
            at += rest[at] == '\\' ? 2 : 1;
        }
        return std::min(at + 1, rest.size());
    }
    return std::clamp<std::size_t>(rest.find_first_of("{}[],:\"/ \t\r\n\xc2\xef"), 1, rest.size());
}

}  // namespace

int JsonText::line_at(std::size_t offset) const {
    return static_cast<int>(std::ranges::upper_bound(line_starts, offset) - line_starts.begin());
}

JsonText scan_json(std::string_view text, const std::string& file) {
    JsonText scanned{.strict = std::string(text), .line_starts = find_line_starts(text)};
    std::size_t comma = std::string::npos;  // The comma just passed, where it followed a value.
    bool after_value = false;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t ignored = ignored_length(text.substr(at));
        if (ignored == std::string_view::npos) {
            throw InputError({file, scanned.line_at(at)}, "this comment never ends; add */");
        }
        if (ignored > 0) {
            if (text[at] == '/') {
                scanned.comments.push_back({at, at + ignored});
            }
            std::fill_n(&scanned.strict[at], ignored, ' ');
            at += ignored;
            continue;
        }
        const char first = text[at];
        const std::size_t end = at + json_token_length(text.substr(at));
        if ((first == '}' || first == ']') && comma != std::string::npos) {
            scanned.strict[comma] = ' ';
        }
        comma = first == ',' && after_value ? at : std::string::npos;
        after_value = first != ',' && first != ':' && first != '{' && first != '[';
        if (first != ',' && first != ':') {
            scanned.tokens.push_back({at, end});
        }
        at = end;
    }
    return scanned;
}

}  // namespace haft::formats
