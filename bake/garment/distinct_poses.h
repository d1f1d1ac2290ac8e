#pragma once

#include <span>
#include <vector>

#include "geometry/animation/pose.h"

namespace haft::bake {

/// The rest pose, then each frame of `played` in which a morph target, or one of the nodes that
/// `matters`, is further than `step` from where it is in every pose before. A node is measured
/// against the nearest one above it that matters, at `reach` metres from its origin, and `step` is
/// a fraction of that. So more clips add few poses.
[[nodiscard]] std::vector<Pose> distinct_poses(const Model& model, const std::vector<bool>& matters,
                                               std::span<const Playback> played, double reach,
                                               double step);

}  // namespace haft::bake
