#pragma once

#include "asset/pairing/pairing.h"
#include "bake/refit/motion.h"

namespace haft::bake::refit {

/// Tries the cloth on with the check's own code, and lifts it where skin shows or nearly does,
/// until none is left or the rounds run out.
void cover_shown_skin(Cloth& cloth, std::span<const LayerLink> links, const Body& wearer,
                      const OuterSkin& skin, std::span<const double> limb_sizes, const Pose& bind,
                      const ClosePoses& close);

}  // namespace haft::bake::refit
