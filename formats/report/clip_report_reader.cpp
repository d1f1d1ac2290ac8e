#include "formats/report/clip_report_reader.h"

#include <limits>
#include <utility>

#include "asset/pairing/shapes.h"
#include "formats/json/reader.h"
#include "formats/report/finding_json.h"
#include "formats/report/problems.h"

namespace haft::formats {
namespace finding_json {
namespace {

template <typename Reader>
auto read_each(const JsonValue& list, Reader reader) {
    std::vector<decltype(reader(list))> values;
    values.reserve(list.children.size());
    for (const JsonValue& element : read_list(list)) {
        values.push_back(reader(element));
    }
    return values;
}

std::vector<std::string> read_strings(const JsonValue& list) {
    return read_each(list, [](const JsonValue& element) { return element.as_string(); });
}

// A file has only names. Those of gear are SET/SOCKET, and a part's ends in its shape's.
FindingSubject read_subject(const FindingKey& key) {
    FindingSubject subject{.worn = key.item.find('/') != std::string::npos};
    if (key.part.ends_with(name_in_finding(drawn_bow_shape(), ""))) {
        subject.shape = drawn_bow_shape();
    } else if (const std::size_t at = key.part.find(std::string(" (") + kSwingPrefix);
               at != std::string::npos && key.part.ends_with(')')) {
        subject.shape = {ShapeKind::kSwing, key.part.substr(at + 2, key.part.size() - at - 3)};
    }
    return subject;
}

Finding read_finding(const JsonValue& value) {
    const JsonFields fields(
        value, {"kind", "item", "part", "socket", "piece", "bone", "clip", "time", "depth_mm",
                "limit_mm", "point", "ranges", "accepted", "objection", "recorded_mm",
                "nearby_bones", "jointed_bones", "draw"});
    const FindingKey key = read_key(fields);
    Finding finding{.kind = key.kind,
                    .item = key.item,
                    .part = key.part,
                    .socket = key.socket,
                    .piece = key.piece,
                    .bone = fields.required("bone").as_string(),
                    .clip = key.clip,
                    .time = fields.required("time").as_number(),
                    .depth_mm = fields.required("depth_mm").as_number(),
                    .limit_mm = kInfinity,
                    .point = fields.required("point").as_vec3(),
                    .ranges = read_ranges(fields.required("ranges")),
                    .subject = read_subject(key)};
    fields.read("limit_mm", finding.limit_mm, &JsonValue::as_number);
    fields.read("draw", finding.draw, &JsonValue::as_not_negative);
    fields.read("accepted", finding.accepted, &JsonValue::as_bool);
    fields.read("objection", finding.objection, read_objection);
    fields.read("nearby_bones", finding.subject.nearby_bones, read_strings);
    fields.read("jointed_bones", finding.subject.jointed_bones, read_strings);
    fields.read("recorded_mm", finding.recorded_mm, &JsonValue::as_number);
    return finding;
}

Undecided read_undecided(const JsonValue& value) {
    const JsonFields fields(value, {"item", "socket", "clip", "from", "to"});
    Undecided stretch{
        .item = fields.required("item").as_string(),
        .socket = fields.required("socket").as_string(),
        .range = {fields.required("from").as_number(), fields.required("to").as_number()}};
    fields.read("clip", stretch.clip, &JsonValue::as_string);
    return stretch;
}

Slip read_slip(const JsonValue& value) {
    const JsonFields fields(value, {"item", "socket", "message"});
    return {fields.required("item").as_string(), fields.required("socket").as_string(),
            fields.required("message").as_string()};
}

FindingKey read_mended(const JsonValue& value) {
    return read_key(JsonFields(value, {"clip", "socket", "item", "part", "piece", "bone", "kind"}));
}

Move read_reported_move(const JsonValue& value) {
    const JsonFields fields(
        value, {"clip", "item", "from", "to", "time", "time_given", "jump_mm", "turn_degrees"});
    return {fields.required("item").as_string(),    fields.required("clip").as_string(),
            fields.required("from").as_string(),    fields.required("to").as_string(),
            fields.required("time").as_number(),    fields.required("time_given").as_bool(),
            fields.required("jump_mm").as_number(), fields.required("turn_degrees").as_number()};
}

void read_pairing_result(const JsonValue& value, StoredReport& stored) {
    const JsonFields fields(
        value, {"name", "passed", "clips", "rest", "hashes", "warnings", "assumptions", "findings",
                "deepest", "undecided", "slips", "mended", "ranges", "moves"});
    PairingResult result{.name = fields.required("name").as_string(),
                         .clips = read_strings(fields.required("clips")),
                         .rest = fields.required("rest").as_bool(),
                         .findings = read_each(fields.required("findings"), read_finding),
                         .undecided = read_each(fields.required("undecided"), read_undecided),
                         .warnings = read_strings(fields.required("warnings")),
                         .assumptions = read_strings(fields.required("assumptions"))};
    fields.read("deepest", result.deepest, read_finding);
    if (const JsonValue* ranges = fields.find("ranges")) {
        for (const std::string& clip : result.clips) {
            const JsonValue* own = ranges->find(clip);
            result.ranges.push_back(own != nullptr ? read_ranges(*own) : std::vector<TimeRange>{});
        }
    }
    if (const JsonValue* moves = fields.find("moves")) {
        result.moves = read_each(*moves, read_reported_move);
    }
    if (const JsonValue* slips = fields.find("slips")) {
        result.slips = read_each(*slips, read_slip);
    }
    if (const JsonValue* mended = fields.find("mended")) {
        result.mended = read_each(*mended, read_mended);
    }
    if (const JsonValue& passed = fields.required("passed"); passed.as_bool() != result.passed()) {
        passed.fail("this does not agree with the findings; run the check again");
    }
    const JsonFields hashes(fields.required("hashes"), {"body", "items", "setup", "fit", "clips"});
    stored.hashes.push_back(
        {hashes.required("body").as_string(), hashes.required("items").as_string(),
         hashes.required("setup").as_string(), hashes.required("fit").as_string(),
         hashes.required("clips").as_string()});
    stored.report.pairings.push_back(std::move(result));
}

SpriteRule read_sprite_rule(const JsonValue& value) {
    for (const SpriteRule rule :
         {SpriteRule::kGripOffHand, SpriteRule::kHandUnderItem, SpriteRule::kTiltJump,
          SpriteRule::kEndOn, SpriteRule::kHandJump, SpriteRule::kItemTooSmall}) {
        if (value.as_string() == sprite_rule_name(rule)) {
            return rule;
        }
    }
    value.fail_expecting("the name of a sprite rule");
}

SpriteFinding read_sprite_finding(const JsonValue& value) {
    const JsonFields fields(value, {"rule", "frame", "tile", "message"});
    const double frame = fields.required("frame").as_not_negative();
    if (frame > std::numeric_limits<int>::max()) {
        fields.required("frame").fail_expecting("a frame's number");
    }
    return {read_sprite_rule(fields.required("rule")), static_cast<int>(frame),
            fields.required("tile").as_string(), fields.required("message").as_string()};
}

HoldResult read_hold_result(const JsonValue& value) {
    const JsonFields fields(value, {"sprite", "animation", "item", "passed", "hash", "findings"});
    HoldResult hold{.sprite = fields.required("sprite").as_string(),
                    .animation = fields.required("animation").as_string(),
                    .item = fields.required("item").as_string(),
                    .findings = read_each(fields.required("findings"), read_sprite_finding),
                    .hash = fields.required("hash").as_string()};
    if (const JsonValue& passed = fields.required("passed"); passed.as_bool() != hold.passed()) {
        passed.fail("this does not agree with the findings; run the check again");
    }
    return hold;
}

RunFailure read_failure(const JsonValue& value) {
    const JsonFields fields(value, {"kind", "message"});
    return {fields.required("kind").as_string() != "strict",
            fields.required("message").as_string()};
}

Shard read_shard(const JsonValue& value) {
    const JsonFields fields(value, {"index", "count", "strict", "warned", "haft", "pairings",
                                    "models", "setup", "baseline", "only"});
    Shard shard{fields.required("index").as_count(),
                fields.required("count").as_count(),
                fields.required("strict").as_bool(),
                fields.required("warned").as_bool(),
                {fields.required("haft").as_string(), read_strings(fields.required("pairings")),
                 fields.required("models").as_string(), fields.required("setup").as_string(),
                 fields.required("baseline").as_string()}};
    fields.read("only", shard.run.only, read_strings);
    if (shard.index > shard.count) {
        fields.required("index").fail_expecting("at most \"count\"");
    }
    return shard;
}

}  // namespace
}  // namespace finding_json

StoredReport read_clip_report(const std::filesystem::path& path) {
    using namespace finding_json;
    const JsonValue root = read_json(path).root;
    require_format(root, "haft-clip-report", "name a clip-report.json that haft check wrote");
    const JsonFields fields(root, {"format", "version", "passed", "failure", "check_revision",
                                   "baseline", "mode", "fps", "shard", "pairings", "sprites"});
    StoredReport stored;
    fields.read("fps", stored.report.fps, &JsonValue::as_positive);
    stored.run.revision = 1;  // The first release recorded none.
    fields.read("check_revision", stored.run.revision, &JsonValue::as_count);
    fields.read("baseline", stored.run.baseline, &JsonValue::as_string);
    fields.read("shard", stored.run.shard, read_shard);
    fields.read("failure", stored.run.failure, read_failure);
    for (const JsonValue& pairing : read_list(fields.required("pairings"))) {
        read_pairing_result(pairing, stored);
    }
    if (const JsonValue* holds = fields.find("sprites")) {
        stored.report.holds = read_each(*holds, read_hold_result);
    }
    return stored;
}

}  // namespace haft::formats
