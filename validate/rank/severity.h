#pragma once

#include <map>
#include <optional>
#include <string>

#include "asset/pairing/pairing.h"
#include "asset/report/clip_report.h"

namespace haft::validate {

/// By a hash of each finding and of its clip's keys. They hold for as long as the body's skin, the
/// attachments and the rate of the check stay the same.
using Severities = std::map<std::string, Severity>;

/// Gives each of a pairing's findings its severity and its frame, and sorts them: the most severe
/// first, and then the deepest. It changes no verdict. `fps` is that of the check. `known`, if
/// given, is consulted and brought up to date.
void rank_findings(const Pairing& pairing, std::optional<double> fps, PairingResult& result,
                   Severities* known = nullptr);

}  // namespace haft::validate
