#pragma once

#include <span>
#include <string>
#include <vector>

#include "asset/generated/plot.h"
#include "asset/item/baked_item.h"
#include "asset/report/clip_report.h"
#include "asset/report/picture.h"
#include "formats/report/problems.h"

namespace haft::formats {

struct PageItem {
    std::string name;
    std::size_t triangles = 0;
    std::size_t source_triangles = 0;
    double deviation_mm = 0;
    std::vector<License> licenses;
};

[[nodiscard]] PageItem page_item(const BakedItem& item);

/// What `report.html` shows.
struct Page {
    ClipReport report;
    std::vector<std::string> unchecked;  ///< The recipe's pairings that the report lacks.
    std::vector<PageItem> items;
    std::span<const Picture> pictures;
    std::span<const Picture> sprite_pictures;
    std::span<const Plot> plots;
    std::size_t unchecked_holds = 0;
    std::optional<RunFailure> failure;
    std::string recipe;  ///< Its file name, for commands. Empty for haft.json.
    std::string viewer;  ///< From `viewer_data`.
};

/// One file, which asks for no other. It has a script only where it has `viewer`.
[[nodiscard]] std::string report_html(const Page& page);

}  // namespace haft::formats
