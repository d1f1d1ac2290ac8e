#include "bake/refit/field.h"

#include <algorithm>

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

// The cloth's energy, in which stretching counts 1.
constexpr double kBending = 4;
constexpr double kSliding = 0.02;  // Along the skin. Without it a hood would slip off the head.
constexpr double kStaying = 0.002;
constexpr double kLocalStaying = 0.15;

constexpr int kFieldSteps = 90;
constexpr double kSettledMetres = 2e-6;

double field_distance(const Cloth& cloth, std::uint32_t one, std::uint32_t other, double spacing) {
    const Vec3 offset = (cloth.positions[one] - cloth.positions[other]) / spacing;
    const Vec3 turn = (cloth.outward[one] - cloth.outward[other]) * kFacingApart;
    const double height = glm::dot(offset, cloth.outward[one] + cloth.outward[other]) / 2;
    return std::sqrt(glm::dot(offset, offset) + glm::dot(turn, turn) -
                     height * height * (1 - 1 / (kLayerDepth * kLayerDepth)));
}

double dot_of(const std::vector<Vec3>& one, const std::vector<Vec3>& other) {
    double sum = 0;
    for (std::size_t at = 0; at < one.size(); ++at) {
        sum += glm::dot(one[at], other[at]);
    }
    return sum;
}

double value_of(const Constraint& constraint, const std::vector<Vec3>& displacements) {
    double sum = 0;
    for (std::size_t at = 0; at < constraint.vertices.size(); ++at) {
        sum += glm::dot(constraint.directions[at], displacements[constraint.vertices[at]]);
    }
    return sum;
}

