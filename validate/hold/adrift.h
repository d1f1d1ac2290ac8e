#pragma once

#include <optional>
#include <string>
#include <vector>

#include "validate/penetration/check_job.h"

namespace haft::validate {

/// Where a job's item is further from its fist, its second hands, the body or the ground than its
/// limits allow: at most one finding for each. Without `fps`, that holds at every instant.
[[nodiscard]] std::vector<Finding> find_adrift(const CheckJob& job, const Surfaces& surfaces,
                                               std::optional<double> fps);

/// For each item that is out of its fist or off the body at rest or in every clip, what to add to
/// its socket's origin.
[[nodiscard]] std::vector<std::string> origin_notes(const Pairing& pairing,
                                                    const PairingResult& result);

}  // namespace haft::validate
