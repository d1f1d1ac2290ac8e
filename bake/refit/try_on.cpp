#include "bake/refit/try_on.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "asset/item/skinning.h"
#include "bake/refit/bind_pose.h"
#include "bake/refit/outer_skin.h"
#include "bake/refit/vectors.h"
#include "bake/texture/detail.h"
#include "bake/texture/texels.h"
#include "core/parallel.h"
#include "geometry/cover/skin_probe.h"
#include "geometry/surface/prepare.h"

namespace haft::bake::refit {
namespace {

constexpr std::size_t kTrialsToARun = 8;
// As in SkinProbe: skin is under its piece while that has risen by no more than the first, and
// under any other that is within the second.
constexpr double kRisenClothMetres = 0.015;
constexpr double kOtherPieceMetres = 0.01;

constexpr double kPeakInset = 0.002;        // Of the way to the centre of its face.
constexpr double kClothAboutMetres = 0.03;  // How far over or under a face its cloth is sought.

/// The cloth's triangles from `first` to `end`, over the body's nodes.
RiggedSurface piece_surface(const Cloth& cloth, std::uint32_t first, std::uint32_t end,
                            const Model& body, const Pose& bind) {
    Skin skin;
    for (int node = 0; node < std::ssize(body.nodes); ++node) {
        skin.joints.push_back(node);
        skin.joint_from_mesh.push_back(inverse_or_identity(bind.world_from_node[node]));
    }
    Primitive piece{.node = 0, .skin = 0, .influences_per_vertex = kGarmentInfluences};
    std::vector<int> numbers(cloth.positions.size(), kNone);
    for (std::uint32_t at = first; at < end; ++at) {
        for (std::uint32_t& vertex : piece.mesh.triangles.emplace_back(cloth.triangles[at])) {
            if (numbers[vertex] == kNone) {
                numbers[vertex] = static_cast<int>(piece.mesh.positions.size());
                piece.mesh.positions.push_back(cloth.positions[vertex]);
                for (const auto& [node, weight] : cloth.weights[vertex]) {
                    piece.influences.push_back(
                        {static_cast<std::uint32_t>(node), static_cast<float>(weight)});
                }
                piece.influences.resize(piece.mesh.positions.size() * kGarmentInfluences);
            }
            vertex = numbers[vertex];
        }
    }
    return prepare_surface(
        {.nodes = body.nodes, .primitives = {std::move(piece)}, .skins = {std::move(skin)}}, {},
        Openings::kCapSnug);
}

/// Only in poses. The figure at rest stays as it is, since that decides what is a rim.
DressedFigure with_skin_swollen(DressedFigure figure, const Pose& rest, double margin) {
    RiggedSurface& vertices = figure.vertices;
    std::vector<Mat3> local_from_world;
    local_from_world.reserve(vertices.deformers.size());
    for (const Deformer& deformer : vertices.deformers) {
        local_from_world.emplace_back(inverse_or_identity(world_from_deformer(deformer, rest)));
    }
    const FigureLayer& skin = figure.layers[kSkinLayer];
    const std::vector<Vec3> normals = vertex_normals(vertices.rest, skin.triangles);
    for (std::uint32_t vertex = skin.first_vertex; vertex < skin.end_vertex; ++vertex) {
        for (std::uint32_t at = vertices.first_term[vertex]; at < vertices.first_term[vertex + 1];
             ++at) {
            auto& [deformer, value] = vertices.terms[at];
            value += Vec4(local_from_world[deformer] * normals[vertex] * (margin * value.w), 0);
        }
    }
    return figure;
}

/// Where a triangle of cloth that crosses a face is deepest under it.
struct ClothCrossing {
    Vec3 peak{0};
    std::uint32_t cloth = 0;  ///< As its layer numbers it.
};

/// Quick looks at one face at a time, which a SkinProbe does not offer.
class FaceGlance {
public:
    FaceGlance(const DressedFigure& figure, const Coverage& coverage)
        : coverage_(coverage), posed_(figure), rays_(posed_), layers_(figure.layers.size()) {
        std::iota(layers_.rbegin(), layers_.rend(), kSkinLayer);
    }

    [[nodiscard]] PosedFigure& posed() { return posed_; }

    void look_at(const CoveredFace& where) {
        where_ = where;
        const TriangleTree& cloth = posed_.tree(where.layer);
        corners_ = posed_.corners(kSkinLayer, where.face);
        cloth.find_in_box(bounds(corners_), found_);
        crossings_.clear();
        for (const std::uint32_t triangle : found_) {
            if (const std::optional<Vec3> peak = peak_over(corners_, cloth.corners(triangle))) {
                crossings_.push_back({*peak, cloth.given_number(triangle)});
            }
        }
    }

    [[nodiscard]] bool is_crossed() const { return !crossings_.empty(); }

    /// Most faces are, and this is several times as quick as a probe.
    [[nodiscard]] bool is_plainly_under() {
        return !is_crossed() &&
               rays_.is_under(where_.layer, {where_.face, centre(), unit_normal_of(corners_)},
                              kClothAboutMetres * posed_.figure().scale);
    }

