#include "bake/refit/refit.h"

#include <algorithm>
#include <optional>
#include <set>

#include "bake/mesh/stored_values.h"
#include "bake/pairing/lookup.h"
#include "bake/pairing/rig_binding.h"
#include "bake/refit/bind_pose.h"
#include "bake/refit/bone_axes.h"
#include "bake/refit/carry.h"
#include "bake/refit/tailor.h"
#include "bake/refit/vectors.h"
#include "bake/refit/weight_transfer.h"

namespace haft::bake {
namespace refit {
namespace {

/// A piece's vertices on the body, which stands in its bind pose.
struct PlacedPiece {
    std::vector<Vec3> positions;
    std::vector<BoneWeights> weights;
    double scale = 1;  ///< From its mesh to the body, as a whole.
};

/// For each of a garment's nodes, the body's node that moves it: that of the nearest bound node
/// above it, or else of the first one.
std::vector<int> followed_nodes(const GarmentRig& rig, const std::vector<int>& bound) {
    const auto first = std::ranges::find_if(rig.skinning.skin.joints,
                                            [&](int node) { return bound[node] != kNone; });
    const int topmost = first == rig.skinning.skin.joints.end() ? 0 : bound[*first];
    std::vector<int> followed = bound;
    for (std::size_t node = 0; node < followed.size(); ++node) {
        if (const int parent = rig.nodes[node].parent; followed[node] == kNone) {
            followed[node] = parent == kNone ? topmost : followed[parent];
        }
    }
    return followed;
}

std::vector<BoneWeights> rebound(std::span<const BoneWeights> weights, std::span<const int> nodes) {
    std::vector<BoneWeights> result(weights.size());
    for (std::size_t vertex = 0; vertex < weights.size(); ++vertex) {
        for (const auto& [node, weight] : weights[vertex]) {
            add_weight(result[vertex], nodes[node], weight);
        }
        result[vertex] = strongest_weights(result[vertex]);
    }
    return result;
}

/// Takes a piece that stands on the body at rest back to the bind pose.
void unpose(PlacedPiece& piece, const Model& body, const BindPose& bind) {
    const std::vector<Mat4> to_rest = motion_between(bind.pose, rest_pose(body));
    for (std::size_t at = 0; at < piece.positions.size(); ++at) {
        piece.positions[at] = transform_point(
            inverse_or_identity(blended_matrix(piece.weights[at], to_rest)), piece.positions[at]);
    }
}

/// The garment's nodes that are bound to joints in the body's flesh.
std::vector<int> skeleton_joints(const Model& body, const GarmentRig& rig,
                                 const std::vector<int>& bound) {
    const std::vector<bool> in_flesh = joints_in_flesh(body);
    std::vector<int> joints;
    for (int node = 0; node < std::ssize(bound); ++node) {
        if (bound[node] != kNone && in_flesh[bound[node]]) {
            joints.push_back(node);
        }
    }
    return joints.empty() ? rig.skinning.skin.joints : joints;
}

/// The sum of the distances between a garment's joints and the body's.
double joint_mismatch(const GarmentRig& rig, const Pose& own, const std::vector<int>& bound,
                      const Pose& body) {
    double sum = 0;
    for (const int node : rig.skinning.skin.joints) {
        if (bound[node] != kNone) {
            sum += glm::distance(joint_position(own, node), joint_position(body, bound[node]));
        }
    }
    return sum;
}

PlacedPiece place_by_names(const Model& body, const BindPose& bind, const GarmentToFit& piece,
                           const BoneNames& names) {
    const GarmentRig& rig = *piece.item->garment;
    const BindPose own = bind_pose({.nodes = rig.nodes}, rig.skinning.skin);
    const std::vector<int> bound = bind_garment_bones(body, rig, names);
    PlacedPiece placed{piece.item->mesh.positions};
    for (Vec3& position : placed.positions) {
        position = transform_point(own.world_from_bind, position);
    }
    const std::vector<BoneWeights> weights =
        weights_by_node(rig.skinning.skin, rig.skinning.influences, placed.positions.size());
    placed.weights = rebound(weights, followed_nodes(rig, bound));
    if (piece.refit) {
        const Carry carry(rig.nodes, own.pose, skeleton_joints(body, rig, bound), bound, bind.pose);
        for (std::size_t at = 0; at < weights.size(); ++at) {
            placed.positions[at] = carry(placed.positions[at], weights[at]);
        }
        placed.scale = carry.scale() * glm::length(own.world_from_bind[0]);
        return placed;
    }
    // It was made on the body's bind pose, unless its joints say that it was on the rest pose.
    if (joint_mismatch(rig, own.pose, bound, rest_pose(body)) + kMillimetre <
        joint_mismatch(rig, own.pose, bound, bind.pose)) {
        unpose(placed, body, bind);
    }
    return placed;
}

PlacedPiece place_by_skin(const Model& body, const BindPose& bind, const OuterSkin& at_rest,
                          const Mesh& mesh) {
    PlacedPiece placed{mesh.positions, std::vector<BoneWeights>(mesh.positions.size())};
    Cloth cloth;
    const std::vector<std::uint32_t> vertices =
        add_to_cloth(cloth, mesh, placed.positions, placed.weights);
    const std::vector<BoneWeights> weights = transfer_weights(cloth, at_rest);
    for (std::size_t at = 0; at < vertices.size(); ++at) {
        placed.weights[at] = weights[vertices[at]];
    }
    unpose(placed, body, bind);
    return placed;
}

/// Reshapes those of the pieces that ask for it, as one cloth.
void tailor_pieces(const Body& body, const BindPose& bind, std::span<const GarmentToFit> pieces,
                   std::span<const int> clips, std::span<PlacedPiece> placed) {
    Cloth cloth;
    std::vector<Vec3> as_made;
    std::vector<std::vector<std::uint32_t>> vertices(pieces.size());
    for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
        if (pieces[piece].refit) {
            const Mesh& mesh = pieces[piece].item->mesh;
            vertices[piece] =
                add_to_cloth(cloth, mesh, placed[piece].positions, placed[piece].weights);
            as_made.resize(cloth.positions.size());
            for (std::size_t at = 0; at < mesh.positions.size(); ++at) {
                as_made[vertices[piece][at]] = mesh.positions[at] * placed[piece].scale;
            }
        }
    }
    if (cloth.triangles.empty()) {
        return;
    }
    tailor(cloth, as_made, body, bind.pose, clips);
    for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
        for (std::size_t at = 0; at < vertices[piece].size(); ++at) {
            placed[piece].positions[at] = cloth.positions[vertices[piece][at]];
            placed[piece].weights[at] = cloth.weights[vertices[piece][at]];
        }
    }
}

/// Adds to `skin` the other nodes that move the pieces.
Skin extended_skin(Skin skin, const BindPose& bind, std::span<const PlacedPiece> pieces) {
    std::set<int> others;
    for (const PlacedPiece& piece : pieces) {
        for (const BoneWeights& weights : piece.weights) {
            for (const BoneWeight& bone : weights) {
                others.insert(bone.node);
            }
        }
    }
    for (const int node : skin.joints) {
        others.erase(node);
    }
    for (const int node : others) {
        Mat4 joint_from_mesh =
            inverse_or_identity(bind.pose.world_from_node[node]) * bind.world_from_bind;
        for (int column = 0; column < 4; ++column) {
            joint_from_mesh[column] =
                Vec4(as_stored_floats(Vec3(joint_from_mesh[column])), column == 3 ? 1 : 0);
        }
        skin.joints.push_back(node);
        skin.joint_from_mesh.push_back(joint_from_mesh);
    }
    return skin;
}

FittedGarment fitted_garment(const GarmentToFit& source, PlacedPiece placed, const Skin& skin,
                             const BindPose& bind) {
    BakedItem item = *source.item;
    item.finish = nullptr;
    item.original = nullptr;
    const Mat4 bind_from_world = glm::inverse(bind.world_from_bind);
    double furthest = 0;
    for (std::size_t at = 0; at < placed.positions.size(); ++at) {
        Vec3& position = placed.positions[at];
        position = transform_point(bind_from_world, position);
        furthest = std::max(furthest, glm::distance(position, item.mesh.positions[at]));
    }
    // A piece that only rounding has moved keeps its very numbers.
    if (furthest > 1e-5 * bounds(item.mesh.positions).longest_side()) {
        item.mesh = reshaped(std::move(item.mesh), placed.positions);
    }
    Skinning skinning{.skin = skin};
    for (const BoneWeights& weights : placed.weights) {
        for (const auto& [node, weight] : weights) {
            const auto joint = std::ranges::find(skin.joints, node) - skin.joints.begin();
            skinning.influences.push_back(
                {static_cast<std::uint32_t>(joint), static_cast<float>(weight)});
        }
        skinning.influences.resize(skinning.influences.size() + kGarmentInfluences -
                                   weights.size());
    }
    return {std::make_shared<BakedItem>(std::move(item)),
            std::make_shared<Skinning>(std::move(skinning))};
}

}  // namespace
}  // namespace refit

