#include "formats/report/finding_json.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "asset/report/finding_text.h"
#include "core/names.h"
#include "formats/report/problems.h"

namespace haft::formats::finding_json {
namespace {

constexpr std::array kKindNames{"hand", "body", "gear", "through", "adrift", "shows"};
constexpr std::array kSeverityNames{"hidden", "visible", "glaring"};
constexpr std::array kObjectionNames{"none", "new", "deeper", "other_times"};

template <typename Enum>
Enum read_choice(const JsonValue& value, std::span<const char* const> names) {
    const auto found = std::ranges::find(names, value.as_string());
    if (found == names.end()) {
        const std::vector<std::string> known(names.begin(), names.end());
        value.fail("there is no \"" + value.text + "\"" + suggest(value.text, known));
    }
    return static_cast<Enum>(found - names.begin());
}

}  // namespace

const char* kind_name(ContactKind kind) {
    return kKindNames.at(static_cast<std::size_t>(kind));
}

const char* objection_name(Objection objection) {
    return kObjectionNames.at(static_cast<std::size_t>(objection));
}

void require_format(const JsonValue& root, const std::string& format, const std::string& remedy,
                    int newest) {
    const JsonValue* found = root.is(JsonValue::Type::kObject) ? root.find("format") : nullptr;
    if (found == nullptr || found->text != format) {
        root.fail(R"(this file's "format" is not ")" + format + "\"; " + remedy);
    }
    const JsonValue* version = root.find("version");
    if (version == nullptr) {
        root.fail(R"("version" is missing; add "version": 1)");
    }
    const double number = version->as_number();
    if (number < 1 || number > newest || number != std::floor(number)) {
        version->fail_expecting(
            newest == 1 ? "1, the only version that this haft reads"
                        : fmt::format("from 1 to {}, the versions that this haft reads", newest));
    }
}

std::span<const JsonValue> read_list(const JsonValue& value) {
    if (!value.is(JsonValue::Type::kList)) {
        value.fail_expecting("a list in [ ]");
    }
    return value.children;
}

Objection read_objection(const JsonValue& value) {
    return read_choice<Objection>(value, kObjectionNames);
}

Severity read_severity(const JsonValue& value) {
    return read_choice<Severity>(value, kSeverityNames);
}

Anchor read_anchor(const JsonValue& value) {
    return read_choice<Anchor>(
        value, std::array{anchor_name(Anchor::kFist), anchor_name(Anchor::kSecondHand),
                          anchor_name(Anchor::kBody), anchor_name(Anchor::kGround)});
}

FindingKey read_key(const JsonFields& fields) {
    FindingKey key{.socket = fields.required("socket").as_string(),
                   .item = fields.required("item").as_string(),
                   .part = fields.required("part").as_string(),
                   .piece = fields.required("piece").as_string(),
                   .kind = read_choice<ContactKind>(fields.required("kind"), kKindNames)};
    fields.read("clip", key.clip, &JsonValue::as_string);
    fields.read("bone", key.bone, &JsonValue::as_string);
    return key;
}

std::vector<TimeRange> read_ranges(const JsonValue& value) {
    std::vector<TimeRange> ranges;
    for (const JsonValue& pair : read_list(value)) {
        if (!pair.is(JsonValue::Type::kList) || pair.children.size() != 2) {
            pair.fail_expecting("a start and an end in seconds, such as [0.2, 0.5]");
        }
        ranges.push_back({pair.children[0].as_number(), pair.children[1].as_number()});
        if (ranges.back().to < ranges.back().from) {
            pair.fail("this range ends before it starts; swap its numbers");
        }
    }
    return ranges;
}

}  // namespace haft::formats::finding_json

const char* haft::formats::severity_name(Severity severity) {
    return finding_json::kSeverityNames.at(static_cast<std::size_t>(severity));
}