    /// A point that is through cloth which is no rim, and that even one line of sight reaches. The
    /// check wants two, but in a slit the second comes and goes between any two poses.
    [[nodiscard]] std::optional<Vec3> glimpse() {
        const double scale = posed_.figure().scale;
        for (const auto& [peak, cloth] : crossings_) {
            const haft::SkinPoint point{where_.face, glm::mix(peak, centre(), kPeakInset),
                                        unit_normal_of(corners_)};
            const PatchCover& own = coverage_.layers[where_.layer][coverage_.patch_near(
                where_.face, corners_, point.position)];
            if (own.is_covered() &&
                !rays_.is_under(where_.layer, point, own.gap + kRisenClothMetres * scale) &&
                !is_rim(cloth, point) && !rays_.open_lines(point, layers_, 1).empty() &&
                std::ranges::none_of(layers_, [&](std::size_t layer) {
                    return layer != kSkinLayer &&
                           rays_.is_under(layer, point, kOtherPieceMetres * scale);
                })) {
                return point.position;
            }
        }
        return std::nullopt;
    }

private:
    [[nodiscard]] Vec3 centre() const { return (corners_[0] + corners_[1] + corners_[2]) / 3.0; }

    /// Whether the cloth of a triangle that is under `point` lay over an opening at rest, or near
    /// one.
    [[nodiscard]] bool is_rim(std::uint32_t cloth, const haft::SkinPoint& point) const {
        const DressedFigure& figure = posed_.figure();
        const auto [a, b, c] = posed_.corners(where_.layer, cloth);
        const auto share = [&](const Vec3& one, const Vec3& other) {
            return std::abs(
                glm::dot(glm::cross(one - point.position, other - point.position), point.normal));
        };
        const Vec3 shares = Vec3(share(b, c), share(c, a), share(a, b)) + 1e-18;
        const Triangle& triangle = figure.layers[where_.layer].triangles[cloth];
        const Vec3 at_rest =
            blended_at(figure.vertices.rest, triangle, shares / (shares.x + shares.y + shares.z));
        const TriangleTree& skin = figure.layers[kSkinLayer].tree.front();
        const std::uint32_t under = skin.nearest(at_rest, where_.face).triangle;
        const Cover cover = coverage_
                                .layers[where_.layer][coverage_.patch_near(
                                    skin.given_number(under), skin.corners(under), at_rest)]
                                .cover;
        return cover != Cover::kCovered && cover != Cover::kApart;
    }

