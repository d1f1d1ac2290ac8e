#pragma once

#include "asset/report/mend_report.h"
#include "validate/mend/solver.h"

namespace haft::validate {

struct Diagnosis {
    MendAdvice advice;  ///< Without its wording.
    std::optional<Finding> culprit;
};

/// Why the only clip of a pairing could not be mended, and what would let it pass. `before` is the
/// check's result for the body's own keys, which are what an unmended clip plays.
[[nodiscard]] Diagnosis diagnose(const Pairing& pairing, const PairingResult& before,
                                 const ArmMend& attempt, const MendLimits& limits,
                                 const Surfaces& surfaces, const SurfaceCache& prepared);

}  // namespace haft::validate
