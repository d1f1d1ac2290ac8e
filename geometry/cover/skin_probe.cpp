#include "geometry/cover/skin_probe.h"

#include <algorithm>
#include <cmath>

#include "geometry/cover/islands.h"
#include "geometry/math/direction.h"
#include "geometry/query/point_tree.h"

namespace haft {
namespace {

// In metres, on a person. Skin is under its piece while that is no more than the first further off
// than at rest, and hidden by any other piece that is within the second.
constexpr double kClothLift = 0.015;
constexpr double kCloseOver = 0.010;
constexpr double kPlainlyOver = 0.03;
constexpr double kLeastIsland = 0.001;  // Beside a rim, a lower one is only a ragged edge.
constexpr double kLongCloak = 0.45;     // A hood is shorter, and may sink into a clothed shoulder.
constexpr double kOverHole = 0.005;     // Cloth beside a hole lies at least this close on the skin.

constexpr double kLeastShownDepth = 1e-5;  // Below this it is rounding, on skin-tight cloth.
constexpr double kPeakInset = 2e-5;        // Keeps a peak off the edge of its face.
constexpr double kPeakSpacing = 5e-4;

// A face that nothing crosses is on one side of the cloth, so a few of its patches tell which.
constexpr std::uint32_t kPatchStride = 6;

// On a larger face, the one peak of a long ridge could be at a rim, so each patch has its own.
constexpr std::size_t kMostPatchesToAPeak = 24;

// Skin that fewer lines of sight reach than this is seen only up a cuff or down a crease.
constexpr std::size_t kLinesInTheOpen = 10;

// Area is measured on this many rows of cells in a patch: more where the piece crosses its face.
constexpr int kCrossedRows = 4;

// The weights of the corners at the point of a triangle that is nearest to `point`.
Vec3 nearest_cloth_weights(const TreeTriangle& corners, const Vec3& point) {
    const auto& [a, b, c] = corners;
    const Vec3 normal = glm::cross(b - a, c - a);
    const Vec3 under(glm::dot(glm::cross(b - point, c - point), normal),
                     glm::dot(glm::cross(c - point, a - point), normal),
                     glm::dot(glm::cross(a - point, b - point), normal));
    if (std::min({under.x, under.y, under.z}) > 0) {
        return under / (under.x + under.y + under.z);
    }
    Vec3 best(1, 0, 0);
    double least = kInfinity;
    for (int from = 0; from < 3; ++from) {
        const int to = (from + 1) % 3;
        const double along = nearest_fraction(corners[from], corners[to], point);
        const double distance = glm::distance(glm::mix(corners[from], corners[to], along), point);
        if (distance < least) {
            least = distance;
            best = Vec3(0);
            best[from] = 1 - along;
            best[to] = along;
        }
    }
    return best;
}

Vec3 centre_of_face(const TreeTriangle& face) {
    return (face[0] + face[1] + face[2]) / 3.0;
}

TreeTriangle corners_of_patch(const TreeTriangle& face, const SkinPatch& patch) {
    const auto& [a, b, c] = patch.corners;
    return {point_of_face(face, a), point_of_face(face, b), point_of_face(face, c)};
}

// Calls `visit` with each of rows * rows triangles that make up `whole`.
template <typename Visit>
void for_each_cell_of(const TreeTriangle& whole, int rows, const Visit& visit) {
    const auto at = [&](int u, int v) {
        return point_of_face(whole, Vec2(u, v) / static_cast<double>(rows));
    };
    for (int u = 0; u < rows; ++u) {
        for (int v = 0; u + v < rows; ++v) {
            visit(TreeTriangle{at(u, v), at(u + 1, v), at(u, v + 1)});
            if (u + v + 1 < rows) {
                visit(TreeTriangle{at(u + 1, v), at(u + 1, v + 1), at(u, v + 1)});
            }
        }
    }
}

}  // namespace

SkinProbe::SkinProbe(const DressedFigure& figure, const Coverage& coverage)
    : figure_(figure), coverage_(coverage), posed_(figure), rest_(figure), rays_(posed_) {
    // The pieces first, since they hide the most.
    for (std::size_t layer = kSkinLayer + 1; layer < figure.layers.size(); ++layer) {
        all_layers_.push_back(layer);
        const FigureLayer& own = figure.layers[layer];
        if (!coverage.cloak_sides[layer].empty() &&
            bounds(std::span(figure.vertices.rest).first(own.end_vertex).subspan(own.first_vertex))
                    .longest_side() > kLongCloak * figure.scale) {
            outer_layers_.push_back(layer);
        }
    }
    all_layers_.push_back(kSkinLayer);
    outer_layers_.push_back(kSkinLayer);
}

SkinPoint SkinProbe::centre_of(std::uint32_t patch) const {
    const SkinPatch& own = coverage_.patches[patch];
    const TreeTriangle corners = posed_.corners(kSkinLayer, own.face);
    return {own.face, point_of_face(corners, own.centre()), unit_normal_of(corners)};
}

bool SkinProbe::has_cloth_beneath(std::size_t layer, const SkinPoint& point) {
    return rays_.way_to_core(layer, point) || rays_.is_over(layer, point);
}

bool SkinProbe::has_cloth_above(std::size_t layer, const SkinPoint& point, std::uint32_t patch) {
    return rays_.is_under(layer, point,
                          coverage_.layers[layer][patch].gap + kClothLift * figure_.scale);
}

bool SkinProbe::has_other_piece_above(std::size_t layer, const SkinPoint& point) {
    return std::ranges::any_of(all_layers_, [&](std::size_t other) {
        return other != layer && other != kSkinLayer &&
               rays_.is_under(other, point, kCloseOver * figure_.scale);
    });
}

// A cuff or a plate may rise far off its skin, while a fold from elsewhere is buried under that. So
// with cloth on both sides, it goes by which of them lay nearer at rest.
bool SkinProbe::is_in_lifted_cloth(std::size_t layer, const SkinPoint& point, std::uint32_t patch) {
    const Vec3 at_rest =
        point_of_face(rest_.corners(kSkinLayer, point.face), coverage_.patches[patch].centre());
    const auto least_at_rest = [&](const Vec3& way) {
        double least = kInfinity;
        for (const LineHit& hit : posed_.tree(layer).line_hits(point.position, way, 0, 1)) {
            const auto [a, b, c] = rest_.corners(layer, hit.point.triangle);
            least = std::min(least, glm::distance(Mat3(a, b, c) * hit.point.weights, at_rest));
        }
        return least;
    };
    const Vec3 up = point.normal * (kLoosestCloth * figure_.scale);
    const double above = least_at_rest(up);
    return above < kInfinity && above < least_at_rest(-up) &&
           above < least_at_rest(posed_.core_near(point.face, point.position) - point.position);
}

// Also finds the face's peaks, and whether it is crossed.
bool SkinProbe::is_through(Site& site) {
    const TriangleTree& cloth = posed_.tree(site.layer);
    peaks_.clear();
    site.normal = unit_normal_of(site.corners);
    if (site.normal == Vec3(0) || posed_.has_vanished(site.layer)) {
        return false;
    }
    const auto add_peak = [this](const Vec3& peak) {
        if (std::ranges::none_of(peaks_, [&](const Vec3& known) {
                return glm::distance(known, peak) < kPeakSpacing;
            })) {
            peaks_.push_back(peak);
        }
    };
    const std::span<const SkinPatch> patches(
        coverage_.patches.begin() + coverage_.first_patch[site.face],
        coverage_.patches.begin() + coverage_.first_patch[site.face + 1]);
    cloth.find_in_box(bounds(site.corners), found_);
    for (const std::uint32_t triangle : found_) {
        if (const std::optional<Vec3> peak = peak_over(site.corners, cloth.corners(triangle))) {
            site.cloth = triangle;
            site.is_crossed = true;
            add_peak(*peak);
            if (patches.size() <= kMostPatchesToAPeak || site.counts_hems) {
                continue;
            }
            for (const SkinPatch& patch : patches) {
                if (const auto own =
                        peak_over(corners_of_patch(site.corners, patch), cloth.corners(triangle))) {
                    add_peak(*own);
                }
            }
        }
    }
    if (site.is_crossed) {
        return true;
    }
    std::uint32_t seen = 0;
    for (std::uint32_t patch = coverage_.first_patch[site.face];
         patch < coverage_.first_patch[site.face + 1]; ++patch) {
        if ((coverage_.layers[site.layer][patch].may_show() ||
             !coverage_.cloak_sides[site.layer].empty()) &&
            seen++ % kPatchStride == 0 &&
            has_cloth_beneath(
                site.layer,
                {site.face, point_of_face(site.corners, coverage_.patches[patch].centre()),
                 site.normal})) {
            return true;
        }
    }
    return false;
}

double SkinProbe::distance_to_cloth(Site& site, const Vec3& point, double near_enough) {
    const TriangleTree::Nearest nearest =
        posed_.tree(site.layer).nearest(point, site.cloth, near_enough * near_enough);
    site.cloth = nearest.triangle;
    return std::sqrt(nearest.squared_distance);
}

// The patch that, at rest, is nearest to the point of cloth that is now nearest to `position`.
std::uint32_t SkinProbe::patch_under_cloth(const Site& site, const Vec3& position) {
    const TriangleTree& cloth = posed_.tree(site.layer);
    const auto [a, b, c] = rest_.corners(site.layer, cloth.given_number(site.cloth));
    const Vec3 at_rest = Mat3(a, b, c) * nearest_cloth_weights(cloth.corners(site.cloth), position);
    const TriangleTree& skin = rest_.tree(kSkinLayer);
    const std::uint32_t face = skin.given_number(skin.nearest(at_rest, site.face).triangle);
    return coverage_.patch_near(face, rest_.corners(kSkinLayer, face), at_rest);
}

// It goes by the cloth that the skin is through, since a rim may slide along the skin.
bool SkinProbe::is_at_opening(const Site& site, const Vec3& position, std::uint32_t patch) {
    const std::vector<PatchCover>& covers = coverage_.layers[site.layer];
    const std::uint32_t under = patch_under_cloth(site, position);
    const bool same_shell =
        figure_.faces[coverage_.patches[under].face].shell == figure_.faces[site.face].shell;
    const Cover cloth = covers[same_shell ? under : patch].cover;
    const PatchCover& own = covers[patch];
    // The middle of a strap is a rim to all but the skin that it lay on.
    if (own.cover != Cover::kHem) {
        return cloth != Cover::kApart && cloth != Cover::kCovered &&
               !(cloth == Cover::kNarrow && own.cover == Cover::kNarrow);
    }
    // With cloth between it and the opening, it is a hole beside the rim.
    if (own.outward != patch &&
        rays_.is_under(site.layer, centre_of(own.outward), kOverHole * figure_.scale)) {
        return false;
    }
    const SkinPoint inward = centre_of(own.inward);
    return !site.counts_hems || has_cloth_above(site.layer, inward, own.inward) ||
           !has_cloth_beneath(site.layer, inward);
}

// 0 unless the nearest cloth is a cloak's, which the skin is through and on the outer side of.
double SkinProbe::depth_beyond_cloak(Site& site, const SkinPoint& point) {
    const std::vector<std::int8_t>& sides = coverage_.cloak_sides[site.layer];
    if (sides.empty()) {
        return 0;
    }
    const double depth = distance_to_cloth(site, point.position, 0);
    const TriangleTree& cloth = posed_.tree(site.layer);
    const TreeTriangle& corners = cloth.corners(site.cloth);
    // Beside the cloak's edge, a point is far less high over the cloth than it is distant.
    const double height = sides[cloth.given_number(site.cloth)] *
                          glm::dot(unit_normal_of(corners), point.position - corners[0]);
    return height > std::max(depth / 2, kLeastShownDepth) &&
                   (site.is_crossed || rays_.is_over(site.layer, point)) &&
                   rays_.can_be_seen(point, std::ranges::count(outer_layers_, site.layer) > 0
                                                ? outer_layers_
                                                : all_layers_)
               ? depth
               : 0;
}

// 0 unless the point shows, and is deeper than `least`. The quickest tests come first.
double SkinProbe::shown_depth(Site& site, const Vec3& position, std::uint32_t patch, double least) {
    const SkinPoint point{site.face, position, site.normal};
    if (least > 0 && distance_to_cloth(site, position, least) <= least) {
        return 0;
    }
    if (const double depth = depth_beyond_cloak(site, point); depth > 0) {
        return depth;
    }
    const PatchCover& own = coverage_.layers[site.layer][patch];
    if (!own.may_show() || has_cloth_above(site.layer, point, patch) ||
        has_other_piece_above(site.layer, point)) {
        return 0;
    }
    // A leg that is right through a skirt has no cloth straight under it, nor any over it. Nor has
    // skin by a fold up a cuff, but that is not in the open.
    const auto is_right_through = [&] {
        return site.is_crossed && own.cover == Cover::kCovered &&
               !rays_.is_under(site.layer, point, kLoosestCloth * figure_.scale) &&
               rays_.open_lines(point, all_layers_, kLinesInTheOpen).size() == kLinesInTheOpen;
    };
    if (!(has_cloth_beneath(site.layer, point) || is_right_through()) ||
        is_in_lifted_cloth(site.layer, point, patch)) {
        return 0;
    }
    const double depth = distance_to_cloth(site, position, 0);
    if (depth < kLeastShownDepth) {
        return 0;
    }
    const bool is_hole = (own.is_covered() && !is_at_opening(site, position, patch)) ||
                         (depth >= kLeastIsland * figure_.scale &&
                          is_on_island(posed_, site.layer, point, site.cloth));
    return is_hole && rays_.can_be_seen(point, all_layers_) ? depth : 0;
}

FaceReading SkinProbe::read(std::size_t layer, std::uint32_t face, double least,
                            std::uint32_t cloth) {
    Site site{
        .layer = layer, .face = face, .corners = posed_.corners(kSkinLayer, face), .cloth = cloth};
    const auto& [a, b, c] = site.corners;
    const Vec3 centre = centre_of_face(site.corners);
    if (least > 0) {
        // The distance to one triangle is convex, so over the face it is greatest at a corner.
        const double radius = std::max(
            {glm::distance(a, centre), glm::distance(b, centre), glm::distance(c, centre)});
        const double enough = std::max(0.0, least - radius);
        if (distance_to_cloth(site, centre, enough) <= enough ||
            std::ranges::all_of(site.corners, [&](const Vec3& corner) {
                return squared_distance_to(posed_.tree(layer).corners(site.cloth), corner) <=
                       least * least;
            })) {
            return {.is_through = true, .cloth = site.cloth};
        }
    }
    if (!is_through(site)) {
        return {.cloth = site.cloth};
    }
    FaceReading reading{.is_through = true};
    const auto measure = [&](const Vec3& position, std::uint32_t patch) {
        const double depth = shown_depth(site, position, patch, std::max(least, reading.depth));
        if (depth > reading.depth) {
            reading.depth = depth;
            reading.point = position;
        }
    };
    if (!site.is_crossed || least > 0) {
        peaks_.insert(peaks_.end(), site.corners.begin(), site.corners.end());
    }
    for (const Vec3& peak : peaks_) {
        const Vec3 position = peak + kPeakInset * unit_or_zero(centre - peak);
        measure(position, coverage_.patch_near(face, site.corners, position));
    }
    for (std::uint32_t patch = coverage_.first_patch[face]; patch < coverage_.first_patch[face + 1];
         ++patch) {
        measure(point_of_face(site.corners, coverage_.patches[patch].centre()), patch);
    }
    if (!site.is_crossed) {
        (void)distance_to_cloth(site, centre, 0);
    }
    reading.cloth = site.cloth;
    return reading;
}

bool SkinProbe::is_plainly_under(std::size_t layer, std::uint32_t face) {
    const TreeTriangle corners = posed_.corners(kSkinLayer, face);
    return !rays_.is_crossed(layer, corners) &&
           rays_.is_under(layer, {face, centre_of_face(corners), unit_normal_of(corners)},
                          kPlainlyOver * figure_.scale);
}

FaceReading SkinProbe::glance(std::size_t layer, std::uint32_t face) {
    Site site{.layer = layer, .face = face, .corners = posed_.corners(kSkinLayer, face)};
    const TriangleTree& cloth = posed_.tree(layer);
    cloth.find_in_box(bounds(site.corners), found_);
    FaceReading reading;
    for (const std::uint32_t triangle : found_) {
        const std::optional<Vec3> peak = peak_over(site.corners, cloth.corners(triangle));
        if (!peak) {
            continue;
        }
        reading.is_through = true;
        site.cloth = triangle;
        const SkinPoint point{
            face, *peak + kPeakInset * unit_or_zero(centre_of_face(site.corners) - *peak),
            unit_normal_of(site.corners)};
        const std::uint32_t patch = coverage_.patch_near(face, site.corners, point.position);
        const auto is_rim = [&] {
            const Cover cover =
                coverage_.layers[layer][patch_under_cloth(site, point.position)].cover;
            return cover != Cover::kCovered && cover != Cover::kApart;
        };
        const PatchCover& own = coverage_.layers[layer][patch];
        if (own.may_show() && !has_cloth_above(layer, point, patch) &&
            ((own.cover > Cover::kHem && !is_rim()) ||
             is_on_island(posed_, layer, point, triangle)) &&
            !rays_.open_lines(point, all_layers_, 1).empty() &&
            !has_other_piece_above(layer, point) && !is_in_lifted_cloth(layer, point, patch)) {
            return {true, std::max(distance_to_cloth(site, point.position, 0), kLeastShownDepth),
                    point.position, site.cloth};
        }
    }
    return reading;
}

ShownSkin SkinProbe::shown_on(std::size_t layer, std::span<const std::uint32_t> faces) {
    ShownSkin shown;
    Site site;
    for (const std::uint32_t face : faces) {
        site = {.layer = layer,
                .face = face,
                .corners = posed_.corners(kSkinLayer, face),
                .counts_hems = true,
                .cloth = site.cloth};
        if (!is_through(site)) {
            continue;
        }
        const std::size_t before = shown.mesh.triangles.size();
        for (std::uint32_t patch = coverage_.first_patch[face];
             patch < coverage_.first_patch[face + 1]; ++patch) {
            const TreeTriangle whole = corners_of_patch(site.corners, coverage_.patches[patch]);
            const Vec3 middle = centre_of_face(whole);
            const double radius =
                std::max({glm::distance(whole[0], middle), glm::distance(whole[1], middle),
                          glm::distance(whole[2], middle)});
            const bool is_cut = site.is_crossed && distance_to_cloth(site, middle, 0) < radius;
            for_each_cell_of(whole, is_cut ? kCrossedRows : 1, [&](const TreeTriangle& cell) {
                const auto& [a, b, c] = cell;
                if (shown_depth(site, centre_of_face(cell), patch, 0) > 0) {
                    const auto next = static_cast<std::uint32_t>(shown.mesh.positions.size());
                    shown.mesh.positions.insert(shown.mesh.positions.end(), {a, b, c});
                    shown.mesh.triangles.push_back({next, next + 1, next + 2});
                    shown.area += glm::length(glm::cross(b - a, c - a)) / 2;
                }
            });
        }
        if (shown.mesh.triangles.size() > before) {
            shown.faces.push_back(face);
        }
    }
    return shown;
}

std::vector<Vec3> SkinProbe::open_lines(const Vec3& point) {
    const TriangleTree& skin = posed_.tree(kSkinLayer);
    const std::uint32_t nearest = skin.nearest(point).triangle;
    const SkinPoint on{skin.given_number(nearest), point, unit_normal_of(skin.corners(nearest))};
    const std::vector<Vec3> lines = rays_.open_lines(on, all_layers_, SkinRays::kSightLines);
    return lines.empty() ? rays_.open_lines(on, outer_layers_, SkinRays::kSightLines) : lines;
}

std::vector<std::uint32_t> SkinProbe::faces_near(const Vec3& point, double distance) {
    const TriangleTree& skin = posed_.tree(kSkinLayer);
    skin.find_in_box({point - distance, point + distance}, found_);
    std::vector<std::uint32_t> faces;
    for (const std::uint32_t triangle : found_) {
        if (squared_distance_to(skin.corners(triangle), point) <= distance * distance) {
            faces.push_back(skin.given_number(triangle));
        }
    }
    return faces;
}

}  // namespace haft
