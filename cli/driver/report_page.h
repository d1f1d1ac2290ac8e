#pragma once

#include "cli/driver/outputs.h"
#include "formats/page/page.h"

namespace haft {

/// The project's baked items, as the page lists them.
[[nodiscard]] std::vector<PageItem> page_items(const Project& project);

/// report.html. Pairings that are `in_recipe` and not in the report show as not checked.
[[nodiscard]] Output page_output(const ClipReport& report, std::span<const Picture> pictures,
                                 std::vector<PageItem> items,
                                 std::span<const PlannedPairing> in_recipe);

}  // namespace haft
