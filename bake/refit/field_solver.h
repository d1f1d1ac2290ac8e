#pragma once

#include <span>
#include <vector>

#include "bake/refit/field.h"

namespace haft::bake::refit {

struct FieldProblem {
    std::span<const FieldNode> nodes;
    std::span<const std::vector<FieldTerm>> terms;  ///< By vertex.
    std::vector<bool> is_free;                      ///< By node. The others stay where they are.
    std::span<const Constraint> constraints;
    double staying = 0;  ///< What a move costs in itself, where stretching counts 1.
    double settled = 0;  ///< The search ends when no node would move further in a step.
};

/// Each vertex's displacement, where the cloth's energy and the constraints' misses cost least.
[[nodiscard]] std::vector<Vec3> smoothest_moves(const FieldProblem& problem);

}  // namespace haft::bake::refit
