#pragma once

#include "pipeline/project/project.h"

namespace haft::pipeline {

/// Gives each body its own copy of the garments that the scope has it wear. A set is fitted whole,
/// and against every clip in which the recipe checks it on that body, so the scope changes no copy.
void fit_worn_garments(const Recipe& recipe, const Scope& scope, Cache& cache, Project& project);

/// Makes matt, two-sided cloth of each set with a garment that keeps its sources' colours and has
/// no finish. Any other item without a finish is polished metal. Returns the items that it changed.
[[nodiscard]] std::vector<int> give_cloth_looks(Project& project);

/// Gives the copies that pairings wear the finishes that the project's items now have.
void finish_worn_garments(Project& project);

}  // namespace haft::pipeline
