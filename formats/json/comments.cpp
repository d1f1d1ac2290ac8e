#include "formats/json/comments.h"

#include <algorithm>
#include <vector>

#include "core/file_marks.h"
#include "formats/json/text.h"

namespace haft::formats {
namespace {

// Where a comment goes: on a line of its own before the line that holds `offset`, or at its end.
struct CommentPlace {
    std::size_t offset = 0;
    bool ends_line = false;
    bool before_bracket = false;  ///< It is then indented one step further than that line.
};

class CommentPlacer {
public:
    CommentPlacer(const JsonDocument& old, const JsonDocument& next, const Successors& successors)
        : old_(old), next_(next), successors_(successors), scanned_(scan_json(old.text, "")) {}

    [[nodiscard]] const std::vector<TextSpan>& comments() const { return scanned_.comments; }

    [[nodiscard]] CommentPlace place_of(std::size_t at) const {
        if (at < old_.root.span.begin) {
            return {0};
        }
        if (at >= old_.root.span.end) {
            return {next_.text.size()};
        }
        return place_within(old_.root, &next_.root, next_.root, at);
    }

private:
    [[nodiscard]] bool on_one_line(std::size_t one, std::size_t other) const {
        return scanned_.line_at(one) == scanned_.line_at(other);
    }

    [[nodiscard]] const JsonValue* successor_of(const JsonValue& child, const JsonValue& parent,
                                                const JsonValue* heir) const {
        if (const auto given = successors_.find(&child); given != successors_.end()) {
            return given->second;
        }
        const bool by_key = heir != nullptr && parent.is(JsonValue::Type::kObject) &&
                            heir->is(JsonValue::Type::kObject);
        return by_key ? heir->find(child.key) : nullptr;
    }

    // `heir` is the successor of `parent` or null, and `home` the nearest successor around it.
    [[nodiscard]] CommentPlace place_within(const JsonValue& parent, const JsonValue* heir,
                                            const JsonValue& home, std::size_t at) const {
        const auto after = std::ranges::find_if(
            parent.children, [at](const JsonValue& child) { return child.span.end > at; });
        const bool has_after = after != parent.children.end();
        const JsonValue* next = has_after ? successor_of(*after, parent, heir) : nullptr;
        if (has_after && after->span.begin < at) {
            return place_within(*after, next, next != nullptr ? *next : home, at);
        }
        if (after == parent.children.begin()) {
            if (heir != nullptr && on_one_line(parent.span.begin, at)) {
                return {heir->span.begin, true};
            }
        } else if (const JsonValue& before = *(after - 1); on_one_line(before.span.end - 1, at)) {
            if (const JsonValue* last = successor_of(before, parent, heir)) {
                return {last->span.end - 1, true};
            }
            next = nullptr;
        }
        if (next != nullptr) {
            return {next->span.begin};
        }
        return {home.span.end - 1, false, !home.children.empty()};
    }

    const JsonDocument& old_;
    const JsonDocument& next_;
    const Successors& successors_;
    JsonText scanned_;
};

std::string with_line_ends(std::string_view text, std::string_view line_end) {
    std::string made;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] != '\r' && text[at] != '\n') {
            made += text[at];
        } else if (text.substr(at, 2) != "\r\n") {
            made += line_end;
        }
    }
    return made;
}

}  // namespace

std::string with_comments_of(const JsonDocument& old, const JsonDocument& next,
                             const Successors& successors) {
    const CommentPlacer placer(old, next, successors);
    const std::string& text = next.text;
    std::map<std::size_t, std::string> insertions;
    for (const TextSpan& span : placer.comments()) {
        const std::string comment = old.text.substr(span.begin, span.end - span.begin);
        const CommentPlace place = placer.place_of(span.begin);
        // A second comment at the end of a line could fall inside the first.
        if (place.ends_line &&
            insertions.emplace(text.find('\n', place.offset), " " + comment).second) {
            continue;
        }
        const std::size_t line = place.offset == 0 ? 0 : text.rfind('\n', place.offset - 1) + 1;
        const std::size_t indent = std::min(text.find_first_not_of(' ', line), text.size()) - line;
        insertions[line].append(indent + (place.before_bracket ? 2 : 0), ' ').append(comment) +=
            '\n';
    }
    std::string made(old.text.starts_with(kUtf8Mark) ? kUtf8Mark : "");
    std::size_t copied = 0;
    for (const auto& [offset, insertion] : insertions) {
        made.append(text, copied, offset - copied).append(insertion);
        copied = offset;
    }
    made.append(text, copied);
    return with_line_ends(made, old.text.find("\r\n") != std::string::npos ? "\r\n" : "\n");
}

}  // namespace haft::formats
