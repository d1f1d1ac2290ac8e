#pragma once

#include "asset/pairing/pairing.h"
#include "asset/report/clip_report.h"
#include "geometry/animation/pose.h"
#include "validate/penetration/surface_cache.h"

namespace haft::validate {

/// The instant of a finding.
[[nodiscard]] Playback playback_of(const Pairing& pairing, const Finding& finding);

/// The index of the attachment that holds a finding's item.
[[nodiscard]] std::size_t attachment_of(const Pairing& pairing, const Finding& finding);

/// The surface of a finding's part that lies inside its piece at its time, and the piece's inside
/// the part, in the world. Where it goes through, the curves along which they cross. Intended
/// contact is left out.
[[nodiscard]] Mesh buried_surface(const Pairing& pairing, const SurfaceCache& prepared,
                                  const Finding& finding);

}  // namespace haft::validate
