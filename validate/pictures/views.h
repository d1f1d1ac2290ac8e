#pragma once

#include <string>

#include "asset/pairing/pairing.h"
#include "asset/report/clip_report.h"
#include "geometry/image/image.h"
#include "validate/penetration/surface_cache.h"
#include "validate/pictures/scene_materials.h"

namespace haft::validate {

struct Drawing {
    Image image;
    std::string caption;
};

/// An attachment from several sides, and the whole body, in a pose that the pairing is used in.
/// What is held is seen in the closed hand, and what is mounted or worn upright on the body.
[[nodiscard]] Drawing draw_grip(const Pairing& pairing, const SurfaceCache& prepared,
                                const SceneMaterials& materials, std::size_t attachment);

/// A finding's instant from close by and from afar, with what is buried or the gap in red.
[[nodiscard]] Drawing draw_finding(const Pairing& pairing, const SurfaceCache& prepared,
                                   const SceneMaterials& materials, const Finding& finding);

}  // namespace haft::validate
