#pragma once

#include <string>

#include "cli/command.h"
#include "formats/report/problems.h"

namespace haft::cli {

/// Prints the few problems that matter most, each with its remedy, and then the verdict. Commands
/// name `recipe`, unless that is empty.
void print_check(const formats::RunVerdict& verdict, const std::string& recipe,
                 const std::string& report_path, const CommonOptions& options);

}  // namespace haft::cli
