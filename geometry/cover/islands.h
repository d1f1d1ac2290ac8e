#pragma once

#include <cstdint>

#include "geometry/cover/skin_rays.h"

namespace haft {

/// Whether a point stands out of a piece in a small island of skin, with cloth in the open all
/// round it, as a nose does through a hood. `cloth` is the triangle of the piece's tree that is
/// nearest.
[[nodiscard]] bool is_on_island(PosedFigure& posed, std::size_t layer, const SkinPoint& point,
                                std::uint32_t cloth);

}  // namespace haft
