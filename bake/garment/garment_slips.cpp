#include "bake/garment/garment_slips.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <fmt/format.h>

#include "asset/pairing/posing.h"
#include "bake/guess/lying_mesh.h"
#include "bake/texture/detail.h"
#include "bake/texture/texels.h"
#include "geometry/query/triangle_tree.h"

namespace haft::bake {
namespace {

// Of the body's longest side.
constexpr double kSmallestGarment = 0.0075;
constexpr double kLargestGarment = 1.3;
constexpr double kFurthestGarment = 0.05;
constexpr double kLowestGarment = 0.1;

constexpr double kThickestLayers = 0.03;

// Of the overlap of a piece and a garment, and of all the piece's outside.
constexpr double kCutShareOfOverlap = 0.2;
constexpr double kCutShareOfPiece = 0.05;

bool has_vertex_near(const Mesh& mesh, const Mesh& other, double distance) {
    const TriangleTree tree(other.positions, other.triangles);
    const double squared = distance * distance;
    return std::ranges::any_of(mesh.positions, [&](const Vec3& position) {
        return tree.nearest(position, 0, squared).squared_distance <= squared;
    });
}

/// By the recipe's name for each garment that has one.
std::map<std::string, std::string> misfits_on(const Holder& holder) {
    std::map<std::string, std::string> misfits;
    if (holder.garments.empty()) {
        return misfits;
    }
    const Pose rest = rest_pose(holder.body->model);
    const Mesh skin = skin_at_rest(holder.body->model);
    for (const auto& entry : holder.garments) {
        const WornPiece& piece = entry.second;
        const Attachment worn{.item = piece.item, .skinning = piece.skinning};
        if (const auto misfit =
                garment_misfit(skin, {posed_positions(worn, rest), piece.item->mesh.triangles})) {
            misfits[piece.item->name] = *misfit;
        }
    }
    return misfits;
}

/// A point on the outside of a rigid piece, over the skin that is nearest to it.
struct OuterPoint {
    Vec3 position{0};
    Vec3 up{0};
    double height = 0;
};

std::vector<OuterPoint> outside_of(const Mesh& piece, const Mesh& body, const TriangleTree& skin,
                                   double reach) {
    const TriangleTree shell(piece.positions, piece.triangles);
    std::vector<OuterPoint> points;
    for (const Vec3& sample : even_samples(piece, 1000)) {
        const MeshPoint place = nearest_mesh_point(skin, sample);
        const Triangle& face = body.triangles[place.triangle];
        const Vec3 way = sample - blended_at(body.positions, face, place.weights);
        const double height = glm::length(way);
        if (glm::dot(way, area_normal(body.positions, face)) > 0 &&
            !shell.any_hit(sample, way / height, reach / 100, reach)) {
            points.push_back({sample, way / height, height});
        }
    }
    return points;
}

/// Whether a piece is over a garment in much of their overlap, and under it in much too.
bool cuts_through(std::span<const OuterPoint> piece, const TriangleTree& cloth, double reach) {
    double under = 0;
    double over = 0;
    for (const auto& [position, up, height] : piece) {
        const bool has_above = cloth.any_hit(position, up, 0, reach).has_value();
        const bool has_below = cloth.any_hit(position, -up, 0, height).has_value();
        under += has_above && !has_below ? 1 : 0;
        over += has_below && !has_above ? 1 : 0;
    }
    return std::min(under, over) > std::max(kCutShareOfOverlap * (under + over),
                                            kCutShareOfPiece * static_cast<double>(piece.size()));
}

/// The names of each rigid piece and covering garment that cut through each other at rest.
using CutPairs = std::set<std::pair<std::string, std::string>>;

CutPairs cut_pairs(const Pairing& pairing) {
    std::vector<const Attachment*> pieces;
    std::vector<const Attachment*> garments;
    for (const Attachment& one : pairing.attachments) {
        if (one.worn && !one.item->mesh.triangles.empty() && (!one.skinning || one.covers)) {
            (one.skinning ? garments : pieces).push_back(&one);
        }
    }
    if (pieces.empty() || garments.empty()) {
        return {};
    }
    const Mesh body = skin_at_rest(pairing.body->model);
    if (body.triangles.empty()) {
        return {};
    }
    const Pose rest = rest_pose(pairing.body->model);
    const TriangleTree skin(body.positions, body.triangles);
    const double reach = kThickestLayers * bounds(body.positions).longest_side();
    std::vector<std::vector<OuterPoint>> outsides;
    outsides.reserve(pieces.size());
    for (const Attachment* piece : pieces) {
        outsides.push_back(
            outside_of(posed_mesh(*piece, piece->item->mesh, rest), body, skin, reach));
    }
    CutPairs pairs;
    for (const Attachment* garment : garments) {
        const TriangleTree cloth(posed_positions(*garment, rest), garment->item->mesh.triangles);
        for (std::size_t at = 0; at < pieces.size(); ++at) {
            if (cuts_through(outsides[at], cloth, reach)) {
                pairs.emplace(pieces[at]->item->name, garment->item->name);
            }
        }
    }
    return pairs;
}

bool may_touch(const Attachment& one, const Attachment& other) {
    return std::ranges::count(one.item_touches, other.item->name, &Touch::item) > 0;
}

void add_cutting_slips(Pairing& pairing, const CutPairs& cuts) {
    for (const Attachment& garment : pairing.attachments) {
        for (const Attachment& piece : pairing.attachments) {
            if (cuts.contains({piece.item->name, garment.item->name}) &&
                !may_touch(garment, piece) && !may_touch(piece, garment)) {
                pairing.slips.push_back(
                    {piece.item->name, piece.socket,
                     fmt::format(
                         R"({} and {} cut through each other on {}; run haft fit --write to give it more room, or wear one at a time. If that is meant, give it "touches": [{{"item": {:?}}}])",
                         piece.item->name, garment.item->name, pairing.body->name,
                         garment.item->name)});
            }
        }
    }
}

}  // namespace

Mesh skin_at_rest(const Model& model) {
    const Pose rest = rest_pose(model);
    Mesh skin;
    for (const Primitive& primitive : model.primitives) {
        append(skin, {posed_positions(model, primitive, rest), primitive.mesh.triangles});
    }
    return skin;
}

bool is_off_the_body(const Mesh& body, const Mesh& piece) {
    const double distance = kFurthestGarment * bounds(body.positions).longest_side();
    // Either may have large triangles, with no vertex near the other.
    return !body.triangles.empty() && !piece.triangles.empty() &&
           !has_vertex_near(piece, body, distance) && !has_vertex_near(body, piece, distance);
}

std::optional<std::string> garment_misfit(const Mesh& body, const Mesh& garment) {
    if (body.triangles.empty() || garment.triangles.empty()) {
        return std::nullopt;
    }
    const Box whole = bounds(body.positions);
    const Box own = bounds(garment.positions);
    const double size = whole.longest_side();
    if (own.longest_side() < kSmallestGarment * size) {
        return fmt::format("is only {:.2g} mm long on", own.longest_side() / kMillimetre);
    }
    if (own.longest_side() > kLargestGarment * size) {
        return fmt::format("is {:.1f} times the size of", own.longest_side() / size);
    }
    if (is_off_the_body(body, garment)) {
        return "does not touch";
    }
    if (const double below = whole.min.y - own.min.y; below > kLowestGarment * size) {
        return fmt::format("hangs {:.0f} mm below all of", below / kMillimetre);
    }
    return std::nullopt;
}

void add_garment_slips(std::span<const PlannedPairing> plans, std::span<const Holder> holders,
                       std::span<AssembledPairing> pairings) {
    std::vector<std::map<std::string, std::string>> misfits(holders.size());
    std::ranges::transform(holders, misfits.begin(), misfits_on);
    std::map<std::array<int, 3>, CutPairs> cuts;  // By body, set and state, whatever is held.
    for (std::size_t at = 0; at < plans.size(); ++at) {
        Pairing& pairing = pairings[at].pairing;
        const auto [outfit, is_new] =
            cuts.try_emplace({plans[at].body, plans[at].wear.gear, plans[at].wear.state});
        if (is_new) {
            outfit->second = cut_pairs(pairing);
        }
        add_cutting_slips(pairing, outfit->second);
        const auto& found = misfits[plans[at].body];
        for (const Attachment& worn : pairing.attachments) {
            if (!worn.skinning) {
                continue;
            }
            const bool is_weightless = worn.item->garment->skinning.influences.empty();
            if (is_weightless &&
                index_named(holders[plans[at].body].sockets, worn.socket) != kNone) {
                pairings[at].assumptions.push_back(
                    worn.item->name +
                    R"( has no weights, so it takes the body's; to hang it on the socket of its name, give it "skinned": false)");
            }
            const auto misfit = found.find(worn.item->name);
            if (!worn.covers || misfit == found.end()) {
                continue;
            }
            const char* remedy =
                is_weightless
                    ? R"(it has no weights, so put it on the body with its "frame" and "size")"
                    : R"(check its "refit" and "unit" and the body's "bones", or make it a rigid piece with a fit)";
            pairing.slips.push_back(
                {worn.item->name, worn.socket,
                 fmt::format(R"({} {} {}; {}. If that is meant, give it "covers": false)",
                             worn.item->name, misfit->second, pairing.body->name, remedy)});
        }
    }
}

}  // namespace haft::bake