std::vector<int> bind_garment_bones(const Model& body, const GarmentRig& rig,
                                    const BoneNames& names) {
    Model donor;
    donor.nodes = rig.nodes;
    donor.skins = {rig.skinning.skin};
    std::vector<int> bound = bind_nodes(body, donor, {});
    for (const auto& [own, theirs] : names) {
        const std::vector<int> targets = bones_named(body, theirs);
        for (const int node : bones_named(donor, own)) {
            bound[node] = targets.empty() ? kNone : targets.front();
        }
    }
    return bound;
}

std::vector<FittedGarment> fit_garments(const Body& body, std::span<const GarmentToFit> pieces,
                                        const BoneNames& names, std::span<const int> clips) {
    const Model& model = body.model;
    const Skin own_skin = refit::main_skin(model);
    const refit::BindPose bind = refit::bind_pose(model, own_skin);
    std::optional<refit::OuterSkin> at_rest;
    std::vector<refit::PlacedPiece> placed;
    for (const GarmentToFit& piece : pieces) {
        if (!piece.item->garment->skinning.influences.empty()) {
            placed.push_back(refit::place_by_names(model, bind, piece, names));
            continue;
        }
        if (!at_rest) {
            at_rest = refit::outer_skin(model, rest_pose(model));
        }
        placed.push_back(refit::place_by_skin(model, bind, *at_rest, piece.item->mesh));
    }
    refit::tailor_pieces(body, bind, pieces, clips, placed);
    const Skin skin = refit::extended_skin(own_skin, bind, placed);
    std::vector<FittedGarment> fitted;
    fitted.reserve(pieces.size());
    for (std::size_t at = 0; at < pieces.size(); ++at) {
        fitted.push_back(refit::fitted_garment(pieces[at], std::move(placed[at]), skin, bind));
    }
    return fitted;
}

}  // namespace haft::bake
