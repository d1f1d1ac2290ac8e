#pragma once

#include <optional>

#include "formats/bag_spec.h"
#include "formats/bow_spec.h"

namespace haft {

/// An item's `generate` and `unit`. It has a bow or a bag.
struct GenerateRecipe {
    double metres_per_unit = 1;
    std::optional<BowSpec> bow;
    std::optional<BagSpec> bag;
};

}  // namespace haft
