#include "geometry/cover/coverage.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <functional>

#include "geometry/cover/cloaks.h"
#include "geometry/cover/skin_rays.h"
#include "geometry/math/disjoint_sets.h"
#include "geometry/query/point_tree.h"

namespace haft {
namespace {

// In metres, on a person.
constexpr double kLongestPatch = 0.015;
constexpr double kHemWidth = 0.025;
constexpr double kCloseSkin = 0.08;
constexpr double kSnugHem = 0.015;  // A looser one folds, and so cannot be told to have a hole.
constexpr double kLeastHoleToRim = 0.012;  // Patches do not tell a nearer hole from a notch.

// Cloth is over the skin that is no further from it than this many times the nearest skin, plus the
// slack. So a bare arm is not covered by the side of a jerkin, for all that it faces it.
constexpr double kCoverRatio = 3;
constexpr double kCoverSlack = 0.015;

// The cosine beyond which two patches are on opposite sides of a limb or of a gap.
constexpr double kSameSide = -0.3;

// A patch lies between another and an opening if it is no more than this fraction as far from it.
constexpr double kTowardOpening = 0.65;

constexpr int kMostPatchHalvings = 20;

// Skin is of another limb than some cloth if the way along the skeleton to each bone that moves the
// cloth has this many joints, and this share of the body's size. A finger in a mitten has too short
// a way, and a knee in a skirt too few joints.
constexpr int kJointsToOtherLimb = 3;
constexpr double kWayToOtherLimb = 0.15;
constexpr double kLeastClothWeight = 0.1;
constexpr double kClothOnItsLimb = 0.08;  // In metres, on a person. Looser cloth is a cloak.

struct SkeletonWay {
    int joints = 0;
    double length = 0;
};

// Nodes in separate trees have none.
SkeletonWay way_along_skeleton(const DressedFigure& figure, int one, int other) {
    SkeletonWay way;
    while (one != other) {
        int& later = one > other ? one : other;
        const int parent = figure.parents[later];
        if (parent == kNone) {
            return {};
        }
        ++way.joints;
        way.length += glm::distance(figure.joints[later], figure.joints[parent]);
        later = parent;
    }
    return way;
}

void add_skin_patches(std::vector<SkinPatch>& patches, const TreeTriangle& face, SkinPatch patch,
                      double longest, int halvings) {
    const auto length = [&](std::size_t edge) {
        return glm::distance(point_of_face(face, patch.corners[edge]),
                             point_of_face(face, patch.corners[(edge + 1) % 3]));
    };
    const std::array lengths{length(0), length(1), length(2)};
    const auto edge = static_cast<std::size_t>(std::ranges::max_element(lengths) - lengths.begin());
    if (!(lengths[edge] > longest) || halvings == 0) {
        patches.push_back(patch);
        return;
    }
    const glm::vec2 middle = (patch.corners[edge] + patch.corners[(edge + 1) % 3]) / 2.0F;
    SkinPatch other = patch;
    patch.corners[edge] = other.corners[(edge + 1) % 3] = middle;
    add_skin_patches(patches, face, patch, longest, halvings - 1);
    add_skin_patches(patches, face, other, longest, halvings - 1);
}

class CoverFinder {
public:
    CoverFinder(const DressedFigure& figure, std::span<const SkinPoint> points, std::size_t layer)
        : figure_(figure),
          points_(points),
          layer_(layer),
          hiders_{layer, kSkinLayer},
          posed_(figure),
          rays_(posed_),
          covers_(points.size()),
          is_beyond_(points.size()),
          body_size_(
              bounds(std::span(figure.vertices.rest).first(figure.layers[kSkinLayer].end_vertex))
                  .longest_side()) {}

