#pragma once

#include <vector>

#include "pipeline/outputs/outputs.h"

namespace haft::pipeline {

/// What the rig of one of the project's items moves, with its finish.
[[nodiscard]] BakedItem finished_rig_item(const Project& project, std::size_t at, Cache& cache);

/// Each generated item's own GLB, of a project with its finishes.
[[nodiscard]] std::vector<Output> rig_outputs(const Project& project, Cache& cache);

}  // namespace haft::pipeline
