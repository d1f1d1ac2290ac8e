#pragma once

#include <array>
#include <span>

#include "validate/mend/correction.h"
#include "validate/mend/solver.h"

namespace haft::validate {

/// One requirement on the turns at one time, as a straight line through where it was measured.
struct Constraint {
    double value = 0;  ///< Metres or radians by which its target is missed. Negative within it.
    double slack = 0;  ///< The value up to which the rule behind it still holds.
    double stiffness = 0;
    double knee = kInfinity;  ///< The value beyond which its cost grows only in proportion.
    bool is_pull = false;     ///< A wish and no rule, which draws the value to 0 from both sides.
    Obstacle rule = Obstacle::kAbsent;  ///< kAbsent for a contact of an item.
    std::array<float, kMostFreedoms> gradient{};

    [[nodiscard]] double miss() const { return is_pull ? 0 : value - slack; }
    [[nodiscard]] bool is_broken() const { return miss() > 0; }
    [[nodiscard]] double cost() const;
    [[nodiscard]] bool depends_on(const TurnedJoint& joint) const;
};

/// The cost of those that are broken.
[[nodiscard]] double broken_cost(std::span<const Constraint> constraints);

[[nodiscard]] double widest_miss(std::span<const Constraint> constraints);

}  // namespace haft::validate
