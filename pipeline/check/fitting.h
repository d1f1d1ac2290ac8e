#pragma once

#include <span>
#include <string>
#include <vector>

#include "asset/recipe/recipe.h"
#include "asset/report/baseline.h"
#include "bake/seat/seating.h"
#include "pipeline/cache/cache.h"
#include "validate/fit/solver.h"

namespace haft::pipeline {

struct FoundFits {
    std::vector<bake::PieceSeat> pieces;
    validate::FitReport report;  ///< With the pieces that move at their seats.
};

/// Seats the gear of the pairings which `only` selects. Then searches for fits that clear those
/// and any other whose gear moved, and break none that shares a fit with them. What `baseline`
/// accepts need not be cleared. Throws InputError where it selects none.
[[nodiscard]] FoundFits find_fits(const Recipe& recipe, std::span<const std::string> only,
                                  const Baseline& baseline, Cache& cache);

}  // namespace haft::pipeline
