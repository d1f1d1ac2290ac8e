#include "formats/clip_report_writer.h"

#include <algorithm>

#include "formats/json_output.h"

namespace haft {
namespace json_output {
namespace {

const char* contact_kind_name(ContactKind kind) {
    if (kind == ContactKind::kHand) {
        return "hand";
    }
    return kind == ContactKind::kBody ? "body" : "gear";
}

Json finding_json(const Finding& finding) {
    Json ranges = Json::array();
    for (const TimeRange& range : finding.ranges) {
        ranges.push_back({range.from, range.to});
    }
    return {{"kind", contact_kind_name(finding.kind)},
            {"item", finding.item},
            {"part", finding.part},
            {"socket", finding.socket},
            {"piece", finding.piece},
            {"bone", finding.bone},
            {"clip", or_null(finding.clip)},
            {"time", finding.time},
            {"depth_mm", rounded(finding.depth_mm, 2)},
            {"limit_mm", finding.limit_mm == kInfinity ? Json() : Json(finding.limit_mm)},
            {"point", vector_json(finding.point, 6)},
            {"ranges", std::move(ranges)}};
}

Json pairing_result_json(const PairingResult& result, const PairingHashes& hashes) {
    Json findings = Json::array();
    for (const Finding& finding : result.findings) {
        findings.push_back(finding_json(finding));
    }
    Json undecided = Json::array();
    for (const Undecided& stretch : result.undecided) {
        undecided.push_back({{"item", stretch.item},
                             {"socket", stretch.socket},
                             {"clip", or_null(stretch.clip)},
                             {"from", stretch.range.from},
                             {"to", stretch.range.to}});
    }
    return {{"name", result.name},
            {"passed", result.passed()},
            {"clips", result.clips},
            {"rest", result.rest},
            {"hashes", hashes_json(hashes)},
            {"warnings", result.warnings},
            {"assumptions", result.assumptions},
            {"findings", std::move(findings)},
            {"deepest", result.deepest ? finding_json(*result.deepest) : Json()},
            {"undecided", std::move(undecided)}};
}

}  // namespace
}  // namespace json_output

std::string clip_report_json(const ClipReport& report, std::span<const PairingHashes> hashes) {
    using namespace json_output;
    Json document = start_document("haft-clip-report");
    document["passed"] = std::ranges::all_of(report.pairings, &PairingResult::passed);
    document["mode"] = report.fps ? "sampled" : "continuous";
    document["fps"] = or_null(report.fps);
    document["pairings"] = Json::array();
    for (std::size_t at = 0; at < report.pairings.size(); ++at) {
        document["pairings"].push_back(pairing_result_json(report.pairings[at], hashes[at]));
    }
    return document_text(document);
}

}  // namespace haft
