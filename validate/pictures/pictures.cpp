#include "validate/pictures/pictures.h"

#include <tbb/parallel_for.h>

#include <set>

#include "asset/pairing/shapes.h"
#include "validate/pictures/staging.h"
#include "validate/pictures/views.h"

namespace haft::validate {
namespace {

// Gear may share a socket, so there the item's name is needed too.
std::string attachment_word(const Pairing& pairing, const std::string& socket,
                            const std::string& item) {
    const bool shared = std::ranges::count(pairing.attachments, socket, &Attachment::socket) > 1;
    return shared ? socket + "/" + item : socket;
}

std::vector<Picture> planned_pictures(const Pairing& pairing, const PairingResult& result) {
    std::vector<Picture> pictures;
    // These come first, so each has its attachment's index.
    pictures.reserve(pairing.attachments.size());
    for (const Attachment& held : pairing.attachments) {
        pictures.push_back({picture_path(
            kGripsFolder, pairing.name, {attachment_word(pairing, held.socket, held.item->name)})});
    }
    // Findings come worst first, so the first of each group is its worst.
    std::set<std::string> taken;
    for (const bool accepted : {false, true}) {
        for (std::size_t at = 0; at < result.findings.size(); ++at) {
            const Finding& finding = result.findings[at];
            std::string path = picture_path(kFindingsFolder, pairing.name,
                                            {attachment_word(pairing, finding.socket, finding.item),
                                             finding.part, finding.piece});
            if (finding.accepted == accepted && taken.insert(path).second) {
                pictures.push_back({.path = std::move(path), .finding = at});
            }
        }
    }
    return pictures;
}

}  // namespace

std::vector<DrawnPicture> draw_pictures(const Pairing& pairing, const PairingResult& result,
                                        const SurfaceCache& prepared) {
    const Pairing shown = with_each_item_once(pairing);
    std::vector<Picture> pictures = planned_pictures(shown, result);
    std::vector<DrawnPicture> drawn(pictures.size());
    // Each picture takes a copy, and so shares the mipmaps that are made here.
    SceneMaterials materials;
    RasterScene scene = model_scene(shown.body->model, rest_pose(shown.body->model));
    materials.dress_model(scene, shown.body->model);
    for (const Attachment& held : shown.attachments) {
        scene.meshes.push_back(materials.item_mesh(*held.item, Mat4(1)));
    }
    tbb::parallel_for(std::size_t{0}, pictures.size(), [&](std::size_t at) {
        Picture& picture = pictures[at];
        const Finding* finding = picture.finding ? &result.findings[*picture.finding] : nullptr;
        Drawing drawing = finding != nullptr ? draw_finding(as_in_finding(pairing, *finding),
                                                            prepared, materials, *finding)
                                             : draw_grip(shown, prepared, materials, at);
        picture.pairing = pairing.name;
        picture.caption = std::move(drawing.caption);
        drawn[at] = {std::move(picture), std::move(drawing.image)};
    });
    // Two of one item may each visit a socket, and look the same there.
    std::set<std::string> paths;
    std::erase_if(drawn,
                  [&](const DrawnPicture& one) { return !paths.insert(one.picture.path).second; });
    return drawn;
}

}  // namespace haft::validate
