// A record is `Name: value, value { children }`, an array is `*3 { a: 1,2,3 }`, and a comment runs
// from a semicolon to the end of its line.

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include <fmt/core.h>

#include "core/file_marks.h"
#include "formats/fbx/record.h"

namespace haft::formats::fbx {
namespace {

bool is_separator(char letter) {
    return letter == ',' || letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

bool ends_word(char letter) {
    return is_separator(letter) || letter == ':' || letter == '{' || letter == '}' ||
           letter == '"' || letter == ';';
}

void skip_separators(std::string_view& text) {
    while (!text.empty() && (is_separator(text.front()) || text.front() == ';')) {
        text.remove_prefix(text.front() == ';' ? std::min(text.find_first_of("\r\n"), text.size())
                                               : 1);
    }
}

std::string_view take_word(std::string_view& text) {
    const std::string_view word(text.begin(), std::ranges::find_if(text, ends_word));
    text.remove_prefix(word.size());
    return word;
}

std::optional<double> parse_real(std::string_view word) {
    word.remove_prefix(word.starts_with('+') ? 1 : 0);
    double number = 0;
    const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    const std::string_view rest(stop, word.data() + word.size());
    if (error == std::errc::result_out_of_range) {
        return word.find('-', 1) == std::string_view::npos ? NAN : 0;
    }
    if (error != std::errc()) {
        return std::nullopt;
    }
    // Windows prints what is not finite as "1.#INF" or "-1.#IND".
    if (rest.starts_with('#')) {
        return NAN;
    }
    return rest.empty() ? std::optional(number) : std::nullopt;
}

class TextParser {
public:
    explicit TextParser(std::string_view text) : whole_(text), rest_(text) {}

    /// Reads up to the brace that closes `parent`, or at depth 0 to the end.
    void read_children(Record& parent, int depth) {
        require(depth < kDeepestRecord);
        bool takes_values = false;
        for (skip_separators(rest_); !rest_.empty(); skip_separators(rest_)) {
            if (take('}')) {
                require(depth > 0);
                return;
            }
            const std::string_view word = take_word(rest_);
            if (!word.empty() && take(':')) {
                parent.children.emplace_back().name = word;
                takes_values = true;
                continue;
            }
            require(takes_values);
            Record& record = parent.children.back();
            if (word.empty() && take('{')) {
                read_children(record, depth + 1);
                takes_values = false;
            } else {
                record.values.push_back(word.empty() ? take_string() : value_of(word));
            }
        }
        require(depth == 0);
    }

private:
    void require(bool sound) const {
        if (!sound) {
            const std::string_view read = whole_.substr(0, whole_.size() - rest_.size());
            throw_malformed(fmt::format("line {}", 1 + std::ranges::count(read, '\n')));
        }
    }

    bool take(char letter) {
        const bool found = rest_.starts_with(letter);
        rest_.remove_prefix(found ? 1 : 0);
        return found;
    }

    std::string_view take_through(char closer) {
        const std::size_t end = rest_.find(closer);
        require(end != std::string_view::npos);
        const std::string_view inside = rest_.substr(0, end);
        rest_.remove_prefix(end + 1);
        return inside;
    }

    Value take_string() {
        require(take('"'));
        return {.kind = Value::Kind::kString, .bytes = take_through('"')};
    }

    Value take_array(const Value& count) {
        skip_separators(rest_);
        require(count.integer >= 0 && take('{'));
        std::string_view body = take_through('}');
        body.remove_prefix(body.find(':') + 1);  // Past the "a:", which an empty array may lack.
        return {.kind = Value::Kind::kArray,
                .bytes = body,
                .array = {.count = static_cast<std::size_t>(count.integer)}};
    }

    [[nodiscard]] Value scalar_of(std::string_view word) const {
        std::int64_t integer = 0;
        if (const auto [stop, error] =
                std::from_chars(word.data(), word.data() + word.size(), integer);
            error == std::errc() && stop == word.data() + word.size()) {
            return integer_value(integer);
        }
        if (const std::optional<double> number = parse_real(word)) {
            return real_value(*number);
        }
        // A bare letter stands for what a binary file has as one byte.
        require(!word.empty() && word.front() >= 'A');
        return integer_value(word.front());
    }

    Value value_of(std::string_view word) {
        return word.starts_with('*') ? take_array(scalar_of(word.substr(1))) : scalar_of(word);
    }

    std::string_view whole_;
    std::string_view rest_;
};

}  // namespace

std::optional<std::int64_t> text_version(std::string_view text) {
    constexpr std::string_view kField = "FBXVersion:";
    const std::size_t at = text.find(kField);
    text.remove_prefix(at == std::string_view::npos ? text.size() : at + kField.size());
    skip_separators(text);
    const std::optional<double> version = parse_real(take_word(text));
    return version ? std::optional(real_value(*version).integer) : std::nullopt;
}

Record parse_text(std::string_view text) {
    Record file;
    TextParser(without_utf8_mark(text)).read_children(file, 0);
    return file;
}

std::vector<double> decode_text_array(const Value& value) {
    std::string_view text = value.bytes;
    std::vector<double> numbers;
    numbers.reserve(std::min(value.array.count, text.size()));
    for (skip_separators(text); !text.empty(); skip_separators(text)) {
        const std::optional<double> number = parse_real(take_word(text));
        if (!number) {
            return {};
        }
        numbers.push_back(*number);
    }
    return numbers;
}

}  // namespace haft::formats::fbx
