#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "asset/recipe/recipe.h"
#include "asset/report/mend_report.h"
#include "pipeline/cache/cache.h"

namespace haft::pipeline {

struct MendJob {
    std::filesystem::path folder;
    std::vector<std::string> only;
    bool pictures = false;
};

struct MendRun {
    MendReport selected;     ///< The pairings that were asked for, in the recipe's order.
    std::vector<int> used;   ///< By those: the recipe's entry that each comes from.
    std::size_t reused = 0;  ///< Clips whose results were in the folder already.
};

/// Mends each clip whose result the folder does not hold yet, and brings the folder up to date. It
/// does nothing where --strict meets a warning.
[[nodiscard]] MendRun run_mend(Recipe recipe, const MendJob& job, Cache& cache);

}  // namespace haft::pipeline
