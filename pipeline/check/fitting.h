#pragma once

#include <span>
#include <string>

#include "asset/recipe/recipe.h"
#include "asset/report/baseline.h"
#include "pipeline/cache/cache.h"
#include "validate/fit/solver.h"

namespace haft::pipeline {

/// Searches for fits that clear the pairings which `only` selects, and break none that shares a
/// fit with them. What `baseline` accepts need not be cleared. Throws InputError where it selects
/// none.
[[nodiscard]] validate::FitReport find_fits(const Recipe& recipe, std::span<const std::string> only,
                                            const Baseline& baseline, Cache& cache);

}  // namespace haft::pipeline
