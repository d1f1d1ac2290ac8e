#pragma once

#include <span>
#include <string>
#include <vector>

#include "asset/report/clip_report.h"
#include "formats/json/value.h"

/// What reports and baselines spell alike.
namespace haft::formats::finding_json {

[[nodiscard]] const char* kind_name(ContactKind kind);
[[nodiscard]] const char* objection_name(Objection objection);

/// Throws InputError unless `root` is version 1 of `format`. `remedy` ends the message.
void require_format(const JsonValue& root, const std::string& format, const std::string& remedy,
                    int newest = 1);

[[nodiscard]] std::span<const JsonValue> read_list(const JsonValue& value);
[[nodiscard]] Objection read_objection(const JsonValue& value);
[[nodiscard]] Severity read_severity(const JsonValue& value);
[[nodiscard]] Anchor read_anchor(const JsonValue& value);
[[nodiscard]] FindingKey read_key(const JsonFields& fields);
[[nodiscard]] std::vector<TimeRange> read_ranges(const JsonValue& value);

}  // namespace haft::formats::finding_json
