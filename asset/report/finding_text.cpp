#include "asset/report/finding_text.h"

#include <fmt/core.h>

#include <array>

#include "asset/pairing/shapes.h"

namespace haft {

const char* anchor_name(Anchor anchor) {
    return std::array{"fist", "second_hand", "body", "ground"}.at(static_cast<std::size_t>(anchor));
}

std::string describe_depth(const Finding& finding, int digits, const std::string& owner) {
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
