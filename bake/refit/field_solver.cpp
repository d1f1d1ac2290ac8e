#include "bake/refit/field_solver.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace haft::bake::refit {
namespace {

// The cloth's energy, in which stretching counts 1.
constexpr float kBending = 4;
constexpr float kSliding = 0.02F;  // Along the skin. Without it a hood would slip off the head.

constexpr int kFieldSteps = 90;

/// A vector in the first three lanes, so that one instruction serves it.
using Move = float __attribute__((vector_size(16)));

Move as_move(const Vec3& vector) {
    const glm::vec3 rounded(vector);
    return Move{rounded.x, rounded.y, rounded.z, 0};
}

float sum_of(Move move) {
    return move[0] + move[1] + move[2];
}

double dot_of(const std::vector<Move>& one, const std::vector<Move>& other) {
    double sum = 0;
    for (std::size_t at = 0; at < one.size(); ++at) {
        sum += sum_of(one[at] * other[at]);
    }
    return sum;
}

/// The part of a problem that the free nodes touch, laid out to be read in order.
class FieldSolver {
public:
    explicit FieldSolver(const FieldProblem& problem)
        : problem_(problem),
          diagonal_(problem.nodes.size(), 1 + kBending),
          at_vertices_(problem.terms.size()) {
        std::vector<bool> moves(problem.terms.size());
        for (std::uint32_t vertex = 0; vertex < moves.size(); ++vertex) {
            const std::size_t before = terms_.size();
            std::ranges::copy_if(problem.terms[vertex], std::back_inserter(terms_),
                                 [&](const FieldTerm& term) { return problem.is_free[term.node]; });
            if (terms_.size() > before) {
                moves[vertex] = true;
                vertices_.push_back({vertex, before, terms_.size()});
            }
        }
        for (const Constraint& constraint : problem.constraints) {
            if (std::ranges::any_of(std::array{0, 1, 2, 3}, [&](int at) {
                    return moves[constraint.vertices[at]] && constraint.directions[at] != Vec3(0);
                })) {
                add_row(constraint);
            }
        }
        const auto is_free = [&](std::uint32_t node) -> bool { return problem.is_free[node]; };
        for (std::uint32_t node = 0; node < problem.nodes.size(); ++node) {
            if (is_free(node) || std::ranges::any_of(problem.nodes[node].neighbours, is_free)) {
                strained_.push_back(node);
            }
            if (!is_free(node)) {
                diagonal_[node] = INFINITY;
            }
        }
    }

    // By the conjugate gradients of Polak and Ribiere, since constraints come and go.
    std::vector<Vec3> solve() {
        std::vector<Move> displacements(problem_.nodes.size());
        std::vector<Move> elastic = displacements;
        std::vector<Move> direction = displacements;
        std::vector<Move> descent = displacements;
        double before = kInfinity;
        for (int step = 0; step < kFieldSteps; ++step) {
            const std::vector<Move> gradient = with_pulls(elastic);
            const double stale = -dot_of(gradient, descent);
            float steepest = 0;
            for (const std::uint32_t node : strained_) {
                descent[node] = -gradient[node] / diagonal_[node];
                steepest = std::max(steepest, sum_of(descent[node] * descent[node]));
            }
            if (std::sqrt(steepest) < problem_.settled) {
                break;
            }
            const double now = -dot_of(gradient, descent);
            const auto kept = static_cast<float>(std::max((now - stale) / before, 0.0));
            before = now;
            for (const std::uint32_t node : strained_) {
                direction[node] = descent[node] + direction[node] * kept;
            }
            find_rates(direction);
            const std::vector<Move> stiffening = elastic_forces(direction);
            const float length =
                step_length(dot_of(elastic, direction), dot_of(stiffening, direction));
            for (const std::uint32_t node : strained_) {
                displacements[node] += direction[node] * length;
                elastic[node] += stiffening[node] * length;
            }
            for (Miss& miss : misses_) {
                miss.excess += miss.rate * length;
            }
        }
        blend(displacements);
        std::vector<Vec3> moves;
        moves.reserve(at_vertices_.size());
        for (const Move& move : at_vertices_) {
            moves.emplace_back(+move[0], +move[1], +move[2]);
        }
        return moves;
    }

private:
    struct BlendedVertex {
        std::uint32_t vertex = 0;
        std::size_t first_term = 0;
        std::size_t end_term = 0;
    };
    struct Row {
        std::array<std::uint32_t, 4> vertices{};
        std::array<Move, 4> directions{};
    };
    struct Miss {
        float excess = 0;
        float rate = 0;  ///< Of the excess, along the present direction.
        float stiffness = 0;
        float counts_below = 0;  ///< The excess. Infinite for an exact constraint.
    };

