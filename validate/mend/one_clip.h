#pragma once

#include <string>

#include "asset/pairing/pairing.h"
#include "asset/report/clip_report.h"
#include "validate/penetration/surfaces.h"

namespace haft::validate {

/// A pairing without all that has no bearing on one of its clips.
[[nodiscard]] Pairing in_one_clip(Pairing pairing, int clip);

/// The findings and undecided stretches that a result has in one clip.
[[nodiscard]] PairingResult result_in_clip(const PairingResult& result, const std::string& clip);

/// What the continuous check finds in the only clip of a pairing.
[[nodiscard]] PairingResult check_one_clip(const Pairing& pairing, const Surfaces& surfaces);

}  // namespace haft::validate
