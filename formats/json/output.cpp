#include "formats/json/output.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/report/finding_json.h"

namespace haft::formats::json_output {
namespace {

std::string plain_json_text(const Json& value) {
    if (value.is_number_float() && std::isfinite(value.get<double>())) {
        return fmt::format("{}",
                           value.get<double>());  // The shortest text that reads back exactly.
    }
    // A name from a model may be in any encoding.
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void append_json(std::string& text, const Json& value, const std::string& new_line) {
    if (!value.is_structured() || value.empty()) {
        text += plain_json_text(value);
        return;
    }
    const bool one_line = value.is_array() && std::ranges::all_of(value, &Json::is_number);
    const std::string inner = one_line ? "" : new_line + "  ";
    text += value.is_array() ? '[' : '{';
    for (auto entry = value.begin(); entry != value.end(); ++entry) {
        if (entry != value.begin()) {
            text += one_line ? ", " : ",";
        }
        text += inner;
        if (value.is_object()) {
            text += plain_json_text(entry.key()) + ": ";
        }
        append_json(text, *entry, inner);
    }
    text += one_line ? "" : new_line;
    text += value.is_array() ? ']' : '}';
}

}  // namespace

Json start_document(const std::string& format) {
    return {{"format", format}, {"version", 1}};
}

std::string document_text(const Json& document) {
    std::string text;
    append_json(text, document, "\n");
    return text + "\n";
}

double rounded(double value, int digits) {
    const double steps = std::pow(10.0, digits);
    return std::round(value * steps) / steps + 0.0;
}

Json vector_json(const Vec3& vector, int digits) {
    return {rounded(vector.x, digits), rounded(vector.y, digits), rounded(vector.z, digits)};
}

Json fist_json(const std::optional<Fist>& fist) {
    if (!fist) {
        return nullptr;
    }
    return {{"width", rounded(fist->width, kLengthDigits)},
            {"middle", rounded(fist->middle, kLengthDigits)}};
}

Json hashes_json(const PairingHashes& hashes) {
    return {{"body", hashes.body},
            {"items", hashes.items},
            {"setup", hashes.setup},
            {"fit", hashes.fit},
            {"clips", hashes.clips}};
}

Json move_json(const Move& move) {
    return {{"clip", move.clip},
            {"item", move.item},
            {"from", move.from},
            {"to", move.to},
            {"time", move.time},
            {"time_given", move.time_given},
            {"jump_mm", rounded(move.jump_mm, 2)},
            {"turn_degrees", rounded(move.turn_degrees, 2)}};
}

Json finding_key_json(const FindingKey& key) {
    Json json{{"clip", or_null(key.clip)},
              {"socket", key.socket},
              {"item", key.item},
              {"part", key.part},
              {"piece", key.piece}};
    if (key.bone) {
        json["bone"] = *key.bone;
    }
    json["kind"] = finding_json::kind_name(key.kind);
    return json;
}

}  // namespace haft::formats::json_output