    void add_row(const Constraint& constraint) {
        Row& row = rows_.emplace_back(Row{constraint.vertices});
        std::ranges::transform(constraint.directions, row.directions.begin(), as_move);
        misses_.push_back({.excess = static_cast<float>(-constraint.least),
                           .stiffness = static_cast<float>(constraint.stiffness),
                           .counts_below = constraint.exact ? INFINITY : 0});
        if (constraint.least <= 0 && !constraint.exact) {
            return;
        }
        for (std::size_t at = 0; at < row.vertices.size(); ++at) {
            const auto pull = static_cast<float>(constraint.stiffness *
                                                 glm::length(constraint.directions[at]) / 3);
            for (const auto& [node, weight] : problem_.terms[row.vertices[at]]) {
                diagonal_[node] += pull * weight * weight;
            }
        }
    }

    void blend(const std::vector<Move>& of_nodes) {
        for (const auto& [vertex, first, end] : vertices_) {
            Move sum{};
            for (std::size_t at = first; at < end; ++at) {
                sum += of_nodes[terms_[at].node] * terms_[at].weight;
            }
            at_vertices_[vertex] = sum;
        }
    }

    void find_rates(const std::vector<Move>& direction) {
        blend(direction);
        for (std::size_t at = 0; at < rows_.size(); ++at) {
            const auto& [vertices, along] = rows_[at];
            misses_[at].rate =
                sum_of(along[0] * at_vertices_[vertices[0]] + along[1] * at_vertices_[vertices[1]] +
                       along[2] * at_vertices_[vertices[2]] + along[3] * at_vertices_[vertices[3]]);
        }
    }

    /// Adds half the gradient of the misses to forces on the nodes.
    [[nodiscard]] std::vector<Move> with_pulls(std::vector<Move> forces) const {
        std::vector<Move> pulls(at_vertices_.size());
        for (std::size_t at = 0; at < rows_.size(); ++at) {
            if (const Miss& miss = misses_[at]; miss.excess < miss.counts_below) {
                for (std::size_t corner = 0; corner < 4; ++corner) {
                    pulls[rows_[at].vertices[corner]] +=
                        rows_[at].directions[corner] * (miss.stiffness * miss.excess);
                }
            }
        }
        for (const auto& [vertex, first, end] : vertices_) {
            const Move pull = pulls[vertex];
            for (std::size_t at = first; at < end; ++at) {
                forces[terms_[at].node] += pull * terms_[at].weight;
            }
        }
        return forces;
    }

    /// Half the gradient of the cloth's own energy, which is quadratic.
    [[nodiscard]] std::vector<Move> elastic_forces(const std::vector<Move>& displacements) const {
        std::vector<Move> forces(displacements.size());
        for (const std::uint32_t at : strained_) {
            const FieldNode& node = problem_.nodes[at];
            const Move own = displacements[at];
            const Move outward = as_move(node.outward);
            forces[at] += own * static_cast<float>(problem_.staying) +
                          (own - outward * sum_of(own * outward)) * kSliding;
            if (node.neighbours.empty()) {
                continue;
            }
            const float each = 1 / static_cast<float>(node.neighbours.size());
            Move around{};
            for (const std::uint32_t other : node.neighbours) {
                around += displacements[other];
            }
            const Move bend = own - around * each;
            const float stretching = node.rigid ? 0 : 0.5F;  // Each edge is met from both its ends.
            forces[at] += bend * (kBending + stretching);
            const Move shared = (bend * kBending + own * stretching) * each;
            for (const std::uint32_t other : node.neighbours) {
                forces[other] -= shared - displacements[other] * (stretching * each);
            }
        }
        return forces;
    }

    /// The step that minimises the energy along a line, on which it is convex and piecewise
    /// quadratic. `slope` and `curvature` are those of the cloth's own energy.
    [[nodiscard]] float step_length(double slope, double curvature) const {
        float step = 0;
        for (int attempt = 0; attempt < 6; ++attempt) {
            double first = slope + curvature * step;
            double second = curvature;
            for (const auto& [excess, rate, stiffness, counts_below] : misses_) {
                const float now = excess + rate * step;
                const float pull = static_cast<float>(now < counts_below) * stiffness * rate;
                first += pull * now;
                second += pull * rate;
            }
            const auto change = static_cast<float>(first / second);
            step -= change;
            if (std::abs(change) < 0.02F * std::abs(step)) {
                break;
            }
        }
        return step;
    }

    const FieldProblem& problem_;
    std::vector<FieldTerm> terms_;
    std::vector<BlendedVertex> vertices_;
    std::vector<std::uint32_t> strained_;  // The free nodes, and those that have one beside them.
    std::vector<Row> rows_;
    std::vector<Miss> misses_;     // By row.
    std::vector<float> diagonal_;  // The preconditioner. Infinite for a node that is not free.
    std::vector<Move> at_vertices_;
};

}  // namespace

std::vector<Vec3> smoothest_moves(const FieldProblem& problem) {
    return FieldSolver(problem).solve();
}

}  // namespace haft::bake::refit
