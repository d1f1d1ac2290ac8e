#include "bake/guess/flesh.h"

#include <algorithm>
#include <span>

#include "bake/pairing/lookup.h"
#include "geometry/animation/heaviest_node.h"

namespace haft::bake {
namespace {

std::vector<bool> moved_flags(const Model& model) {
    std::vector<bool> moves(model.nodes.size());
    for (const Clip& clip : model.clips) {
        for (const Channel& channel : clip.channels) {
            moves[channel.node] = moves[channel.node] || channel.property != Property::kWeight;
        }
    }
    return moves;
}

void add_flesh(Flesh& flesh, const Model& model, bool skinned) {
    const std::vector<bool> is_bone = bone_flags(model);
    for (const Primitive& primitive : model.primitives) {
        if ((primitive.skin != kNone) != skinned) {
            continue;
        }
        int carrier = primitive.node;
        while (carrier != kNone && !is_bone[carrier]) {
            carrier = model.nodes[carrier].parent;
        }
        const Mesh piece{posed_positions(model, primitive, flesh.rest), primitive.mesh.triangles};
        for (std::size_t vertex = 0; vertex < piece.positions.size(); ++vertex) {
            const int bone = skinned ? heaviest_node(model, primitive, vertex) : carrier;
            flesh.bone_of_vertex.push_back(bone == kNone ? primitive.node : bone);
            flesh.whole.add(piece.positions[vertex]);
        }
        append(flesh.mesh, piece);
    }
}

}  // namespace

std::vector<bool> bone_flags(const Model& model) {
    std::vector<bool> is_bone = joint_flags(model);
    const std::vector<bool> moves = moved_flags(model);
    for (std::size_t node = 0; node < moves.size(); ++node) {
        is_bone[node] = is_bone[node] || moves[node];
    }
    return is_bone;
}

Flesh flesh_of(const Model& model) {
    Flesh flesh{.rest = rest_pose(model), .moves = moved_flags(model)};
    const int count = static_cast<int>(model.nodes.size());
    add_flesh(flesh, model, true);
    const std::vector<bool> is_bone = bone_flags(model);
    Box skeleton;
    for (int node = 0; node < count; ++node) {
        if (is_bone[node]) {
            skeleton.add(flesh.joint(node));
        }
    }
    if (flesh.whole.empty() || flesh.height() < 0.6 * skeleton.size().y) {
        add_flesh(flesh, model, false);
    }
    flesh.own.resize(count);
    flesh.area.resize(count);
    flesh.reach.resize(count);
    flesh.onward.resize(count, kNone);
    flesh.children.resize(count);
    for (const Triangle& triangle : flesh.mesh.triangles) {
        const double area = glm::length(area_normal(flesh.mesh.positions, triangle)) / 6;
        for (const std::uint32_t vertex : triangle) {
            const int bone = flesh.bone_of_vertex[vertex];
            const Vec3& position = flesh.mesh.positions[vertex];
            flesh.own[bone].add(position);
            flesh.area[bone] += area;
            flesh.reach[bone] =
                std::max(flesh.reach[bone], glm::distance(position, flesh.joint(bone)));
        }
    }
    flesh.under = flesh.own;
    std::vector<double> by_child(count);
    for (int node = count - 1; node >= 0; --node) {
        const int parent = model.nodes[node].parent;
        if (parent == kNone || flesh.under[node].empty()) {
            continue;
        }
        flesh.under[parent].add(flesh.under[node].min);
        flesh.under[parent].add(flesh.under[node].max);
        flesh.area[parent] += flesh.area[node];
        flesh.children[parent].push_back(node);
        const double reach =
            flesh.reach[node] + glm::distance(flesh.joint(node), flesh.joint(parent));
        if (reach >= by_child[parent]) {
            by_child[parent] = reach;
            flesh.onward[parent] = node;
            flesh.reach[parent] = std::max(flesh.reach[parent], reach);
        }
    }
    return flesh;
}

}  // namespace haft::bake
