#include "cli/driver/report_page.h"

namespace haft {

std::vector<PageItem> page_items(const Project& project) {
    std::vector<PageItem> items;
    for (const auto& item : project.items) {
        if (item) {
            items.push_back(page_item(*item));
        }
    }
    return items;
}

Output page_output(const ClipReport& report, std::span<const Picture> pictures,
                   std::span<const Picture> sprite_pictures, std::span<const Plot> plots,
                   std::vector<PageItem> items, const Scope& whole) {
    Page page{.report = report,
              .items = std::move(items),
              .pictures = pictures,
              .sprite_pictures = sprite_pictures,
              .plots = plots,
              .unchecked_holds = whole.holds.size() - report.holds.size()};
    for (const PlannedPairing& plan : whole.pairings) {
        if (index_named(report.pairings, plan.name) == kNone) {
            page.unchecked.push_back(plan.name);
        }
    }
    return {"report.html", report_html(page)};
}

}  // namespace haft
