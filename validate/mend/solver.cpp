#include "validate/mend/solver.h"

#include "validate/penetration/clip_check.h"

namespace haft::validate {

ArmMend mend_arms(const Pairing& pairing, const Playback& played, const MendLimits& /*limits*/,
                  const Surfaces& surfaces) {
    ArmMend mend{.before = check_playback(pairing, played, {}, surfaces).findings};
    mend.left = mend.before;
    mend.obstacle = mend.before.empty() ? Obstacle::kAbsent : Obstacle::kTurn;
    return mend;
}

}  // namespace haft::validate
