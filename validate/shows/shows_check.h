#pragma once

#include "validate/penetration/clip_check.h"
#include "validate/penetration/search_results.h"

namespace haft::validate {

/// The skin that shows through each piece that must cover it, at rest and in the pairing's clips.
/// `memo`, if given, is consulted and brought up to date.
[[nodiscard]] JobResults find_shown_skin(const Pairing& pairing, const Surfaces& surfaces,
                                         const CheckSettings& settings, SearchMemo* memo);

}  // namespace haft::validate
