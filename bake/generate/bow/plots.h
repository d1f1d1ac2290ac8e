#pragma once

#include <vector>

#include "formats/baked_bow.h"
#include "formats/plot.h"

namespace haft {

/// The bow braced and drawn, its force-draw curve, and the nock after release, in the spec's units.
[[nodiscard]] std::vector<Plot> bow_plots(const BakedBow& bow, const BowSpec& spec);

}  // namespace haft
