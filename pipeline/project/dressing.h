#pragma once

#include "pipeline/project/project.h"

namespace haft::pipeline {

/// The project as a player sees it, for pictures: its items have their finishes and its bodies
/// their materials. The maps of those, and of each item's first look, are decoded. A body whose
/// images cannot be read stays plain, since no verdict needs them.
[[nodiscard]] Project dressed(Project project, const Recipe& recipe, Cache& cache);

}  // namespace haft::pipeline
