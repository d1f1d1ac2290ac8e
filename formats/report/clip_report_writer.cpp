#include "formats/report/clip_report_writer.h"

#include <algorithm>

#include "formats/json/output.h"
#include "formats/report/finding_json.h"
#include "formats/report/problems.h"

namespace haft::formats {
namespace json_output {
namespace {

Json reported_finding_json(const Finding& finding) {
    Json ranges = Json::array();
    for (const TimeRange& range : finding.ranges) {
        ranges.push_back({range.from, range.to});
    }
    Json object{{"kind", finding_json::kind_name(finding.kind)},
                {"item", finding.item},
                {"part", finding.part},
                {"socket", finding.socket},
                {"piece", finding.piece},
                {"bone", finding.bone},
                {"clip", or_null(finding.clip)},
                {"time", finding.time},
                {"frame", finding.frame},
                {"severity", severity_name(finding.severity)},
                {"depth_mm", rounded(finding.depth_mm, 2)},
                {"limit_mm", finding.limit_mm == kInfinity ? Json() : Json(finding.limit_mm)},
                {"point", vector_json(finding.point, 6)},
                {"ranges", std::move(ranges)},
                {"accepted", finding.accepted}};
    if (finding.anchor) {
        object["anchor_point"] = vector_json(finding.anchor_point, 6);
    }
    if (finding.kind == ContactKind::kShows) {
        object["area_mm2"] = rounded(finding.area_mm2, 1);
    }
    const FindingSubject& subject = finding.subject;
    for (const auto& [key, is_so] :
         {std::pair("worn", subject.worn), std::pair("mounted", subject.on_mount),
          std::pair("on_holding_arm", subject.on_holding_arm),
          std::pair("skinned", subject.skinned), std::pair("refitted", subject.refitted)}) {
        if (is_so) {
            object[key] = true;
        }
    }
    if (!subject.shape.is_base()) {
        object["shape"] = subject.shape.name;
    }
    if (subject.other) {
        object["other"] = {{"socket", subject.other->socket}, {"item", subject.other->item}};
    }
    if (finding.draw) {
        object["draw"] = rounded(*finding.draw, 6);
    }
    if (!finding.subject.nearby_bones.empty()) {
        object["nearby_bones"] = finding.subject.nearby_bones;
        object["jointed_bones"] = finding.subject.jointed_bones;
    }
    if (finding.objection != Objection::kAbsent) {
        object["objection"] = finding_json::objection_name(finding.objection);
    }
    if (finding.recorded_mm) {
        object["recorded_mm"] = *finding.recorded_mm;
    }
    return object;
}

Json pairing_result_json(const PairingResult& result, const PairingHashes& hashes) {
    Json findings = Json::array();
    for (const Finding& finding : result.findings) {
        findings.push_back(reported_finding_json(finding));
    }
    Json undecided = Json::array();
    for (const Undecided& stretch : result.undecided) {
        undecided.push_back({{"item", stretch.item},
                             {"socket", stretch.socket},
                             {"clip", or_null(stretch.clip)},
                             {"from", stretch.range.from},
                             {"to", stretch.range.to}});
    }
    Json slips = Json::array();
    for (const auto& [item, socket, message] : result.slips) {
        slips.push_back({{"item", item}, {"socket", socket}, {"message", message}});
    }
    Json mended = Json::array();
    for (const FindingKey& key : result.mended) {
        mended.push_back(finding_key_json(key));
    }
    Json object{{"name", result.name},
                {"passed", result.passed()},
                {"items", result.items},
                {"clips", result.clips},
                {"rest", result.rest},
                {"hashes", hashes_json(hashes)},
                {"warnings", result.warnings},
                {"assumptions", result.assumptions},
                {"findings", std::move(findings)},
                {"deepest", result.deepest ? reported_finding_json(*result.deepest) : Json()},
                {"undecided", std::move(undecided)},
                {"slips", std::move(slips)},
                {"mended", std::move(mended)}};
    for (std::size_t at = 0; at < result.ranges.size(); ++at) {
        for (const TimeRange& range : result.ranges[at]) {
            object["ranges"][result.clips[at]].push_back({range.from, range.to});
        }
    }
    for (const Move& move : result.moves) {
        object["moves"].push_back(move_json(move));
    }
    return object;
}

Json hold_result_json(const HoldResult& hold) {
    Json findings = Json::array();
    for (const SpriteFinding& finding : hold.findings) {
        findings.push_back({{"rule", sprite_rule_name(finding.rule)},
                            {"frame", finding.frame},
                            {"tile", finding.tile},
                            {"message", finding.message}});
    }
    return {{"sprite", hold.sprite}, {"animation", hold.animation},
            {"item", hold.item},     {"passed", hold.passed()},
            {"hash", hold.hash},     {"findings", std::move(findings)}};
}

Json shard_json(const Shard& shard) {
    return {
        {"index", shard.index},       {"count", shard.count},     {"strict", shard.strict},
        {"warned", shard.warned},     {"haft", shard.run.haft},   {"pairings", shard.run.pairings},
        {"models", shard.run.models}, {"setup", shard.run.setup}, {"baseline", shard.run.baseline}};
}

}  // namespace
}  // namespace json_output

std::string clip_report_json(const ClipReport& report, std::span<const PairingHashes> hashes,
                             const RunRecord& run) {
    using namespace json_output;
    Json document = start_document("haft-clip-report");
    document["passed"] = report.passed() && !run.failure;
    if (run.failure) {
        document["failure"] = {{"kind", run.failure->kind()}, {"message", run.failure->text()}};
    }
    if (run.revision > 1) {
        document["check_revision"] = run.revision;
    }
    document["mode"] = report.fps ? "sampled" : "continuous";
    document["fps"] = or_null(report.fps);
    if (!run.baseline.empty()) {
        document["baseline"] = run.baseline;
    }
    if (run.shard) {
        document["shard"] = shard_json(*run.shard);
        if (!run.shard->run.only.empty()) {
            document["shard"]["only"] = run.shard->run.only;
        }
    }
    document["pairings"] = Json::array();
    for (std::size_t at = 0; at < report.pairings.size(); ++at) {
        document["pairings"].push_back(pairing_result_json(report.pairings[at], hashes[at]));
    }
    for (const HoldResult& hold : report.holds) {
        document["sprites"].push_back(hold_result_json(hold));
    }
    return document_text(document);
}

}  // namespace haft::formats
