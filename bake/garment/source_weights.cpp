#include "bake/garment/source_weights.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <glm/matrix.hpp>

#include "bake/mesh/work_mesh.h"
#include "bake/pairing/lookup.h"
#include "bake/texture/detail.h"
#include "geometry/animation/pose.h"
#include "geometry/math/direction.h"
#include "geometry/mesh/weld.h"
#include "geometry/query/point_tree.h"

namespace haft::bake {
namespace {

// Exporters round a bind matrix, so a joint this near to its own is in its bind pose.
constexpr double kBindPoseTolerance = 1e-4;

// A power of two, so that weights are exact as floats and sum to exactly 1.
constexpr double kGarmentWeightSteps = 65536;

// About what a knee does in a walk. More would fold a spine or a finger into itself.
constexpr double kTestBendDegrees = 60;

bool are_alike(const Mat4& one, const Mat4& other) {
    const double size = axis_scales(one).x;
    for (int column = 0; column < 4; ++column) {
        if (glm::length(one[column] - other[column]) >
            kBindPoseTolerance * (column < 3 ? size : 1)) {
            return false;
        }
    }
    return true;
}

// Where each node with weights stood at binding. A file may have any space for that, so it is
// placed to keep the uppermost of them where it is.
std::map<int, Mat4> bind_places(const Model& model, const ModelSource& source, const Pose& rest) {
    std::map<int, std::map<int, Mat4>> by_skin;
    for (const Primitive* primitive :
         selected_primitives(model, source.nodes, source.path.where, rest)) {
        for (const Influence& influence : primitive->influences) {
            const Skin& skin = model.skins[primitive->skin];
            if (influence.weight > 0) {
                by_skin[primitive->skin].emplace(skin.joints[influence.joint],
                                                 skin.joint_from_mesh[influence.joint]);
            }
        }
    }
    std::map<int, Mat4> places;
    for (const auto& [skin, joints] : by_skin) {
        auto anchor = std::ranges::find_if(
            joints, [&](const auto& joint) { return places.contains(joint.first); });
        const bool is_shared = anchor != joints.end();
        anchor = is_shared ? anchor : joints.begin();
        const Mat4 world_from_mesh =
            (is_shared ? places[anchor->first] : rest.world_from_node[anchor->first]) *
            anchor->second;
        for (const auto& [node, joint_from_mesh] : joints) {
            if (std::isnormal(glm::determinant(joint_from_mesh))) {
                places.emplace(node, world_from_mesh * glm::inverse(joint_from_mesh));
            }
        }
    }
    return places;
}

// The heaviest of a vertex's weights, scaled to sum to 1.
std::array<Influence, kGarmentInfluences> heaviest_influences(std::vector<Influence> all) {
    std::ranges::stable_sort(all, std::greater(), &Influence::weight);
    all.resize(kGarmentInfluences, {all.front().joint, 0});
    double total = 0;
    for (const Influence& influence : all) {
        total += influence.weight;
    }
    std::array<Influence, kGarmentInfluences> kept{Influence{all.front().joint, 1}};
    for (std::size_t at = 1; at < kept.size(); ++at) {
        const auto weight = static_cast<float>(
            std::round(all[at].weight / total * kGarmentWeightSteps) / kGarmentWeightSteps);
        kept[at] = {weight > 0 ? all[at].joint : kept[0].joint, weight};
        kept[0].weight -= weight;
    }
    return kept;
}

void add_influence(std::vector<Influence>& all, std::uint32_t joint, double weight) {
    if (weight > 0) {
        const auto same = std::ranges::find(all, joint, &Influence::joint);
        (same == all.end() ? all.emplace_back(Influence{joint, 0}) : *same).weight +=
            static_cast<float>(weight);
    }
}

/// Which way the surface around a vertex faces and lies. Two plates that meet at a corner have a
/// vertex each there, and differ in these.
struct VertexSide {
    Vec3 facing{0};
    Vec3 toward{0};
};

std::vector<VertexSide> vertex_sides(const Mesh& mesh) {
    std::vector<VertexSide> sides(mesh.positions.size());
    for (const Triangle& triangle : mesh.triangles) {
        const auto [a, b, c] = triangle;
        const Vec3 middle = (mesh.positions[a] + mesh.positions[b] + mesh.positions[c]) / 3.0;
        for (const std::uint32_t vertex : triangle) {
            sides[vertex].facing += unit_or_zero(area_normal(mesh.positions, triangle));
            sides[vertex].toward += unit_or_zero(middle - mesh.positions[vertex]);
        }
    }
    for (VertexSide& side : sides) {
        side = {unit_or_zero(side.facing), unit_or_zero(side.toward)};
    }
    return sides;
}

}  // namespace

Model in_bind_pose(Model model, const ModelSource& source) {
    const Pose rest = rest_pose(model);
    const std::map<int, Mat4> places = bind_places(model, source, rest);
    if (std::ranges::all_of(places, [&](const auto& place) {
            return are_alike(rest.world_from_node[place.first], place.second);
        })) {
        return model;
    }
    std::vector<Mat4> world_from_node;
    for (int at = 0; at < std::ssize(model.nodes); ++at) {
        Node& node = model.nodes[at];
        const Mat4 above = node.parent == kNone ? Mat4(1) : world_from_node[node.parent];
        if (const auto place = places.find(at);
            place != places.end() && std::isnormal(glm::determinant(above))) {
            node.rest = decompose(glm::inverse(above) * place->second);
        }
        world_from_node.push_back(above * to_matrix(node.rest));
    }
    return model;
}

SourceWeights::SourceWeights(const Model& model, const ModelSource& source) : nodes_(model.nodes) {
    const Pose rest = rest_pose(model);
    const std::vector<bool> is_joint = joint_flags(model);
    for (const Primitive* primitive :
         selected_primitives(model, source.nodes, source.path.where, rest)) {
        int bone = primitive->node;
        while (bone != kNone && !is_joint[bone]) {
            bone = model.nodes[bone].parent;
        }
        if (primitive->skin == kNone && bone == kNone) {
            continue;
        }
        Mesh mesh = posed_mesh(model, *primitive, rest);
        const std::size_t each = primitive->influences_per_vertex;
        for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
            std::vector<Influence>& own = weights_.emplace_back();
            if (primitive->skin == kNone) {
                add_influence(own, bone, 1);
                continue;
            }
            for (const Influence& influence :
                 std::span(primitive->influences).subspan(vertex * each, each)) {
                add_influence(own, model.skins[primitive->skin].joints[influence.joint],
                              influence.weight);
            }
        }
        append(surface_, {std::move(mesh.positions), std::move(mesh.triangles)});
    }
}