    std::vector<PatchCover> find() {
        const FigureLayer& piece = figure_.layers[layer_];
        const Box box =
            bounds(std::span(figure_.vertices.rest)
                       .subspan(piece.first_vertex, piece.end_vertex - piece.first_vertex));
        for (std::uint32_t patch = 0; patch < points_.size(); ++patch) {
            const Vec3& position = points_[patch].position;
            if (glm::distance(position, glm::clamp(position, box.min, box.max)) <=
                kLoosestCloth * figure_.scale) {
                near_.push_back(patch);
                classify(patch);
            }
        }
        cover_what_sticks_out();
        uncover_other_limbs();
        find_hems();
        find_close_skin();
        return std::move(covers_);
    }

private:
    void classify(std::uint32_t patch) {
        const SkinPoint& point = points_[patch];
        const std::vector<LineHit> above = posed_.tree(layer_).line_hits(
            point.position, point.normal, 0, kLoosestCloth * figure_.scale);
        double gap = -1;
        for (const LineHit& hit : above) {
            gap = hit.along > gap && is_own_cloth(point, hit.along) ? hit.along : gap;
        }
        if (gap >= 0 || (!above.empty() && is_hidden_by_piece(point))) {
            covers_[patch] = {
                .cover = Cover::kCovered,
                .gap = static_cast<float>(gap >= 0 ? gap : kCoverSlack * figure_.scale)};
        } else if (rays_.is_over(layer_, point)) {
            covers_[patch].cover = Cover::kCovered;
        } else if (const std::optional<double> along = rays_.way_to_core(layer_, point)) {
            const Vec3 way = posed_.core_near(point.face, point.position) - point.position;
            if (rays_.stays_inside(point, glm::normalize(way), *along)) {
                covers_[patch].cover = Cover::kCovered;
            } else {
                is_beyond_[patch] = true;
            }
        }
    }

    bool is_own_cloth(const SkinPoint& point, double gap) {
        const double rival = (gap - kCoverSlack * figure_.scale) / kCoverRatio;
        return rival <= 0 ||
               posed_.tree(kSkinLayer)
                       .nearest(point.position + gap * point.normal, point.face, rival * rival)
                       .squared_distance > rival * rival;
    }

    // As an armpit is, which is further from its sleeve than the arm around it.
    bool is_hidden_by_piece(const SkinPoint& point) { return !rays_.can_be_seen(point, hiders_); }

    // Skin that has the piece between it and its core, but not inside it, is an ear or a lock of
    // hair if it leads to where the piece crosses the skin. Otherwise it hangs in front of it.
    void cover_what_sticks_out() {
        const std::vector<Triangle>& triangles = figure_.layers[kSkinLayer].triangles;
        std::vector<std::uint32_t> faces;
        for (const std::uint32_t patch : near_) {
            const std::uint32_t face = points_[patch].face;
            const bool is_outside =
                is_beyond_[patch] || (covers_[patch].is_covered() && covers_[patch].gap == 0);
            if (is_outside && (faces.empty() || faces.back() != face)) {
                faces.push_back(face);
            }
        }
        DisjointSets joined(figure_.layers[kSkinLayer].end_vertex);
        for (const std::uint32_t face : faces) {
            joined.join(triangles[face][0], triangles[face][1]);
            joined.join(triangles[face][0], triangles[face][2]);
        }
        std::vector<bool> is_rooted(figure_.layers[kSkinLayer].end_vertex);
        for (const std::uint32_t face : faces) {
            const std::uint32_t root = joined.root(triangles[face][0]);
            is_rooted[root] =
                is_rooted[root] || rays_.is_crossed(layer_, posed_.corners(kSkinLayer, face));
        }
        for (const std::uint32_t patch : near_) {
            if (is_beyond_[patch] && is_rooted[joined.root(triangles[points_[patch].face][0])]) {
                covers_[patch].cover = Cover::kCovered;
            }
        }
    }

    // The bones that move a triangle of the piece's tree.
    std::vector<int> movers_of(std::uint32_t cloth) {
        std::vector<int> movers;
        for (const std::uint32_t vertex :
             figure_.layers[layer_].triangles[posed_.tree(layer_).given_number(cloth)]) {
            for (const auto& [deformer, value] : figure_.vertices.terms_of(vertex)) {
                if (value.w >= kLeastClothWeight) {
                    movers.push_back(figure_.vertices.deformers[deformer].node);
                }
            }
        }
        return movers;
    }

