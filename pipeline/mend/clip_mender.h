#pragma once

#include <optional>

#include "asset/recipe/mend_limits.h"
#include "asset/report/mend_report.h"
#include "validate/mend/fingers/fingers.h"
#include "validate/penetration/surfaces.h"

namespace haft::pipeline {

struct MendedClip {
    ClipMend entry;            ///< Without its hashes.
    std::optional<Clip> keys;  ///< As a file stores them, where it is mended.
};

/// What the clips of one pairing share while they are mended.
struct MendScene {
    const Pairing& pairing;
    const MendLimits& limits;
    const validate::Surfaces& surfaces;
    const validate::SurfaceCache& prepared;
    const validate::FingerMender& fingers;
};

/// Mends the fingers and then the arms, and proves the keys as they are read back from a file.
/// `before` is what the check finds in this clip as the body has it.
[[nodiscard]] MendedClip mend_clip(const MendScene& scene, int clip, const PairingResult& before);

}  // namespace haft::pipeline
