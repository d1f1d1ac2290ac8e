#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "asset/report/clip_report.h"
#include "pipeline/outputs/writer.h"
#include "pipeline/project/project.h"

namespace haft::pipeline {

/// What a job needs of a bake, without its geometry.
struct BakeResults {
    FileTrail inputs;
    Warnings warnings;
    std::vector<Output> assets;
    std::vector<std::string> item_summaries;
    std::vector<std::vector<HiddenSkin>> hidden_skin;  ///< By pairing, where there are assets.
};

/// Assets are only for a project that was baked whole.
[[nodiscard]] BakeResults bake_results(const Project& plain, Cache& cache, bool with_assets);

/// Each body's manifest. A pairing that `report` lacks is marked unchecked.
[[nodiscard]] std::vector<Output> manifest_outputs(
    const Project& project, const ClipReport& report, std::span<const Output> assets,
    std::span<const std::vector<HiddenSkin>> hidden_skin);

}  // namespace haft::pipeline
