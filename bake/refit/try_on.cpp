#include "bake/refit/try_on.h"

#include <algorithm>
#include <ranges>
#include <utility>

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
constexpr double kSwellingMetres = 0.0012;
constexpr double kClothAboutMetres = 0.03;  // How far under a face its cloth is sought.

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
DressedFigure with_skin_swollen(DressedFigure figure, const Pose& rest,
                                std::span<const double> limb_sizes) {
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
            const int node = vertices.deformers[deformer].node;
            const double margin = kSwellingMetres * limb_sizes[node];
            value += Vec4(local_from_world[deformer] * normals[vertex] * (margin * value.w), 0);
        }
    }
    return figure;
}

}  // namespace

TryOn::TryOn(const Cloth& cloth, const Model& body, const RiggedSurface& skin, const Pose& bind,
             std::span<const double> limb_sizes)
    : cloth_(cloth),
      body_(body),
      skin_(skin),
      bind_(bind),
      limb_sizes_(limb_sizes),
      surfaces_(cloth.first_triangles.size() - 1) {
    dress();
}

bool TryOn::has_moved(std::size_t piece) const {
    const auto triangles = std::span(cloth_.triangles)
                               .first(cloth_.first_triangles[piece + 1])
                               .subspan(cloth_.first_triangles[piece]);
    return tried_.empty() ||
           std::ranges::any_of(triangles | std::views::join, [&](std::uint32_t vertex) {
               return cloth_.positions[vertex] != tried_[vertex];
           });
}

void TryOn::dress() {
    for_each_index(surfaces_.size(), [&](std::size_t at) {
        if (has_moved(at)) {
            surfaces_[at] = piece_surface(cloth_, cloth_.first_triangles[at],
                                          cloth_.first_triangles[at + 1], body_, bind_);
        }
    });
    std::vector<WornSurface> pieces;
    const std::vector<std::size_t> were = std::exchange(pieces_, {});
    for (std::size_t at = 0; at < surfaces_.size(); ++at) {
        if (has_faces_to_dress(surfaces_[at], false)) {
            pieces.push_back({&surfaces_[at]});
            pieces_.push_back(at);
        }
    }
    std::vector<std::size_t> moved;
    for (std::size_t layer = 1; layer <= pieces.size(); ++layer) {
        if (pieces_ != were || has_moved(pieces_[layer - 1])) {
            moved.push_back(layer);
        }
    }
    figure_ = dress_figure(body_, skin_, pieces);
    Coverage before = std::exchange(coverage_, find_coverage(figure_, moved));
    covered_.clear();
    for (std::uint32_t layer = 1; layer <= pieces.size(); ++layer) {
        if (std::ranges::count(moved, layer) == 0) {
            coverage_.layers[layer] = std::move(before.layers[layer]);
            coverage_.cloak_sides[layer] = std::move(before.cloak_sides[layer]);
        }
        for (const std::uint32_t face : coverage_.faces_under(layer)) {
            covered_.push_back({layer, face});
        }
    }
    const Pose rest = rest_pose(body_);
    swollen_ = with_skin_swollen(figure_, rest, limb_sizes_);
    const std::vector<Mat4> to_rest = motion_between(bind_, rest);
    tried_ = cloth_.positions;
    at_rest_.clear();
    for (std::size_t at = 0; at < tried_.size(); ++at) {
        at_rest_.push_back(
            transform_point(blended_matrix(cloth_.weights[at], to_rest), tried_[at]));
    }
}

std::size_t TryOn::patches_on(std::span<const CoveredFace> faces) const {
    std::size_t count = 0;
    for (const CoveredFace& one : faces) {
        count += coverage_.first_patch[one.face + 1] - coverage_.first_patch[one.face];
    }
    return count;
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
    // The nearest cloth may be the wall of a fold, and a lift of that only slides the fold along.
    const std::vector<LineHit> under =
        tree.line_hits(point, -normal, 0, kClothAboutMetres * figure_.scale);
    const MeshPoint place = under.empty() ? nearest_mesh_point(tree, point)
                                          : std::ranges::min(under, {}, &LineHit::along).point;
    const auto [a, b, c] = posed.corners(where.layer, place.triangle);
    // The figure may have turned a triangle over, so its corners are matched by their places.
    const FigureLayer& layer = figure_.layers[where.layer];
    MeshPoint own{cloth_.first_triangles[pieces_[where.layer - 1]] + layer.sources[place.triangle]};
    for (int corner = 0; corner < 3; ++corner) {
        const Vec3& position = figure_.vertices.rest[layer.triangles[place.triangle][corner]];
        own.weights[std::ranges::min({0, 1, 2}, {}, [&](int other) {
            return glm::distance(at_rest_[cloth_.triangles[own.triangle][other]], position);
        })] += place.weights[corner];
    }
    ShownPoint shown{.where = where, .cloth = own, .way = point - Mat3(a, b, c) * place.weights};
    for (const std::uint32_t vertex : figure_.layers[kSkinLayer].triangles[where.face]) {
        for (const auto& [deformer, value] : figure_.vertices.terms_of(vertex)) {
            if (value.w > 0) {
                add_weight(shown.skin, figure_.vertices.deformers[deformer].node, value.w / 3);
            }
        }
    }
    return shown;
}

TrialResult TryOn::read_run(std::span<const Pose> poses, std::span<const TrialPose> trials,
                            std::span<const CoveredFace> faces) const {
    const DressedFigure& figure = trials.front().look == TrialLook::kSwollen ? swollen_ : figure_;
    SkinProbe probe(figure, coverage_);
    std::vector<std::uint32_t> near_cloth(faces.size());
    TrialResult result;
    for (const TrialPose& trial : trials) {
        probe.set_pose(poses[trial.pose]);
        for (std::size_t at = 0; at < faces.size(); ++at) {
            const auto [layer, face] = faces[at];
            FaceReading reading;
            // Bare skin shows only as an island, whose shore a glance finds.
            if (trial.look == TrialLook::kProbe &&
                (trial.pose == 0 || coverage_.covers(layer, face))) {
                if (probe.is_plainly_under(layer, face)) {
                    continue;
                }
                reading = probe.read(layer, face, 0, near_cloth[at]);
                near_cloth[at] = reading.cloth;
            }
            const bool is_through = reading.is_through;
            // The check reads the rest pose just as this does, so that needs no margin.
            if (reading.depth == 0 && trial.pose != 0) {
                reading = probe.glance(layer, face);
            }
            if (is_through || reading.is_through) {
                result.through.push_back(faces[at]);
            }
            if (reading.depth > 0) {
                result.shown.push_back(shown_point(probe.posed(), faces[at], reading.point));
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
