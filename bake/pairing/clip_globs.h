#pragma once

#include <functional>
#include <span>
#include <vector>

#include "asset/pairing/pairing.h"
#include "bake/pairing/plan.h"

namespace haft::bake {

/// Gives one of the recipe's bodies, by its index.
using BodyLoader = std::function<const Body&(int)>;

/// Looks for globs of clips that match nothing on any of the bodies that share their list. Throws
/// InputError where that would leave something unchecked: in any "clips" or "drawn_in". Else it
/// gives the warnings of each of `pairings`. Other bodies than theirs are asked for only on a miss.
[[nodiscard]] std::vector<Warnings> vet_clip_globs(const Recipe& recipe,
                                                   std::span<const PlannedPairing> pairings,
                                                   const BodyLoader& body_at);

}  // namespace haft::bake
