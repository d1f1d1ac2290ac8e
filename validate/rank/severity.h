#pragma once

#include <optional>

#include "asset/pairing/pairing.h"
#include "asset/report/clip_report.h"

namespace haft::validate {

/// Gives each of a pairing's findings its severity and its frame, and sorts them: the most severe
/// first, and then the deepest. It changes no verdict. `fps` is that of the check.
void rank_findings(const Pairing& pairing, std::optional<double> fps, PairingResult& result);

}  // namespace haft::validate
