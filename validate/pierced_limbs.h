#pragma once

#include <string>
#include <vector>

#include "formats/pairing.h"
#include "validate/body_rigs.h"

namespace haft {

/// A warning for each worn piece that, at rest, goes right through a limb so thin that no depth in
/// it could pass the limit. Contact that `touches` covers is meant, and gives none.
[[nodiscard]] std::vector<std::string> pierced_limb_warnings(const Pairing& pairing,
                                                             const BodyRigs& rigs);

}  // namespace haft
