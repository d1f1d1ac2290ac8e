#pragma once

#include <filesystem>
#include <optional>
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

/// A second hand that mends took off an item, since no grip lets it overlap the haft.
struct HandGivenWay {
    std::string item;
    std::string hand;              ///< Its socket, or else its bone.
    std::optional<Cylinder> grip;  ///< The item's first.
    bool grip_assumed = false;     ///< The recipe does not have that grip.
    std::vector<std::string> clips;
    double most_mm = 0;
};

struct MendRun {
    MendReport selected;     ///< The pairings that were asked for, in the recipe's order.
    std::vector<int> used;   ///< By those: the recipe's entry that each comes from.
    std::size_t reused = 0;  ///< Clips whose results were in the folder already.
    std::vector<std::vector<HandGivenWay>> given_way;  ///< By `selected`.
};

/// Mends each clip whose result the folder does not hold yet, and brings the folder up to date. It
/// does nothing where --strict meets a warning.
[[nodiscard]] MendRun run_mend(Recipe recipe, const MendJob& job, Cache& cache);

}  // namespace haft::pipeline
