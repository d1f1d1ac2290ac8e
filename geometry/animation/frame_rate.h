#pragma once

#include "geometry/animation/animation.h"

namespace haft {

/// The frames a second that a clip was keyed at, judged by the times of its keys. 30 where they do
/// not tell.
[[nodiscard]] double frame_rate(const Clip& clip);

}  // namespace haft
