#pragma once

#include <filesystem>
#include <string>
#include <utility>

#include "asset/report/mend_report.h"

namespace haft::formats {

[[nodiscard]] std::string mend_report_json(const MendReport& report);

/// Throws InputError where the file is missing, damaged or from a later haft.
[[nodiscard]] MendReport read_mend_report(const std::filesystem::path& path);

/// The joint of an arm that turns most, and its degrees. There must be one.
[[nodiscard]] std::pair<std::string, double> greatest_turn(const ClipMend& clip);

/// One line on what was done to a clip, or why it is unmended.
[[nodiscard]] std::string describe_repair(const ClipMend& clip);

}  // namespace haft::formats
