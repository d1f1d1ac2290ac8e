#include "validate/shows/covered_body.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "geometry/animation/bone_faces.h"
#include "validate/penetration/surfaces.h"

namespace haft::validate {
namespace {

// The bones of a piece's `touches`, each with the triangles of the body that belong to it.
std::map<int, std::vector<bool>> touched_triangles(const Model& model, const Attachment& piece) {
    std::map<int, std::vector<bool>> touched;
    for (const Touch& touch : piece.touches) {
        const auto [entry, added] = touched.try_emplace(touch.bone);
        if (!added) {
            continue;
        }
        const BoneFaces faces(model, touch.bone);
        std::uint32_t base = 0;
        for (const Primitive& primitive : model.primitives) {
            for (const auto& [a, b, c] : primitive.mesh.triangles) {
                entry->second.push_back(faces.has({{base + a, base + b, base + c}}));
            }
            base += static_cast<std::uint32_t>(primitive.mesh.positions.size());
        }
    }
    return touched;
}

void add_covered_faces(CoveredBody& body, const Pairing& pairing, std::size_t layer,
                       std::span<const int> region_of_bone) {
    const Model& model = pairing.body->model;
    const Attachment& piece = body.piece(layer);
    const std::vector<Part>& parts = piece.item->parts;
    const std::map<int, std::vector<bool>> touched = touched_triangles(model, piece);
    const FigureLayer& cloth = body.figure.layers[layer];
    const PosedFigure rest(body.figure);
    std::map<CoverGroup, std::uint32_t> numbers;
    std::uint32_t nearest = 0;
    std::vector<std::uint32_t> faces = body.coverage.faces_under(layer);
    if (!body.coverage.cloak_sides[layer].empty()) {
        // Any limb may swing through a cloak.
        faces.resize(body.figure.faces.size());
        std::iota(faces.begin(), faces.end(), 0);
    }
    for (const std::uint32_t face : faces) {
        const std::uint32_t source = body.figure.layers[kSkinLayer].sources[face];
        CoverGroup group{.layer = layer, .node = node_of_triangle(model, source)};
        if (parts.size() > 1) {
            const auto [a, b, c] = rest.corners(kSkinLayer, face);
            nearest = cloth.tree.front().nearest((a + b + c) / 3.0, nearest).triangle;
            const std::size_t triangle = cloth.sources[cloth.tree.front().given_number(nearest)];
            const auto after = std::ranges::upper_bound(parts, triangle, {}, &Part::first_triangle);
            group.part = static_cast<int>(after - parts.begin()) - 1;
        }
        if (!region_of_bone.empty()) {
            group.region = region_of_bone[bone_of_triangle(model, source)];
        }
        for (const auto& [bone, triangles] : touched) {
            if (triangles[source]) {
                group.bones.push_back(bone);
            }
        }
        const auto [entry, added] =
            numbers.try_emplace(group, static_cast<std::uint32_t>(body.groups.size()));
        if (added) {
            body.groups.push_back(std::move(group));
        }
        body.faces.push_back({static_cast<std::uint32_t>(layer), face, entry->second});
    }
}

}  // namespace

bool hides_skin(const Attachment& attachment) {
    return attachment.worn && attachment.shape.is_base() && !attachment.rig &&
           attachment.home.empty();
}

bool must_cover(const Attachment& attachment) {
    return attachment.covers && hides_skin(attachment) &&
           (attachment.limits.shows_mm < kInfinity || !attachment.touches.empty());
}

std::optional<CoveredBody> cover_body(const Pairing& pairing, const SurfaceCache& prepared,
                                      std::span<const int> region_of_bone, const Attachment* only) {
    CoveredBody body;
    std::vector<WornSurface> pieces;
    std::vector<std::size_t> covering;
    for (const Attachment& piece : pairing.attachments) {
        if (!hides_skin(piece) || !has_faces_to_dress(prepared.of(*pairing.body, piece), false)) {
            continue;
        }
        body.worn.push_back(piece);
        pieces.push_back({&prepared.of(*pairing.body, piece), piece.skinning ? kNone : piece.bone,
                          piece.bone_from_item});
        if (only != nullptr ? &piece == only : must_cover(piece)) {
            covering.push_back(pieces.size());
        }
    }
    if (covering.empty() || !has_faces_to_dress(prepared.of(pairing.body), true)) {
        return std::nullopt;
    }
    body.figure = dress_figure(pairing.body->model, prepared.of(pairing.body), pieces);
    body.coverage = find_coverage(body.figure, covering);
    for (const std::size_t layer : covering) {
        add_covered_faces(body, pairing, layer, region_of_bone);
    }
    if (body.faces.empty()) {
        return std::nullopt;
    }
    return body;
}

double shows_limit_mm(const Attachment& piece, const CoverGroup& group, int clip) {
    std::optional<double> meant;
    for (const Touch& touch : piece.touches) {
        if (std::ranges::count(group.bones, touch.bone) != 0 && touch.parts[group.part] &&
            (clip == kNone ? touch.at_rest : touch.clips[clip])) {
            meant = std::max(meant.value_or(0), touch.max_mm);
        }
    }
    return meant.value_or(piece.limits.shows_mm);
}

int node_of_triangle(const Model& model, std::size_t triangle) {
    auto primitive = model.primitives.begin();
    for (; triangle >= primitive->mesh.triangles.size(); ++primitive) {
        triangle -= primitive->mesh.triangles.size();
    }
    return primitive->node;
}

}  // namespace haft::validate
