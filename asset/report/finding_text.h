#pragma once

#include <string>

#include "asset/report/clip_report.h"

namespace haft {

/// What a finding that is adrift has as its `piece`.
[[nodiscard]] const char* anchor_name(Anchor anchor);

/// Such as "guard is 4.3 mm inside arm" or "sword is 600 mm under the ground", with `digits` after
/// the point. `owner` goes before the name of a part.
[[nodiscard]] std::string describe_depth(const Finding& finding, int digits,
                                         const std::string& owner = {});

/// Such as " (hand.R)", or nothing where it has no bone.
[[nodiscard]] std::string describe_bone(const Finding& finding);

}  // namespace haft
