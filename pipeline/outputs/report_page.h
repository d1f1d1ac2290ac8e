#pragma once

#include "formats/report/page/page.h"
#include "pipeline/outputs/outputs.h"

namespace haft::pipeline {

/// The project's baked items, as the page lists them.
[[nodiscard]] std::vector<formats::PageItem> page_items(const Project& project);

/// The data of the page's 3D view, from a dressed project.
[[nodiscard]] std::string page_viewer(const Project& project, Cache& cache,
                                      const ClipReport& report, const Recipe& recipe,
                                      const Scope& whole);

/// report.html. What is in `whole` and not in the report shows as not checked.
[[nodiscard]] Output page_output(const ClipReport& report,
                                 const std::optional<formats::RunFailure>& failure,
                                 std::span<const Picture> pictures,
                                 std::span<const Picture> sprite_pictures,
                                 std::span<const Plot> plots, std::vector<formats::PageItem> items,
                                 std::string viewer, const Recipe& recipe, const Scope& whole);

}  // namespace haft::pipeline
