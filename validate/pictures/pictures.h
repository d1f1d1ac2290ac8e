#pragma once

#include <vector>

#include "formats/clip_report.h"
#include "formats/pairing.h"
#include "formats/picture.h"
#include "validate/body_rigs.h"

namespace haft {

/// A picture of each socket's grip, then one of the worst moment of each socket, part and piece
/// among the findings: the worst that fails, or else the worst that is accepted. Runs in parallel.
[[nodiscard]] std::vector<Picture> draw_pictures(const Pairing& pairing,
                                                 const PairingResult& result,
                                                 const BodyRigs& rigs = BodyRigs());

}  // namespace haft
