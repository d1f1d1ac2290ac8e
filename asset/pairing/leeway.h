#pragma once

#include "asset/pairing/fit.h"

namespace haft {

/// How far `haft fit` may take a fit.
struct Leeway {
    Fit origin;  ///< As a person left it. Measuring from it keeps repeated runs from creeping.
    double shift = 0.15;   ///< Of the grip's axis from the hole of the fist, in widths of the fist.
    double turn = 15;      ///< Degrees.
    double resize = 0.15;  ///< As a fraction of the size.
};

}  // namespace haft
