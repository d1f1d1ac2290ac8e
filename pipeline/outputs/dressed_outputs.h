#pragma once

#include <vector>

#include "pipeline/outputs/outputs.h"

namespace haft::pipeline {

/// For each pairing, the skin that its outfit hides in all the clips of every pairing in which
/// that body wears it. `plain` has no finishes, so that a new one repeats no search.
[[nodiscard]] std::vector<std::vector<HiddenSkin>> hidden_skin_of_pairings(const Project& plain,
                                                                           Cache& cache);

/// Adds a dressed copy of a body for each outfit that asks for one, with the files that it took.
/// `results` must have the hidden skin.
void add_dressed_outputs(const Project& project, Context& context, BakeResults& results);

}  // namespace haft::pipeline
