#include "asset/report/finding_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "asset/pairing/shapes.h"

namespace haft {
namespace {

std::string describe_area(double area_mm2) {
    return area_mm2 < 99.5 ? fmt::format("{:.0f} mm²", std::max(1.0, area_mm2))
                           : fmt::format("{:.{}f} cm²", area_mm2 / 100, area_mm2 < 995 ? 1 : 0);
}

}  // namespace

const char* anchor_name(Anchor anchor) {
    return std::array{"fist", "second_hand", "body", "ground"}.at(static_cast<std::size_t>(anchor));
}

std::string describe_depth(const Finding& finding, int digits, const std::string& owner) {
    if (finding.kind == ContactKind::kShows) {
        return fmt::format("{} shows {:.{}f} mm through {}{} over {}", finding.piece,
                           finding.depth_mm, digits, owner, finding.part,
                           describe_area(finding.area_mm2));
    }
    const std::string depth = fmt::format(" is {:.{}f} mm ", finding.depth_mm, digits);
    if (!finding.anchor) {
        return owner + finding.part + depth +
               (finding.kind == ContactKind::kThrough ? "through " : "inside ") + finding.piece;
    }
    const bool of_grip = finding.anchor == Anchor::kFist || finding.anchor == Anchor::kSecondHand;
    return (of_grip ? owner + finding.part : name_in_finding(finding.subject.shape, finding.item)) +
           depth +
           std::array{"from the hole of the fist", "from its second hand", "off the body",
                      "under the ground"}
               .at(static_cast<std::size_t>(*finding.anchor));
}

std::string describe_bone(const Finding& finding) {
    return finding.bone.empty() ? "" : " (" + finding.bone + ")";
}

}  // namespace haft
