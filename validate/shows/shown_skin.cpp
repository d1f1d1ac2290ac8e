#include "validate/shows/shown_skin.h"

#include <algorithm>
#include <numeric>

#include "asset/pairing/playing.h"
#include "geometry/cover/skin_probe.h"
#include "geometry/math/direction.h"
#include "validate/shows/covered_body.h"

namespace haft::validate {
namespace {

// Of the open lines, the one that faces most of the skin, and is neither at their edge nor steep.
Vec3 best_side_of(const Mesh& shown, std::span<const Vec3> open_lines) {
    const Vec3 middle =
        unit_or_zero(std::accumulate(open_lines.begin(), open_lines.end(), Vec3(0)));
    const auto score = [&](const Vec3& from) {
        double whole = 1e-12;
        double facing = 0;
        for (const Triangle& triangle : shown.triangles) {
            const Vec3 area = area_normal(shown.positions, triangle);
            whole += glm::length(area);
            facing += std::max(0.0, glm::dot(area, from));
        }
        return facing / whole + glm::dot(from, middle) - 0.7 * std::abs(from.y - 0.1);
    };
    return open_lines.empty() ? Vec3(0, 0, 1) : std::ranges::max(open_lines, {}, score);
}

// With a finding, only its own part and piece, and the skin whose limit is no greater.
SkinInView measure_shown_skin(const Pairing& pairing, const SurfaceCache& prepared,
                              const Attachment& piece, const Pose& pose, const Finding* finding) {
    const std::optional<CoveredBody> body = cover_body(pairing, prepared, {}, &piece);
    if (!body) {
        return {};
    }
    std::vector<std::uint32_t> faces;
    for (const CoveredFace& face : body->faces) {
        const CoverGroup& group = body->groups[face.group];
        if (finding == nullptr ||
            (piece.item->parts[group.part].name == finding->part &&
             pairing.body->model.nodes[group.node].name == finding->piece &&
             shows_limit_mm(piece, group, finding->subject.clip) <= finding->limit_mm)) {
            faces.push_back(face.face);
        }
    }
    const std::size_t layer = body->faces.front().layer;
    SkinProbe probe(body->figure, body->coverage);
    probe.set_pose(pose);
    FaceReading deepest{.depth = finding != nullptr ? finding->depth_mm * kMillimetre : 0,
                        .point = finding != nullptr ? finding->point : Vec3(0)};
    for (std::size_t at = 0; at < faces.size() && finding == nullptr; ++at) {
        const FaceReading reading = probe.read(layer, faces[at], deepest.depth, deepest.cloth);
        deepest = reading.depth > deepest.depth ? reading : deepest;
    }
    ShownSkin shown = probe.shown_on(layer, faces);
    SkinInView view{.mesh = std::move(shown.mesh),
                    .area_mm2 = shown.area / (kMillimetre * kMillimetre),
                    .depth_mm = deepest.depth / kMillimetre};
    if (deepest.depth > 0) {
        view.best_side = best_side_of(view.mesh, probe.open_lines(deepest.point));
        std::ranges::copy(probe.faces_near(deepest.point, 1e-5), std::back_inserter(shown.faces));
    }
    for (const std::uint32_t face : shown.faces) {
        view.triangles.push_back(body->figure.layers[kSkinLayer].sources[face]);
    }
    std::ranges::sort(view.triangles);
    view.triangles.erase(std::unique(view.triangles.begin(), view.triangles.end()),
                         view.triangles.end());
    return view;
}

}  // namespace

SkinInView skin_shown_through(const Pairing& pairing, const SurfaceCache& prepared,
                              std::size_t attachment, const Pose& pose) {
    return measure_shown_skin(pairing, prepared, pairing.attachments.at(attachment), pose, nullptr);
}

SkinInView skin_of_finding(const Pairing& pairing, const SurfaceCache& prepared,
                           const Finding& finding) {
    const auto piece = std::ranges::find_if(pairing.attachments, [&](const Attachment& one) {
        return one.socket == finding.socket && one.item->name == finding.item;
    });
    if (piece == pairing.attachments.end()) {
        return {};
    }
    const Pose pose =
        pose_at(pairing.body->model, *whole_clip(pairing, finding.subject.clip).keys, finding.time);
    return measure_shown_skin(pairing, prepared, *piece, pose, &finding);
}

}  // namespace haft::validate
