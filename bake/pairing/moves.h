#pragma once

#include "asset/pairing/pairing.h"
#include "bake/pairing/plan.h"

namespace haft::bake {

/// Works out which item each of the entry's moves is about, and adds a hold for each socket that
/// one visits. Throws InputError where that is no item, or could be either of two.
void plan_moves(const Recipe& recipe, PlannedPairing& plan);

/// Gives a pairing its moves, and says when each place is filled. Its attachments and clips must be
/// there. Throws InputError on a time outside its clip, and on moves that do not follow on.
void add_moves(const Recipe& recipe, const PlannedPairing& plan, Pairing& pairing);

}  // namespace haft::bake
