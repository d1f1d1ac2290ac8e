#pragma once

#include <vector>

#include "validate/mend/arm_problem.h"

namespace haft::validate {

struct BrokenRule {
    Obstacle rule = Obstacle::kAbsent;
    double time = 0;
};

/// Plays the given and the corrected keys side by side, and lists each rule of a mend that is
/// broken and when. It knows nothing of how the keys were made. Penetration is the check's to find.
[[nodiscard]] std::vector<BrokenRule> audit_keys(const MendTask& task, const Clip& corrected,
                                                 ArmDepth& arm_depth);

/// Each joint of an arm that differs between the two, and by how much at most.
[[nodiscard]] std::vector<JointTurn> greatest_turns(const MendTask& task, const Clip& corrected);

}  // namespace haft::validate
