#pragma once

#include <vector>

#include "geometry/render/visibility.h"

namespace haft {

/// For each pixel of a solid, the fraction of light that reaches it: less in creases and beside
/// what stands in front. It is laid out as the depths are.
[[nodiscard]] std::vector<float> ambient_light(const Visibility& seen, int width, int height);

}  // namespace haft
