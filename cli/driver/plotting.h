#pragma once

#include <vector>

#include "cli/driver/project.h"
#include "formats/plot.h"

namespace haft {

/// The plots of the project's bows, then of its bags, then of its flights.
[[nodiscard]] std::vector<Plot> project_plots(const Project& project, const Recipe& recipe);

}  // namespace haft
