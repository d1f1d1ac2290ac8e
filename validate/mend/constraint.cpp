#include "validate/mend/constraint.h"

#include <algorithm>
#include <cmath>

namespace haft::validate {

double Constraint::cost() const {
    const double miss = is_pull ? std::abs(value) : std::max(value, 0.0);
    return stiffness * (miss < knee ? miss * miss : knee * (2 * miss - knee));
}

bool Constraint::depends_on(const TurnedJoint& joint) const {
    return std::ranges::any_of(std::span(gradient).subspan(joint.first, joint.count),
                               [](float slope) { return std::abs(slope) > 1e-4F; });
}

double broken_cost(std::span<const Constraint> constraints) {
    double cost = 0;
    for (const Constraint& constraint : constraints) {
        cost += constraint.is_broken() ? constraint.cost() : 0;
    }
    return cost;
}

double widest_miss(std::span<const Constraint> constraints) {
    double widest = 0;
    for (const Constraint& constraint : constraints) {
        widest = std::max(widest, constraint.miss());
    }
    return widest;
}

}  // namespace haft::validate