GarmentRig SourceWeights::rig_of(const Mesh& mesh) const {
    if (empty()) {
        return {};
    }
    const PointTree points(surface_.positions);
    const TriangleTree triangles(surface_.positions, surface_.triangles);
    const std::vector<VertexSide> source_sides = vertex_sides(surface_);
    const std::vector<VertexSide> sides = vertex_sides(mesh);
    GarmentRig rig{nodes_};
    std::vector<Influence>& influences = rig.skinning.influences;
    std::vector<std::uint32_t> near;
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        const Vec3& position = mesh.positions[vertex];
        points.find_near(position, position, 2 * kWeldDistance, near);
        std::vector<Influence> all;
        if (near.empty()) {
            const MeshPoint point = nearest_mesh_point(triangles, position);
            for (int corner = 0; corner < 3; ++corner) {
                for (const Influence& influence :
                     weights_[surface_.triangles[point.triangle][corner]]) {
                    add_influence(all, influence.joint, influence.weight * point.weights[corner]);
                }
            }
        } else {
            all = weights_[std::ranges::max(near, {}, [&](std::uint32_t other) {
                return std::pair(glm::dot(sides[vertex].facing, source_sides[other].facing) +
                                     glm::dot(sides[vertex].toward, source_sides[other].toward),
                                 other);
            })];
        }
        std::ranges::copy(heaviest_influences(std::move(all)), std::back_inserter(influences));
    }

    std::map<std::uint32_t, std::uint32_t> joint_of_node;
    for (const Influence& influence : influences) {
        joint_of_node.emplace(influence.joint, 0);
    }
    const Pose rest = rest_pose({.nodes = nodes_});
    Skin& skin = rig.skinning.skin;
    for (auto& [node, joint] : joint_of_node) {
        joint = static_cast<std::uint32_t>(skin.joints.size());
        skin.joints.push_back(static_cast<int>(node));
        skin.joint_from_mesh.push_back(glm::inverse(rest.world_from_node[node]));
    }
    for (Influence& influence : influences) {
        influence.joint = joint_of_node[influence.joint];
    }
    return rig;
}

std::vector<std::vector<Vec3>> SourceWeights::bent(const Mesh& mesh) const {
    if (empty()) {
        return {};
    }
    GarmentRig rig = rig_of(mesh);
    const Model model{.nodes = nodes_, .skins = {std::move(rig.skinning.skin)}};
    const Primitive primitive{.node = 0,
                              .mesh = {mesh.positions},
                              .skin = 0,
                              .influences_per_vertex = kGarmentInfluences,
                              .influences = std::move(rig.skinning.influences)};
    const Pose rest = rest_pose(model);
    std::vector<std::vector<Vec3>> poses;
    for (const Vec3& axis : {Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)}) {
        Pose pose = rest;
        std::vector<Mat4> moves;
        std::vector<double> signs;
        for (std::size_t node = 0; node < nodes_.size(); ++node) {
            // A chain bends to and fro, so that it does not curl up.
            const int parent = nodes_[node].parent;
            const Vec3 pivot(rest.world_from_node[node][3]);
            signs.push_back(parent == kNone ? 1 : -signs[parent]);
            moves.push_back((parent == kNone ? Mat4(1) : moves[parent]) *
                            translation_matrix(pivot) *
                            rotation_matrix(axis, signs.back() * radians(kTestBendDegrees)) *
                            translation_matrix(-pivot));
            pose.world_from_node[node] = moves.back() * rest.world_from_node[node];
        }
        poses.push_back(posed_positions(model, primitive, pose));
    }
    return poses;
}

}  // namespace haft::bake
