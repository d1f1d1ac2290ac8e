#pragma once

#include <vector>

#include "cli/terminal/terminal_text.h"
#include "pipeline/mend/mending.h"

namespace haft::cli {

/// What became of each pairing's clips, then the lines to paste for those that are left, by the
/// recipe's entries. `full` gives each clip a line of its own.
[[nodiscard]] std::vector<Line> mend_summary(const pipeline::MendRun& run, const Recipe& recipe,
                                             bool full);

}  // namespace haft::cli
