#include "formats/report/clip_report_reader.h"

#include <cmath>
#include <limits>
#include <utility>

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

FindingSubject read_subject(const JsonFields& fields) {
    FindingSubject subject;
    fields.read("worn", subject.worn, &JsonValue::as_bool);
    fields.read("mounted", subject.on_mount, &JsonValue::as_bool);
    fields.read("on_holding_arm", subject.on_holding_arm, &JsonValue::as_bool);
    fields.read("skinned", subject.skinned, &JsonValue::as_bool);
    fields.read("refitted", subject.refitted, &JsonValue::as_bool);
    fields.read("nearby_bones", subject.nearby_bones, read_strings);
    fields.read("jointed_bones", subject.jointed_bones, read_strings);
    if (const JsonValue* shape = fields.find("shape")) {
        const bool drawn = shape->as_string() == drawn_bow_shape().name;
        subject.shape = {drawn ? ShapeKind::kDrawnBow : ShapeKind::kSwing, shape->as_string()};
    }
    if (const JsonValue* other = fields.find("other")) {
        const JsonFields names(*other, {"socket", "item"});
        subject.other = {names.required("socket").as_string(), names.required("item").as_string()};
    }
    return subject;
}

int read_frame(const JsonValue& value) {
    if (std::abs(value.as_number()) > std::numeric_limits<int>::max()) {
        value.fail_expecting("a frame's number");
    }
    return static_cast<int>(value.as_number());
}

Finding read_finding(const JsonValue& value) {
    const JsonFields fields(
        value,
        {"kind",     "item",      "part",         "socket",       "piece",         "bone",
         "clip",     "time",      "depth_mm",     "limit_mm",     "point",         "ranges",
         "accepted", "objection", "recorded_mm",  "nearby_bones", "jointed_bones", "draw",
         "frame",    "severity",  "anchor_point", "worn",         "mounted",       "on_holding_arm",
         "shape",    "other",     "area_mm2",     "skinned",      "refitted"});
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
                    .subject = read_subject(fields)};
    fields.read("limit_mm", finding.limit_mm, &JsonValue::as_number);
    fields.read("area_mm2", finding.area_mm2, &JsonValue::as_not_negative);
    fields.read("draw", finding.draw, &JsonValue::as_not_negative);
    fields.read("accepted", finding.accepted, &JsonValue::as_bool);
    fields.read("objection", finding.objection, read_objection);
    fields.read("frame", finding.frame, read_frame);
    fields.read("severity", finding.severity, read_severity);
    if (finding.kind == ContactKind::kAdrift) {
        finding.anchor = read_anchor(fields.required("piece"));
        finding.anchor_point = fields.required("anchor_point").as_vec3();
    }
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
                "deepest", "undecided", "slips", "mended", "ranges", "moves", "items"});
    PairingResult result{.name = fields.required("name").as_string(),
                         .clips = read_strings(fields.required("clips")),
                         .rest = fields.required("rest").as_bool(),
                         .findings = read_each(fields.required("findings"), read_finding),
                         .undecided = read_each(fields.required("undecided"), read_undecided),
                         .warnings = read_strings(fields.required("warnings")),
                         .assumptions = read_strings(fields.required("assumptions"))};
    fields.read("items", result.items, read_strings);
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
    return {read_sprite_rule(fields.required("rule")), read_frame(fields.required("frame")),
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
    const std::string& kind = fields.required("kind").as_string();
    return {.is_error = kind != "strict" && kind != "size",
            .message = fields.required("message").as_string(),
            .is_of_size = kind == "size"};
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
