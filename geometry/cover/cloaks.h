#pragma once

#include <cstdint>
#include <vector>

#include "geometry/cover/dressed_figure.h"

namespace haft {

/// A cloak is a connected part of a piece that hangs free of the body, as a cape or a wide skirt
/// does. Gives, for each triangle of a layer, 1 if it faces away from the body at rest and -1 if
/// toward it, or 0 if it lies on the skin or is in no cloak. Empty where the piece has none.
[[nodiscard]] std::vector<std::int8_t> find_cloak_sides(const DressedFigure& figure,
                                                        std::size_t layer);

}  // namespace haft
