#include "bake/refit/bone_axes.h"

#include <map>

#include "bake/pairing/rig_binding.h"
#include "bake/refit/bind_pose.h"
#include "bake/refit/vectors.h"
#include "geometry/query/point_tree.h"

namespace haft::bake::refit {
namespace {

// On a limb of less than this radius, lengths shrink with it, down to this fraction.
constexpr double kThinLimbMetres = 0.045;
constexpr double kLeastLimbSize = 0.2;

/// For each node, its own axes and those that carry them on in nearly a straight line. So the top
/// of a boot points away from the thigh, and not up from the knee.
std::map<int, std::vector<BoneAxis>> axes_by_node(std::span<const BoneAxis> axes) {
    std::map<int, std::vector<BoneAxis>> by_node;
    for (const BoneAxis& axis : axes) {
        by_node[axis.node].push_back(axis);
        for (const BoneAxis& other : axes) {
            if ((other.child == axis.node || other.node == axis.child) &&
                angle_between(axis.to - axis.from, other.to - other.from) < radians(40)) {
                by_node[axis.node].push_back(other);
            }
        }
    }
    return by_node;
}

Vec3 offset_from(std::span<const BoneAxis> axes, const Vec3& point) {
    Vec3 least(0);
    double distance = kInfinity;
    for (const BoneAxis& axis : axes) {
        const Vec3 offset =
            point - glm::mix(axis.from, axis.to, nearest_fraction(axis.from, axis.to, point));
        if (glm::length(offset) < distance) {
            distance = glm::length(offset);
            least = offset;
        }
    }
    return least;
}

}  // namespace

std::vector<bool> joints_in_flesh(const Model& body) {
    const RigRoles roles = rig_roles(body);
    const std::vector<bool>& moves = body.skins.empty() ? roles.moves_surface : roles.moves_skin;
    std::vector<bool> in_flesh(body.nodes.size());
    std::vector<int> branches(body.nodes.size());
    for (std::size_t node = 0; node < in_flesh.size(); ++node) {
        if (const int parent = body.nodes[node].parent; parent != kNone && moves[node]) {
            ++branches[parent];
        }
    }
    for (std::size_t node = 0; node < in_flesh.size(); ++node) {
        const int parent = body.nodes[node].parent;
        // Rigid parts hang from their joints, so there the flesh begins where the limbs branch.
        const bool begins = roles.carries[node] || (body.skins.empty() && branches[node] > 1);
        in_flesh[node] = moves[node] && (begins || (parent != kNone && in_flesh[parent]));
    }
    return in_flesh;
}

std::vector<BoneAxis> bone_axes(const Model& body, const Pose& pose, const OuterSkin& skin) {
    const int count = static_cast<int>(body.nodes.size());
    std::vector<Box> flesh(count);
    for (std::size_t at = 0; at < skin.weights.size(); ++at) {
        for (const auto& [node, weight] : skin.weights[at]) {
            if (weight > 0.5) {
                flesh[node].add(skin.mesh.positions[at]);
            }
        }
    }
    const std::vector<bool> in_flesh = joints_in_flesh(body);
    std::vector<BoneAxis> axes;
    std::vector<double> longest(count);
    for (int node = 0; node < count; ++node) {
        const int parent = body.nodes[node].parent;
        // The bones of ears, eyes or a jaw say nothing of a head's shape.
        if (parent != kNone && parent != skin.head && in_flesh[node] && in_flesh[parent]) {
            axes.push_back(
                {parent, node, joint_position(pose, parent), joint_position(pose, node)});
            longest[parent] =
                std::max(longest[parent], glm::distance(axes.back().from, axes.back().to));
        }
    }
    for (int node = 0; node < count; ++node) {
        const Vec3 joint = joint_position(pose, node);
        const Vec3 middle = flesh[node].empty() ? joint : flesh[node].centre();
        if (longest[node] <= glm::distance(joint, middle) / 2) {
            axes.push_back({node, kNone, joint, middle});
        }
    }
    return axes;
}

void point_outward(Cloth& cloth, std::span<const BoneAxis> axes) {
    const std::map<int, std::vector<BoneAxis>> by_node = axes_by_node(axes);
    cloth.outward.assign(cloth.positions.size(), Vec3(0, 1, 0));
    cloth.radius.assign(cloth.positions.size(), 0);
    for (std::size_t at = 0; at < cloth.positions.size(); ++at) {
        Vec3 sum(0);
        for (const auto& [node, weight] : cloth.weights[at]) {
            const Vec3 offset = offset_from(by_node.at(node), cloth.positions[at]);
            sum += unit_or_zero(offset) * weight;
            cloth.radius[at] += glm::length(offset) * weight;
        }
        if (glm::length(sum) > 1e-9) {
            cloth.outward[at] = glm::normalize(sum);
        }
    }
}

std::vector<double> limb_sizes(const Model& body, const OuterSkin& skin,
                               std::span<const BoneAxis> axes) {
    const std::vector<double> radii = flesh_radii(skin, axes);
    std::vector<Vec2> sums(body.nodes.size(), Vec2(0));  // Of radii, and of their weights.
    for (const Triangle& triangle : skin.mesh.triangles) {
        const double area = glm::length(area_normal(skin.mesh.positions, triangle));
        for (const std::uint32_t vertex : triangle) {
            for (const auto& [node, weight] : skin.weights[vertex]) {
                sums[node] += Vec2(radii[vertex], 1) * (weight * area);
            }
        }
    }
    std::vector<double> of_nodes(sums.size(), skin.size);
    for (std::size_t node = 0; node < sums.size(); ++node) {
        if (sums[node].y > 0) {
            of_nodes[node] = std::clamp(sums[node].x / sums[node].y / kThinLimbMetres,
                                        kLeastLimbSize * skin.size, skin.size);
        } else if (const int parent = body.nodes[node].parent; parent != kNone) {
            of_nodes[node] = of_nodes[parent];
        }
    }
    return of_nodes;
}

std::vector<double> flesh_radii(const OuterSkin& skin, std::span<const BoneAxis> axes) {
    const std::map<int, std::vector<BoneAxis>> by_node = axes_by_node(axes);
    std::vector<double> radii(skin.weights.size());
    for (std::size_t at = 0; at < radii.size(); ++at) {
        for (const auto& [node, weight] : skin.weights[at]) {
            radii[at] +=
                glm::length(offset_from(by_node.at(node), skin.mesh.positions[at])) * weight;
        }
    }
    return radii;
}

}  // namespace haft::bake::refit