/// The step that minimises the energy along a line, on which it is convex and piecewise quadratic.
/// `slope` and `curvature` are those of the cloth's own energy.
double step_length(std::span<const Constraint> constraints, std::span<const double> excess,
                   std::span<const double> rates, double slope, double curvature) {
    double step = 0;
    for (int attempt = 0; attempt < 6; ++attempt) {
        double first = slope + curvature * step;
        double second = curvature;
        for (std::size_t at = 0; at < constraints.size(); ++at) {
            if (const double now = excess[at] + rates[at] * step;
                now < 0 || constraints[at].exact) {
                first += constraints[at].stiffness * now * rates[at];
                second += constraints[at].stiffness * rates[at] * rates[at];
            }
        }
        const double change = first / second;
        step -= change;
        if (std::abs(change) < 0.02 * std::abs(step)) {
            break;
        }
    }
    return step;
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

DisplacementField::DisplacementField(const Cloth& cloth, double size, Spread spread)
    : terms_(cloth.positions.size()),
      size_(size),
      staying_(spread == Spread::kLocal ? kLocalStaying : kStaying) {
    const std::size_t count = cloth.positions.size();
    const double spacing = kNodeSpacingMetres * size;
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
        for (const Term& term : terms_[vertex]) {
            join(node, term.node);
        }
        const Vec3& position = cloth.positions[vertex];
        tree.find_near(position, position, kNodeReach * kLayerDepth * spacing, near);
        for (const std::uint32_t other : near) {
            if (const double distance = field_distance(cloth, vertex, other, spacing);
                distance < kNodeReach) {
                const double fall = 1 - distance * distance / (kNodeReach * kNodeReach);
                terms_[other].push_back({node, fall * fall * fall});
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
    for (std::vector<Term>& terms : terms_) {
        std::erase_if(terms, [](const Term& term) { return term.weight < kFaintTerm; });
        double total = 0;
        for (const Term& term : terms) {
            total += term.weight;
        }
        for (Term& term : terms) {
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

DisplacementField::Vectors DisplacementField::at_vertices(const Vectors& of_nodes) const {
    Vectors result(terms_.size());
    for (std::size_t vertex = 0; vertex < terms_.size(); ++vertex) {
        Vec3 sum(0);
        for (const Term& term : terms_[vertex]) {
            sum += of_nodes[term.node] * term.weight;
        }
        result[vertex] = sum;
    }
    return result;
}

DisplacementField::Vectors DisplacementField::at_nodes(const Vectors& of_vertices) const {
    Vectors result(nodes_.size(), Vec3(0));
    for (std::size_t vertex = 0; vertex < terms_.size(); ++vertex) {
        if (const Vec3 value = of_vertices[vertex]; value != Vec3(0)) {
            for (const Term& term : terms_[vertex]) {
                result[term.node] += value * term.weight;
            }
        }
    }
    return result;
}

DisplacementField::Vectors DisplacementField::elastic_forces(const Vectors& displacements) const {
    Vectors forces(nodes_.size(), Vec3(0));
    for (std::size_t at = 0; at < nodes_.size(); ++at) {
        const FieldNode& node = nodes_[at];
        const Vec3& own = displacements[at];
        forces[at] +=
            own * staying_ + (own - node.outward * glm::dot(own, node.outward)) * kSliding;
        if (node.neighbours.empty()) {
            continue;
        }
        const double each = 1 / static_cast<double>(node.neighbours.size());
        Vec3 bend = own;
        for (const std::uint32_t other : node.neighbours) {
            bend -= displacements[other] * each;
        }
        const double stretching = node.rigid ? 0 : 0.5;  // Each edge is met from both its ends.
        forces[at] += bend * (kBending + stretching);
        for (const std::uint32_t other : node.neighbours) {
            forces[other] -= (bend * kBending + (own - displacements[other]) * stretching) * each;
        }
    }
    return forces;
}

std::vector<double> DisplacementField::preconditioner(
    std::span<const Constraint> constraints) const {
    std::vector<double> diagonal(nodes_.size(), 1 + kBending);
    for (const Constraint& constraint : constraints) {
        for (std::size_t at = 0; at < constraint.vertices.size(); ++at) {
            if (constraint.least > 0 || constraint.exact) {
                for (const Term& term : terms_[constraint.vertices[at]]) {
                    diagonal[term.node] += constraint.stiffness * term.weight * term.weight *
                                           glm::length(constraint.directions[at]) / 3;
                }
            }
        }
    }
    return diagonal;
}

// By the conjugate gradients of Polak and Ribiere, since constraints come and go.
void DisplacementField::displace(Cloth& cloth, std::span<const Constraint> constraints) const {
    const std::vector<double> diagonal = preconditioner(constraints);
    Vectors displacements(nodes_.size(), Vec3(0));
    Vectors elastic = displacements;
    Vectors direction = displacements;
    Vectors descent = displacements;
    std::vector<double> excess(constraints.size());
    std::vector<double> rates(constraints.size());
    std::ranges::transform(constraints, excess.begin(),
                           [](const Constraint& constraint) { return -constraint.least; });
    double before = kInfinity;
    for (int step = 0; step < kFieldSteps; ++step) {
        Vectors pulls(terms_.size(), Vec3(0));
        for (std::size_t at = 0; at < constraints.size(); ++at) {
            if (const Constraint& constraint = constraints[at];
                excess[at] < 0 || constraint.exact) {
                for (std::size_t k = 0; k < constraint.vertices.size(); ++k) {
                    pulls[constraint.vertices[k]] +=
                        constraint.directions[k] * (constraint.stiffness * excess[at]);
                }
            }
        }
        Vectors gradient = at_nodes(pulls);
        double stale = 0;
        double steepest = 0;
        for (std::size_t at = 0; at < nodes_.size(); ++at) {
            gradient[at] += elastic[at];
            stale -= glm::dot(gradient[at], descent[at]);
            descent[at] = -gradient[at] / diagonal[at];
            steepest = std::max(steepest, glm::dot(descent[at], descent[at]));
        }
        if (std::sqrt(steepest) < kSettledMetres * size_) {
            break;
        }
        const double now = -dot_of(gradient, descent);
        const double kept = std::max((now - stale) / before, 0.0);
        before = now;
        for (std::size_t at = 0; at < nodes_.size(); ++at) {
            direction[at] = descent[at] + direction[at] * kept;
        }
        const Vectors moves = at_vertices(direction);
        std::ranges::transform(constraints, rates.begin(), [&](const Constraint& constraint) {
            return value_of(constraint, moves);
        });
        const Vectors stiffening = elastic_forces(direction);
        const double length = step_length(constraints, excess, rates, dot_of(elastic, direction),
                                          dot_of(stiffening, direction));
        for (std::size_t at = 0; at < nodes_.size(); ++at) {
            displacements[at] += direction[at] * length;
            elastic[at] += stiffening[at] * length;
        }
        for (std::size_t at = 0; at < constraints.size(); ++at) {
            excess[at] += rates[at] * length;
        }
    }
    const Vectors moves = at_vertices(displacements);
    for (std::size_t at = 0; at < moves.size(); ++at) {
        cloth.positions[at] += moves[at];
    }
}

}  // namespace haft::bake::refit
