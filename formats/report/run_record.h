#pragma once

#include <optional>
#include <string>

#include "asset/report/shard.h"
#include "formats/report/problems.h"

namespace haft::formats {

/// Raise it whenever the check comes to fail something that it used to pass. A report of another
/// revision proves nothing to `status` or `merge`.
constexpr std::size_t kCheckRevision = 3;

/// What clip-report.json says of its run, besides the results.
struct RunRecord {
    std::size_t revision = kCheckRevision;
    std::string baseline;  ///< Its path from the recipe's folder. Empty where there was none.
    std::optional<Shard> shard;
    std::optional<RunFailure> failure;
};

}  // namespace haft::formats
