#pragma once

#include <span>
#include <string>

#include "formats/clip_report.h"
#include "formats/content_hash.h"
#include "formats/shard.h"

namespace haft {

/// The text of clip-report.json. `hashes` has one entry for each of the report's pairings.
[[nodiscard]] std::string clip_report_json(const ClipReport& report,
                                           std::span<const PairingHashes> hashes,
                                           const Shard* shard = nullptr);

}  // namespace haft
