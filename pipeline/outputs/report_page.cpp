#include "pipeline/outputs/report_page.h"

#include <algorithm>
#include <map>

#include "core/parallel.h"
#include "formats/report/viewer/viewer.h"
#include "pipeline/cache/cache.h"
#include "pipeline/generate/rig_outputs.h"
#include "pipeline/item_images.h"
#include "validate/shows/shown_skin.h"

namespace haft::pipeline {
namespace {

// A drawn bow or a swung bag, with the finish that its own GLB has.
std::shared_ptr<const BakedItem> finished_shape(const Project& project, const Attachment& shape,
                                                Cache& cache) {
    const BakedItem whole = finished_rig_item(
        project, std::ranges::find(project.item_rigs, shape.rig) - project.item_rigs.begin(),
        cache);
    if (!whole.finish) {
        return shape.item;
    }
    // A swing has the same triangles in another order.
    std::map<Triangle, Triangle> textured;
    for (std::size_t at = 0; at < whole.mesh.triangles.size(); ++at) {
        textured[whole.mesh.triangles[at]] = whole.finish->mesh.triangles[at];
    }
    BakedItem item = *shape.item;
    Finish finish = *whole.finish;
    std::ranges::transform(item.mesh.triangles, finish.mesh.triangles.begin(),
                           [&](const Triangle& plain) { return textured.at(plain); });
    item.finish = std::make_shared<const Finish>(std::move(finish));
    auto made = std::make_shared<const BakedItem>(std::move(item));
    decode_first_looks({&made, 1});
    return made;
}

std::vector<formats::ViewedSkin> shown_skin_of(const Pairing& pairing, const PairingResult& result,
                                               const validate::SurfaceCache& prepared,
                                               Cache& cache) {
    if (std::ranges::count(result.findings, ContactKind::kShows, &Finding::kind) == 0) {
        return {};
    }
    return cache.remember(cache.key("shown skin of " + result.name, pairing, result), [&] {
        std::vector<formats::ViewedSkin> skins(result.findings.size());
        for_each_index(skins.size(), [&](std::size_t at) {
            if (const Finding& finding = result.findings[at]; finding.kind == ContactKind::kShows) {
                validate::SkinInView view = validate::skin_of_finding(pairing, prepared, finding);
                skins[at] = {std::move(view.triangles), view.best_side};
            }
        });
        return skins;
    });
}

}  // namespace

std::vector<formats::PageItem> page_items(const Project& project) {
    std::vector<formats::PageItem> items;
    for (const auto& item : project.items) {
        if (item) {
            items.push_back(formats::page_item(*item));
        }
    }
    return items;
}

std::string page_viewer(const Project& project, Cache& cache, const ClipReport& report,
                        const Recipe& recipe, const Scope& whole) {
    std::map<const BakedItem*, std::shared_ptr<const BakedItem>> finished;
    std::vector<formats::ViewedPairing> pairings;
    for (const PairingResult& result : report.pairings) {
        const bake::AssembledPairing& made = *std::ranges::find(
            project.pairings, result.name, [](const auto& one) { return one.pairing.name; });
        const bake::PlannedPairing& plan =
            whole.pairings.at(index_named(whole.pairings, result.name));
        formats::ViewedPairing viewed{
            made.pairing,
            project.holders[plan.body].sockets,
            made.holds,
            {&project.prepared->of(made.pairing.body)},
            !recipe.used[plan.used].fits.empty(),
            shown_skin_of(made.pairing, result, *project.prepared, cache)};
        for (Attachment& attachment : viewed.pairing.attachments) {
            viewed.surfaces.push_back(&project.prepared->of(*made.pairing.body, attachment));
            if (attachment.rig) {
                std::shared_ptr<const BakedItem>& item = finished[attachment.item.get()];
                item = item ? item : finished_shape(project, attachment, cache);
                attachment.item = item;
            }
        }
        pairings.push_back(std::move(viewed));
    }
    return formats::viewer_data(report, pairings);
}

Output page_output(const ClipReport& report, const std::optional<formats::RunFailure>& failure,
                   std::span<const Picture> pictures, std::span<const Picture> sprite_pictures,
                   std::span<const Plot> plots, std::vector<formats::PageItem> items,
                   std::string viewer, const Recipe& recipe, const Scope& whole) {
    formats::Page page{.report = report,
                       .items = std::move(items),
                       .pictures = pictures,
                       .sprite_pictures = sprite_pictures,
                       .plots = plots,
                       .unchecked_holds = whole.holds.size() - report.holds.size(),
                       .failure = failure,
                       .viewer = std::move(viewer)};
    // Its folder is left out, so that the page is the same from any folder.
    const std::string file = std::filesystem::path(recipe.where.file).filename().string();
    page.recipe = file == "haft.json" ? "" : file;
    for (const bake::PlannedPairing& plan : whole.pairings) {
        if (index_named(report.pairings, plan.name) == kNone) {
            page.unchecked.push_back(plan.name);
        }
    }
    return {kPageName, formats::report_html(page)};
}

}  // namespace haft::pipeline
