#pragma once

#include <functional>
#include <vector>

#include "asset/pairing/pairing.h"
#include "asset/report/clip_report.h"
#include "asset/report/touch_offer.h"
#include "validate/penetration/surface_cache.h"

namespace haft::validate {

/// Chooses among the findings of a check that tells bones apart.
using ContactChoice = std::function<bool(const Finding&, const PairingResult&)>;

/// The narrowest touches that allow the chosen contacts of a pairing: each for one part and one
/// bone or item, to the next whole millimetre. With them all, the continuous check is proved to
/// find none of those contacts, in the pairing and in `variant`, which is the same at another fit.
[[nodiscard]] std::vector<TouchOffer> touches_that_allow(const Pairing& pairing,
                                                         const ContactChoice& is_chosen,
                                                         const SurfaceCache& prepared,
                                                         const Pairing* variant = nullptr);

/// The same, for the failing contacts that are there in nine poses of ten. `result` is the
/// pairing's continuous check.
[[nodiscard]] std::vector<TouchOffer> offer_touches(const Pairing& pairing,
                                                    const PairingResult& result,
                                                    const Pairing* variant = nullptr);

}  // namespace haft::validate
