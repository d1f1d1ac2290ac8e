#pragma once

#include <string>

#include "formats/clip_report.h"
#include "formats/pairing.h"
#include "geometry/raster/image.h"
#include "geometry/sweep/rigged_surface.h"

namespace haft {

struct Drawing {
    Image image;
    std::string caption;
};

/// An attachment in the closed hand from five sides, and the whole body in that pose.
[[nodiscard]] Drawing draw_grip(const Pairing& pairing, std::size_t attachment);

/// A finding's moment from close by and from afar, with what is buried in red. `body` is
/// `rig_model` of the pairing's body.
[[nodiscard]] Drawing draw_finding(const Pairing& pairing, const RiggedSurface& body,
                                   const Finding& finding);

}  // namespace haft