    const Coverage& coverage_;
    PosedFigure posed_;
    SkinRays rays_;
    std::vector<std::size_t> layers_;
    CoveredFace where_;
    TreeTriangle corners_{};
    std::vector<ClothCrossing> crossings_;
    std::vector<std::uint32_t> found_;
};

}  // namespace

TryOn::TryOn(const Cloth& cloth, const Model& body, const RiggedSurface& skin, const Pose& bind,
             double margin)
    : triangles_(cloth.triangles) {
    std::vector<RiggedSurface> surfaces(cloth.first_triangles.size() - 1);
    for_each_index(surfaces.size(), [&](std::size_t at) {
        surfaces[at] = piece_surface(cloth, cloth.first_triangles[at],
                                     cloth.first_triangles[at + 1], body, bind);
    });
    std::vector<WornSurface> pieces;
    for (std::size_t at = 0; at < surfaces.size(); ++at) {
        if (has_faces_to_dress(surfaces[at], false)) {
            pieces.push_back({&surfaces[at]});
            first_triangles_.push_back(cloth.first_triangles[at]);
        }
    }
    std::vector<std::size_t> layers(pieces.size());
    std::iota(layers.begin(), layers.end(), kSkinLayer + 1);
    figure_ = dress_figure(body, skin, pieces);
    coverage_ = find_coverage(figure_, layers);
    for (const std::size_t layer : layers) {
        for (const std::uint32_t face : coverage_.faces_under(layer)) {
            covered_.push_back({static_cast<std::uint32_t>(layer), face});
        }
    }
    const Pose rest = rest_pose(body);
    swollen_ = with_skin_swollen(figure_, rest, margin);
    const std::vector<Mat4> to_rest = motion_between(bind, rest);
    for (std::size_t at = 0; at < cloth.positions.size(); ++at) {
        at_rest_.push_back(
            transform_point(blended_matrix(cloth.weights[at], to_rest), cloth.positions[at]));
    }
}

std::vector<CoveredFace> TryOn::around(std::span<const CoveredFace> faces) const {
    const FigureLayer& skin = figure_.layers[kSkinLayer];
    std::vector<std::vector<bool>> marked(figure_.layers.size(),
                                          std::vector<bool>(skin.end_vertex));
    for (const auto& [layer, face] : faces) {
        for (const std::uint32_t vertex : skin.triangles[face]) {
            marked[layer][vertex] = true;
        }
    }
    std::vector<CoveredFace> beside = covered_;
    std::erase_if(beside, [&](const CoveredFace& one) {
        return std::ranges::none_of(skin.triangles[one.face], [&](std::uint32_t vertex) {
            return marked[one.layer][vertex];
        });
    });
    return beside;
}

std::vector<CoveredFace> TryOn::near(std::span<const std::uint32_t> vertices,
                                     double distance) const {
    const TriangleTree& skin = figure_.layers[kSkinLayer].tree.front();
    std::vector<bool> is_near(skin.size());
    std::vector<std::uint32_t> found;
    for (const std::uint32_t vertex : vertices) {
        skin.find_in_box({at_rest_[vertex] - distance, at_rest_[vertex] + distance}, found);
        for (const std::uint32_t triangle : found) {
            is_near[skin.given_number(triangle)] = true;
        }
    }
    std::vector<CoveredFace> faces = covered_;
    std::erase_if(faces, [&](const CoveredFace& one) { return !is_near[one.face]; });
    return faces;
}

ShownPoint TryOn::shown_point(PosedFigure& posed, const CoveredFace& where,
                              const Vec3& point) const {
    const TriangleTree& tree = posed.tree(where.layer);
    const Vec3 normal = unit_normal_of(posed.corners(kSkinLayer, where.face));
    const auto way_from = [&](const MeshPoint& place) {
        const auto [a, b, c] = posed.corners(where.layer, place.triangle);
        return point - Mat3(a, b, c) * place.weights;
    };
    MeshPoint place = nearest_mesh_point(tree, point);
    // In a crease the nearest cloth may be that of the other side, which is not under this skin.
    if (glm::dot(way_from(place), normal) < 0) {
        const std::vector<LineHit> under =
            tree.line_hits(point, -normal, 0, kClothAboutMetres * figure_.scale);
        if (!under.empty()) {
            place = std::ranges::min(under, {}, &LineHit::along).point;
        }
    }
    // The figure may have turned a triangle over, so its corners are matched by their places.
    const FigureLayer& layer = figure_.layers[where.layer];
    MeshPoint own{first_triangles_[where.layer - 1] + layer.sources[place.triangle]};
    for (int corner = 0; corner < 3; ++corner) {
        const Vec3& position = figure_.vertices.rest[layer.triangles[place.triangle][corner]];
        own.weights[std::ranges::min({0, 1, 2}, {}, [&](int other) {
            return glm::distance(at_rest_[triangles_[own.triangle][other]], position);
        })] += place.weights[corner];
    }
    return {.where = where, .cloth = own, .way = way_from(place)};
}

TrialResult TryOn::read_run(std::span<const Pose> poses, std::span<const TrialPose> trials,
                            std::span<const CoveredFace> faces) const {
    const DressedFigure& figure = trials.front().look == TrialLook::kSwollen ? swollen_ : figure_;
    SkinProbe probe(figure, coverage_);
    FaceGlance glance(figure, coverage_);
    std::vector<std::uint32_t> near_cloth(faces.size());
    TrialResult result;
    for (const TrialPose& trial : trials) {
        probe.set_pose(poses[trial.pose]);
        glance.posed().set_pose(poses[trial.pose]);
        for (std::size_t at = 0; at < faces.size(); ++at) {
            glance.look_at(faces[at]);
            FaceReading reading{.is_through = glance.is_crossed()};
            if (trial.look == TrialLook::kProbe && !glance.is_plainly_under()) {
                reading = probe.read(faces[at].layer, faces[at].face, 0, near_cloth[at]);
                near_cloth[at] = reading.cloth;
            }
            if (reading.is_through) {
                result.through.push_back(faces[at]);
            }
            // The check reads the rest pose just as this does, so that needs no margin.
            const bool is_at_rest = trial.pose == 0;
            const std::optional<Vec3> point = reading.depth > 0 ? reading.point
                                              : is_at_rest      ? std::nullopt
                                                                : glance.glimpse();
            if (point) {
                result.shown.push_back(shown_point(glance.posed(), faces[at], *point));
                result.shown.back().trial = trial;
            }
        }
    }
    return result;
}

TrialResult TryOn::read(std::span<const Pose> poses, std::span<const TrialPose> trials,
                        std::span<const CoveredFace> faces) const {
    std::vector<std::vector<TrialPose>> runs;
    for (const bool is_swollen : {false, true}) {
        std::size_t count = 0;
        for (const TrialPose& trial : trials) {
            if ((trial.look == TrialLook::kSwollen) == is_swollen) {
                (count++ % kTrialsToARun == 0 ? runs.emplace_back() : runs.back()).push_back(trial);
            }
        }
    }
    std::vector<TrialResult> results(runs.size());
    for_each_index(runs.size(),
                   [&](std::size_t at) { results[at] = read_run(poses, runs[at], faces); });
    TrialResult all;
    for (const auto& [through, shown] : results) {
        all.through.insert(all.through.end(), through.begin(), through.end());
        all.shown.insert(all.shown.end(), shown.begin(), shown.end());
    }
    std::ranges::sort(all.through);
    all.through.erase(std::unique(all.through.begin(), all.through.end()), all.through.end());
    return all;
}

}  // namespace haft::bake::refit
