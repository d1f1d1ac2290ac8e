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
                   std::vector<PageItem> items, std::span<const PlannedPairing> in_recipe) {
    Page page{.report = report, .items = std::move(items), .pictures = pictures};
    for (const PlannedPairing& plan : in_recipe) {
        if (index_named(report.pairings, plan.name) == kNone) {
            page.unchecked.push_back(plan.name);
        }
    }
    return {"report.html", report_html(page)};
}

}  // namespace haft
