#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "asset/item/grip.h"
#include "asset/pairing/pairing_hashes.h"
#include "asset/report/clip_report.h"

/// What the writers of JSON outputs share.
namespace haft::formats::json_output {

using Json = nlohmann::ordered_json;

/// Decimal places of a length in metres: about what a float holds.
constexpr int kLengthDigits = 7;

/// An object that starts with `format` and `version`.
[[nodiscard]] Json start_document(const std::string& format);

/// Indented, with each list of numbers on one line, and a final newline.
[[nodiscard]] std::string document_text(const Json& document);

/// To so many decimal places, and never -0.
[[nodiscard]] double rounded(double value, int digits);

[[nodiscard]] Json vector_json(const Vec3& vector, int digits = kLengthDigits);
[[nodiscard]] Json fist_json(const std::optional<Fist>& fist);
[[nodiscard]] Json hashes_json(const PairingHashes& hashes);
[[nodiscard]] Json finding_key_json(const FindingKey& key);
[[nodiscard]] Json move_json(const Move& move);

template <typename Value>
[[nodiscard]] Json or_null(const std::optional<Value>& value) {
    return value ? Json(*value) : Json();
}

}  // namespace haft::formats::json_output