    [[nodiscard]] bool is_of_other_limb(const SkinPoint& point, std::span<const int> movers) const {
        return std::ranges::all_of(movers, [&](int node) {
            const SkeletonWay way =
                way_along_skeleton(figure_, node, figure_.faces[point.face].bone);
            return way.joints >= kJointsToOtherLimb && way.length >= kWayToOtherLimb * body_size_;
        });
    }

    // Whether the nearest cloth is worn by another limb, as trousers are beside a hand.
    bool lies_beside(const SkinPoint& point) {
        const TriangleTree& cloth = posed_.tree(layer_);
        const std::uint32_t nearest = cloth.nearest(point.position).triangle;
        const std::vector<int> movers = movers_of(nearest);
        if (!is_of_other_limb(point, movers)) {
            return false;
        }
        const double reach = kClothOnItsLimb * figure_.scale;
        const TriangleTree& skin = posed_.tree(kSkinLayer);
        Box around;
        around.add(point.position - 2 * reach);
        around.add(point.position + 2 * reach);
        skin.find_in_box(around, found_);
        const TreeTriangle& corners = cloth.corners(nearest);
        const Vec3 middle = (corners[0] + corners[1] + corners[2]) / 3.0;
        return std::ranges::any_of(found_, [&](std::uint32_t face) {
            return std::ranges::count(movers, figure_.faces[skin.given_number(face)].bone) > 0 &&
                   squared_distance_to(skin.corners(face), middle) <= reach * reach;
        });
    }

    // Such skin is no opening either, so the cloth beside it does not become a rim.
    void uncover_other_limbs() {
        for (const std::uint32_t patch : near_) {
            if (covers_[patch].is_covered() && lies_beside(points_[patch])) {
                covers_[patch] = {};
                is_beyond_[patch] = true;
            }
        }
    }

    void find_close_skin() {
        const double reach = kCloseSkin * figure_.scale;
        TriangleTree::Nearest nearest;
        for (const std::uint32_t patch : near_) {
            if (!covers_[patch].is_covered() && !is_beyond_[patch]) {
                const SkinPoint& point = points_[patch];
                nearest = posed_.tree(layer_).nearest(point.position, nearest.triangle);
                covers_[patch].is_close = nearest.squared_distance <= reach * reach &&
                                          !is_of_other_limb(point, movers_of(nearest.triangle));
            }
        }
    }

    [[nodiscard]] bool are_side_by_side(std::uint32_t one, std::uint32_t other) const {
        return figure_.faces[points_[one].face].shell == figure_.faces[points_[other].face].shell &&
               glm::dot(points_[one].normal, points_[other].normal) > kSameSide;
    }

    void find_hems() {
        std::vector<std::uint32_t> covered;
        std::vector<Vec3> positions;
        for (const std::uint32_t patch : near_) {
            if (covers_[patch].is_covered()) {
                covered.push_back(patch);
                positions.push_back(points_[patch].position);
            }
        }
        if (covered.empty()) {
            return;
        }
        const PointTree tree(positions);
        const double width = kHemWidth * figure_.scale;
        std::vector<double> distances(covered.size(), kInfinity);
        std::vector<std::uint32_t> openings(covered.size());
        for (const std::uint32_t patch : near_) {
            const SkinPoint& point = points_[patch];
            if (covers_[patch].is_covered() || is_beyond_[patch]) {
                continue;
            }
            tree.find_near(point.position, point.position, width, found_);
            if (found_.empty() || !rays_.can_be_seen(point, hiders_)) {
                continue;
            }
            covers_[patch].cover = Cover::kOpening;
            tree.find_near(point.position, point.position, 2 * width, found_);
            for (const std::uint32_t at : found_) {
                const double distance = glm::distance(point.position, positions[at]);
                if (distance < distances[at] && are_side_by_side(patch, covered[at])) {
                    distances[at] = distance;
                    openings[at] = patch;
                }
            }
        }
        // A hem takes no more than the outer half of what is covered, so a strap has a middle.
        for (std::size_t at = 0; at < covered.size(); ++at) {
            if (distances[at] > width) {
                continue;
            }
            tree.find_near(positions[at], positions[at],
                           distances[at] + kLongestPatch * figure_.scale, found_);
            const Vec3 halfway = (positions[at] + points_[openings[at]].position) / 2.0;
            std::size_t outward = at;
            std::size_t inward = at;
            for (const std::uint32_t other : found_) {
                if (are_side_by_side(covered[at], covered[other])) {
                    inward = distances[other] > distances[inward] ? other : inward;
                    if (distances[other] < kTowardOpening * distances[at] &&
                        glm::distance(positions[other], halfway) <
                            glm::distance(positions[outward], halfway)) {
                        outward = other;
                    }
                }
            }
            if (distances[inward] >= 2 * distances[at]) {
                PatchCover& hem = covers_[covered[at]];
                const bool has_room = distances[at] >= kLeastHoleToRim * figure_.scale &&
                                      hem.gap <= kSnugHem * figure_.scale;
                hem.cover = Cover::kHem;
                hem.outward = covered[has_room ? outward : at];
                hem.inward = covered[inward];
            } else {
                covers_[covered[at]].cover = Cover::kNarrow;
            }
        }
    }

