#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/terminal/terminal_text.h"
#include "pipeline/check/fit_edits.h"

namespace haft::cli {

/// An edit as it would stand in the recipe, with a comment that says where and ends in `remark`.
[[nodiscard]] std::string describe_edit(const Recipe& recipe, const pipeline::FitEdit& edit,
                                        const std::string& remark);

/// The pieces of gear that move, and those that haft cannot seat. With `all`, the others too.
[[nodiscard]] std::vector<Line> seat_summary(const Recipe& recipe,
                                             std::span<const bake::PieceSeat> seats, bool all);

/// What was found for a pairing, what is left, and what to do about that.
[[nodiscard]] std::vector<Line> fit_summary(const Recipe& recipe,
                                            const validate::PairingFit& pairing,
                                            const validate::FitReport& report);

}  // namespace haft::cli
