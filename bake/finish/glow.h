#pragma once

#include "formats/finish.h"

namespace haft {

/// One loop of an eased glow that loses at most `depth` of its light, which is from 0 to 1.
[[nodiscard]] inline GlowCurve glow_curve(GlowShape shape, double depth) {
    return {shape, depth};
}

}  // namespace haft
