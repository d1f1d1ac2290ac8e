#include "formats/json/edit.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/unicode.h"
#include "formats/json/reader.h"
#include "formats/json/text.h"

namespace haft::formats {
namespace {

struct JsonLayout {
    std::string line_break;  ///< With the indent that follows. Empty: all on one line.
    std::string indent_step;
};

// The innermost object always stays on one line.
std::string nested_json(std::span<const std::string> path, const std::string& value,
                        const JsonLayout& layout = {}) {
    if (path.empty()) {
        return value;
    }
    const bool flat = layout.line_break.empty() || path.size() == 1;
    const JsonLayout inner =
        flat ? JsonLayout{}
             : JsonLayout{layout.line_break + layout.indent_step, layout.indent_step};
    return "{" + (flat ? " " : inner.line_break) + json_quoted(path.front()) + ": " +
           nested_json(path.subspan(1), value, inner) + (flat ? " " : layout.line_break) + "}";
}

// The line end before the line that holds `at`, and that line's indent.
std::string break_before(const std::string& text, std::size_t at) {
    const std::size_t end = text.find_last_of("\r\n", at);
    if (end == std::string::npos) {
        return "";
    }
    const std::size_t start = end > 0 && text.substr(end - 1, 2) == "\r\n" ? end - 1 : end;
    return text.substr(start, text.find_first_not_of(" \t", end + 1) - start);
}

std::string indent_of_break(const std::string& line_break) {
    return line_break.substr(std::min(line_break.find_first_of(" \t"), line_break.size()));
}

// The first line end from `at` that is not inside a block comment, or `limit`.
std::size_t end_of_json_line(const std::string& text, std::size_t at, std::size_t limit) {
    while (at < limit && text[at] != '\r' && text[at] != '\n') {
        if (text.compare(at, 2, "//") == 0) {
            return text.find_first_of("\r\n", at);
        }
        at = text.compare(at, 2, "/*") == 0 ? text.find("*/", at + 2) + 2 : at + 1;
    }
    return at;
}

void add_json_member(std::string& text, const JsonValue& object, std::span<const std::string> path,
                     const std::string& value) {
    const std::string key = json_quoted(path.front()) + ": ";
    const std::size_t close = object.span.end - 1;
    if (object.children.empty()) {
        const bool bare = close == object.span.begin + 1;
        text.insert(object.span.begin + 1,
                    " " + key + nested_json(path.subspan(1), value) + (bare ? " " : ""));
        return;
    }
    const TextSpan last = object.children.back().span;
    const std::size_t line_end = end_of_json_line(text, last.end, close);
    if (line_end >= close) {
        text.insert(last.end, ", " + key + nested_json(path.subspan(1), value));
        return;
    }
    // With no bracket after it, a trailing comma is not blanked.
    const std::string gap = scan_json(text.substr(last.end, close - last.end), "").strict;
    const std::size_t comma = gap.find(',');
    const bool trailing = comma != std::string::npos;
    const std::size_t at = trailing ? end_of_json_line(text, last.end + comma, close) : line_end;
    const std::string line_break = break_before(text, last.begin);
    const std::string indent = indent_of_break(line_break);
    const std::size_t outer = indent_of_break(break_before(text, close)).size();
    const JsonLayout layout{line_break.empty() ? break_before(text, close) : line_break,
                            indent.size() > outer ? indent.substr(outer) : "  "};
    text.insert(at, layout.line_break + key + nested_json(path.subspan(1), value, layout) +
                        (trailing ? "," : ""));
    if (!trailing) {
        text.insert(last.end, ",");
    }
}

}  // namespace

std::string json_quoted(const std::string& text) {
    std::string quoted = "\"";
    for (const char letter : text) {
        if (static_cast<unsigned char>(letter) < ' ') {
            quoted += fmt::format("\\u{:04x}", static_cast<int>(letter));
        } else {
            quoted += letter == '"' || letter == '\\' ? "\\" : "";
            quoted += letter;
        }
    }
    return quoted + "\"";
}

std::string with_json_value(const std::string& bytes, const std::string& file,
                            std::span<const std::string> path, const std::string& value,
                            const JsonEntry& within) {
    JsonDocument document = parse_json(bytes, file);
    const JsonValue* found = &document.root;
    if (!within.key.empty()) {
        found = &found->find(within.key)->as_one_or_more()[within.index];
    }
    while (!path.empty() && found->is(JsonValue::Type::kObject) &&
           found->find(path.front()) != nullptr) {
        found = found->find(path.front());
        path = path.subspan(1);
    }
    if (!path.empty() && found->is(JsonValue::Type::kObject)) {
        add_json_member(document.text, *found, path, value);
    } else {
        document.text.replace(found->span.begin, found->span.end - found->span.begin,
                              nested_json(path, value));
    }
    return in_encoding_of(bytes, std::move(document.text));
}

}  // namespace haft::formats
