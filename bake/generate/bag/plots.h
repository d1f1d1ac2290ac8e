#pragma once

#include <vector>

#include "formats/baked_bag.h"
#include "formats/plot.h"

namespace haft {

/// A side view of each swing, in the spec's units: the sack's path, the bag at a few moments, and
/// the target.
[[nodiscard]] std::vector<Plot> bag_plots(const BakedBag& bag);

}  // namespace haft
