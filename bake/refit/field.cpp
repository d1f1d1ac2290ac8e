#include "bake/refit/field.h"

#include <algorithm>

#include "bake/refit/field_solver.h"
#include "bake/refit/vectors.h"
#include "geometry/query/point_tree.h"

namespace haft::bake::refit {
namespace {

constexpr double kNodeSpacingMetres = 0.022;
constexpr double kNodeReach = 2.2;    // In spacings, as are the next two.
constexpr double kFacingApart = 1.3;  // For each unit by which outward directions differ.
constexpr double kLayerDepth = 2;     // So far above a node counts as one spacing beside it.
constexpr double kFaintTerm = 0.015;
constexpr std::uint32_t kNoNode = ~0U;

// What a move costs in itself, where stretching counts 1.
constexpr double kStaying = 0.002;
constexpr double kLocalStaying = 0.15;
constexpr int kLocalHops = 5;  // By then a local push has faded to a few percent.

constexpr double kSettledMetres = 2e-6;

double field_distance(const Cloth& cloth, std::uint32_t one, std::uint32_t other) {
    const double spacing = kNodeSpacingMetres * std::min(cloth.sizes[one], cloth.sizes[other]);
    const Vec3 offset = (cloth.positions[one] - cloth.positions[other]) / spacing;
    const Vec3 turn = (cloth.outward[one] - cloth.outward[other]) * kFacingApart;
    const double height = glm::dot(offset, cloth.outward[one] + cloth.outward[other]) / 2;
    return std::sqrt(glm::dot(offset, offset) + glm::dot(turn, turn) -
                     height * height * (1 - 1 / (kLayerDepth * kLayerDepth)));
}

}  // namespace

Constraint push_at(const Cloth& cloth, const MeshPoint& place, const Vec3& direction, double least,
                   double stiffness) {
    Constraint push{.least = least, .stiffness = stiffness};
    for (int corner = 0; corner < 3; ++corner) {
        push.vertices[corner] = cloth.triangles[place.triangle][corner];
        push.directions[corner] = direction * place.weights[corner];
    }
    return push;
}

Constraint unposed(Constraint constraint, const Vec3& outward, std::span<const Mat3> motion) {
    for (std::size_t at = 0; at < constraint.vertices.size(); ++at) {
        constraint.directions[at] = outward * glm::dot(constraint.directions[at],
                                                       motion[constraint.vertices[at]] * outward);
    }
    return constraint;
}

DisplacementField::DisplacementField(const Cloth& cloth, Spread spread)
    : terms_(cloth.positions.size()), spread_(spread) {
    const std::size_t count = cloth.positions.size();
    const std::vector<bool> rigid = rigid_vertices(cloth);
    // Each vertex that no node is near yet becomes one.
    const PointTree tree(cloth.positions);
    std::vector<double> least(count, kInfinity);
    std::vector<std::uint32_t> nearest_node(count, kNoNode);
    std::vector<std::uint32_t> near;
    const auto join = [&](std::uint32_t one, std::uint32_t other) {
        if (one != other && std::ranges::count(nodes_[one].neighbours, other) == 0) {
            nodes_[one].neighbours.push_back(other);
            nodes_[other].neighbours.push_back(one);
        }
    };
    for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
        if (rigid[vertex] || least[vertex] < 1) {
            continue;
        }
        const auto node = static_cast<std::uint32_t>(nodes_.size());
        nodes_.push_back({cloth.outward[vertex]});
        for (const FieldTerm& term : terms_[vertex]) {
            join(node, term.node);
        }
        const Vec3& position = cloth.positions[vertex];
        const double spacing = kNodeSpacingMetres * cloth.sizes[vertex];
        tree.find_near(position, position, kNodeReach * kLayerDepth * spacing, near);
        for (const std::uint32_t other : near) {
            if (const double distance = field_distance(cloth, vertex, other);
                distance < kNodeReach) {
                const double fall = 1 - distance * distance / (kNodeReach * kNodeReach);
                terms_[other].push_back({node, static_cast<float>(fall * fall * fall)});
                if (distance < least[other]) {
                    least[other] = distance;
                    nearest_node[other] = node;
                }
            }
        }
    }
    for (const auto& [a, b] : cloth_edges(cloth)) {
        if (!rigid[a]) {
            join(nearest_node[a], nearest_node[b]);
        }
    }
    for (const auto& part : cloth.rigid_parts) {
        add_rigid_node(cloth, part, nearest_node);
    }
    for (std::vector<FieldTerm>& terms : terms_) {
        std::erase_if(terms, [](const FieldTerm& term) { return term.weight < kFaintTerm; });
        float total = 0;
        for (const FieldTerm& term : terms) {
            total += term.weight;
        }
        for (FieldTerm& term : terms) {
            term.weight /= total;
        }
    }
}

// It follows the cloth beside it, but is no neighbour of that cloth, and so does not stiffen it.
void DisplacementField::add_rigid_node(const Cloth& cloth, std::span<const std::uint32_t> part,
                                       std::span<const std::uint32_t> nearest_node) {
    FieldNode node{.rigid = true};
    for (const std::uint32_t vertex : part) {
        node.outward += cloth.outward[vertex];
        terms_[vertex] = {{static_cast<std::uint32_t>(nodes_.size()), 1}};
        if (nearest_node[vertex] != kNoNode &&
            std::ranges::count(node.neighbours, nearest_node[vertex]) == 0) {
            node.neighbours.push_back(nearest_node[vertex]);
        }
    }
    node.outward = unit_or_zero(node.outward);
    nodes_.push_back(std::move(node));
}

std::vector<bool> DisplacementField::nodes_near_pushes(
    std::span<const Constraint> constraints) const {
    std::vector<bool> is_near(nodes_.size());
    for (const Constraint& constraint : constraints) {
        for (std::size_t at = 0; at < constraint.vertices.size(); ++at) {
            if (constraint.least > 0 && constraint.directions[at] != Vec3(0)) {
                for (const FieldTerm& term : terms_[constraint.vertices[at]]) {
                    is_near[term.node] = true;
                }
            }
        }
    }
    for (int hop = 0; hop < kLocalHops; ++hop) {
        const std::vector<bool> before = is_near;
        for (std::size_t at = 0; at < nodes_.size(); ++at) {
            for (const std::uint32_t other : nodes_[at].neighbours) {
                is_near[at] = is_near[at] || before[other];
                is_near[other] = is_near[other] || before[at];
            }
        }
    }
    return is_near;
}

void DisplacementField::displace(Cloth& cloth, std::span<const Constraint> constraints) const {
    const bool is_local = spread_ == Spread::kLocal;
    const std::vector<Vec3> moves = smoothest_moves(
        {.nodes = nodes_,
         .terms = terms_,
         .is_free = is_local ? nodes_near_pushes(constraints) : std::vector(nodes_.size(), true),
         .constraints = constraints,
         .staying = is_local ? kLocalStaying : kStaying,
         .settled = kSettledMetres * std::ranges::max(cloth.sizes)});
    for (std::size_t at = 0; at < moves.size(); ++at) {
        cloth.positions[at] += moves[at];
    }
}

}  // namespace haft::bake::refit
