#include "formats/report/mend_report_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "core/figure_text.h"
#include "formats/json/output.h"
#include "formats/json/reader.h"

namespace haft::formats {
namespace {

using json_output::Json;

constexpr const char* kMendReportFormat = "haft-mend-report";
// In the order of their enumerators.
constexpr std::array kMendResultNames{"clear", "mended", "unmended"};
constexpr std::array kFingerChangeNames{"left", "closed", "opened"};
constexpr std::array kMendCauseNames{"touches", "seat",  "helmet", "stow",
                                     "limits",  "swing", "shows"};

Json advice_json(const MendAdvice& advice) {
    Json json{{"cause", kMendCauseNames[static_cast<int>(advice.cause)]},
              {"contact", advice.contact},
              {"obstacle", advice.obstacle},
              {"glob", advice.glob},
              {"touches", Json::array()},
              {"keep", Json::array()}};
    for (const auto& [bone, item, part, max_mm] : advice.touches) {
        json["touches"].push_back({{bone.empty() ? "item" : "bone", bone.empty() ? item : bone},
                                   {"part", part},
                                   {"max_mm", max_mm}});
    }
    for (const TimeRange& range : advice.keep) {
        json["keep"].push_back(std::isinf(range.from) ? Json{{"to", range.to}}
                                                      : Json{{"from", range.from}});
    }
    return json;
}

Json clip_mend_json(const ClipMend& clip) {
    Json json{{"name", clip.name},
              {"result", kMendResultNames[static_cast<int>(clip.result)]},
              {"fingers_only", clip.has_only_new_fingers()},
              {"adrift_before", clip.was_adrift},
              {"depth_before_mm", clip.before_mm},
              {"depth_after_mm", clip.after_mm},
              {"turns", clip.turns},
              {"fingers", kFingerChangeNames[static_cast<int>(clip.fingers)]},
              {"finger_turns", clip.finger_turns}};
    if (clip.result == MendResult::kUnmended) {
        json["advice"] = advice_json(clip.advice);
    } else if (clip.was_adrift) {
        json["gap_before"] = clip.advice.contact;
    }
    json["hashes"] = {{"source", clip.source}, {"inputs", clip.inputs}};
    return json;
}

const JsonValue& mend_field(const JsonValue& object, const std::string& key) {
    const JsonValue* value = object.find(key);
    if (value == nullptr) {
        object.fail("it lacks \"" + key + "\"");
    }
    return *value;
}

std::string mend_text(const JsonValue& object, const std::string& key) {
    const JsonValue* value = object.find(key);
    return value == nullptr || value->is(JsonValue::Type::kNull) ? "" : value->as_string();
}

int index_of_mend_word(const JsonValue& value, std::span<const char* const> words) {
    const auto found = std::ranges::find(words, value.as_string());
    if (found == words.end()) {
        value.fail("this haft does not know \"" + value.text + "\"");
    }
    return static_cast<int>(found - words.begin());
}

std::map<std::string, double> read_turns(const JsonValue& object) {
    std::map<std::string, double> turns;
    for (const JsonValue& joint : object.as_members()) {
        turns[joint.key] = joint.as_number();
    }
    return turns;
}

MendAdvice read_advice(const JsonValue& value) {
    MendAdvice advice{
        static_cast<MendCause>(index_of_mend_word(mend_field(value, "cause"), kMendCauseNames)),
        mend_text(value, "contact"), mend_text(value, "obstacle"), mend_text(value, "glob")};
    for (const JsonValue& touch : mend_field(value, "touches").as_one_or_more()) {
        advice.touches.push_back({mend_text(touch, "bone"), mend_text(touch, "item"),
                                  mend_text(touch, "part"),
                                  mend_field(touch, "max_mm").as_number()});
    }
    for (const JsonValue& range : mend_field(value, "keep").as_one_or_more()) {
        const JsonValue* from = range.find("from");
        advice.keep.push_back(from != nullptr
                                  ? TimeRange{from->as_number(), kInfinity}
                                  : TimeRange{-kInfinity, mend_field(range, "to").as_number()});
    }
    return advice;
}

ClipMend read_clip_mend(const JsonValue& value) {
    const JsonValue& hashes = mend_field(value, "hashes");
    ClipMend clip{.name = mend_field(value, "name").as_string(),
                  .result = static_cast<MendResult>(
                      index_of_mend_word(mend_field(value, "result"), kMendResultNames)),
                  .before_mm = mend_field(value, "depth_before_mm").as_number(),
                  .after_mm = mend_field(value, "depth_after_mm").as_number(),
                  .turns = read_turns(mend_field(value, "turns")),
                  .finger_turns = read_turns(mend_field(value, "finger_turns")),
                  .fingers = static_cast<FingerChange>(
                      index_of_mend_word(mend_field(value, "fingers"), kFingerChangeNames)),
                  .source = mend_text(hashes, "source"),
                  .inputs = mend_text(hashes, "inputs")};
    const JsonValue* adrift = value.find("adrift_before");
    clip.was_adrift = adrift != nullptr && adrift->as_bool();
    clip.advice.contact = mend_text(value, "gap_before");
    if (clip.result == MendResult::kUnmended) {
        clip.advice = read_advice(mend_field(value, "advice"));
    }
    return clip;
}

}  // namespace

std::string mend_report_json(const MendReport& report) {
    Json document = json_output::start_document(kMendReportFormat);
    document["pairings"] = Json::array();
    for (const PairingMends& pairing : report) {
        const bool has_file = !pairing.file.empty();
        Json json{{"name", pairing.name},
                  {"file", has_file ? Json(pairing.file) : Json()},
                  {"hash", has_file ? Json(pairing.hash) : Json()},
                  {"faults", pairing.faults},
                  {"clips", Json::array()}};
        for (const ClipMend& clip : pairing.clips) {
            json["clips"].push_back(clip_mend_json(clip));
        }
        document["pairings"].push_back(std::move(json));
    }
    return json_output::document_text(document);
}

MendReport read_mend_report(const std::filesystem::path& path) {
    const JsonValue root = read_json(path).root;
    if (mend_text(root, "format") != kMendReportFormat ||
        mend_field(root, "version").as_number() != 1) {
        root.fail("it is not a mend report of version 1");
    }
    MendReport report;
    for (const JsonValue& value : mend_field(root, "pairings").as_one_or_more()) {
        PairingMends& pairing =
            report.emplace_back(PairingMends{mend_field(value, "name").as_string(),
                                             mend_text(value, "file"), mend_text(value, "hash")});
        if (pairing.file.find_first_of("/\\") != std::string::npos) {
            mend_field(value, "file").fail_expecting("the name of a file in the report's folder");
        }
        for (const JsonValue& clip : mend_field(value, "clips").as_one_or_more()) {
            pairing.clips.push_back(read_clip_mend(clip));
        }
        for (const JsonValue& fault : mend_field(value, "faults").as_one_or_more()) {
            pairing.faults.push_back(fault.as_string());
        }
    }
    return report;
}

std::pair<std::string, double> greatest_turn(const ClipMend& clip) {
    return *std::ranges::max_element(clip.turns, {}, [](const auto& turn) { return turn.second; });
}

std::string describe_repair(const ClipMend& clip) {
    if (clip.result == MendResult::kUnmended) {
        return "unmended: " + clip.advice.contact + ", and " + clip.advice.obstacle;
    }
    std::vector<std::string> parts;
    if (clip.before_mm > 0) {
        // The check's words for a gap follow its figure.
        const std::size_t unit = clip.advice.contact.rfind(" mm ");
        parts.push_back(
            fmt::format("was {:.0f}{}", clip.before_mm,
                        unit == std::string::npos ? " mm deep" : clip.advice.contact.substr(unit)));
    }
    if (!clip.turns.empty()) {
        const auto [joint, degrees] = greatest_turn(clip);
        parts.push_back(
            fmt::format("{} turns most, by {}", joint, counted(std::lround(degrees), "degree")));
    }
    if (clip.fingers != FingerChange::kLeft) {
        parts.push_back(std::string("fingers ") +
                        kFingerChangeNames[static_cast<int>(clip.fingers)]);
    }
    return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace haft::formats