    const DressedFigure& figure_;
    std::span<const SkinPoint> points_;  // By patch.
    std::size_t layer_;
    std::array<std::size_t, 2> hiders_;
    PosedFigure posed_;
    SkinRays rays_;
    std::vector<PatchCover> covers_;
    std::vector<bool> is_beyond_;
    double body_size_;
    std::vector<std::uint32_t> near_;  // The patches that the piece could reach.
    std::vector<std::uint32_t> found_;
};

}  // namespace

std::uint32_t Coverage::patch_near(std::uint32_t face, const TreeTriangle& corners,
                                   const Vec3& point) const {
    std::uint32_t nearest = first_patch[face];
    double least = kInfinity;
    for (std::uint32_t patch = first_patch[face]; patch < first_patch[face + 1]; ++patch) {
        const Vec3 offset = point_of_face(corners, patches[patch].centre()) - point;
        if (glm::dot(offset, offset) < least) {
            least = glm::dot(offset, offset);
            nearest = patch;
        }
    }
    return nearest;
}

bool Coverage::covers(std::size_t layer, std::uint32_t face) const {
    return std::any_of(layers[layer].begin() + first_patch[face],
                       layers[layer].begin() + first_patch[face + 1],
                       std::mem_fn(&PatchCover::is_covered));
}

std::vector<std::uint32_t> Coverage::faces_under(std::size_t layer) const {
    std::vector<std::uint32_t> faces;
    for (std::size_t patch = 0; patch < layers[layer].size(); ++patch) {
        const std::uint32_t face = patches[patch].face;
        if (layers[layer][patch].may_show() && (faces.empty() || faces.back() != face)) {
            faces.push_back(face);
        }
    }
    return faces;
}

Coverage find_coverage(const DressedFigure& figure, std::span<const std::size_t> layers) {
    Coverage coverage{.first_patch = {0}};
    const PosedFigure rest(figure);
    std::vector<SkinPoint> points;
    for (std::uint32_t face = 0; face < figure.faces.size(); ++face) {
        const TreeTriangle corners = rest.corners(kSkinLayer, face);
        add_skin_patches(coverage.patches, corners, {face, {{{0, 0}, {1, 0}, {0, 1}}}},
                         kLongestPatch * figure.scale, kMostPatchHalvings);
        coverage.first_patch.push_back(static_cast<std::uint32_t>(coverage.patches.size()));
        const Vec3 normal = unit_normal_of(corners);
        while (points.size() < coverage.patches.size()) {
            points.push_back(
                {face, point_of_face(corners, coverage.patches[points.size()].centre()), normal});
        }
    }
    coverage.layers.resize(figure.layers.size());
    coverage.cloak_sides.resize(figure.layers.size());
    tbb::parallel_for(std::size_t{0}, layers.size(), [&](std::size_t at) {
        coverage.layers[layers[at]] = CoverFinder(figure, points, layers[at]).find();
        coverage.cloak_sides[layers[at]] = find_cloak_sides(figure, layers[at]);
    });
    return coverage;
}

}  // namespace haft
