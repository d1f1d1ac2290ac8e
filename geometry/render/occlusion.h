#pragma once

#include <vector>

#include "geometry/render/visibility.h"

namespace haft {

/// For each solid pixel of a band, the fraction of light that reaches it: less in creases and
/// beside what stands in front. Spares follow, so any four can be read at once.
[[nodiscard]] std::vector<float> ambient_light(const Visibility& seen, const VisibleBand& band);

}  // namespace haft
