#pragma once

#include <vector>

#include "asset/pairing/pairing.h"
#include "asset/report/clip_report.h"
#include "asset/report/touch_offer.h"

namespace haft::validate {

/// The narrowest touches that allow those of a pairing's failing contacts that are there in nine
/// poses of ten: each for one part and one bone or item, to the next whole millimetre. `result` is
/// the pairing's continuous check. With them all, the same check is proved to find none of those
/// contacts, in the pairing and in `variant`, which is the same at another fit or in other keys.
[[nodiscard]] std::vector<TouchOffer> offer_touches(const Pairing& pairing,
                                                    const PairingResult& result,
                                                    const Pairing* variant = nullptr);

}  // namespace haft::validate
