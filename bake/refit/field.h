#pragma once

#include <array>
#include <span>
#include <vector>

#include "bake/refit/cloth.h"

namespace haft::bake::refit {

/// A linear constraint on how a cloth's vertices move: the sum of each one's displacement along its
/// direction should be at least `least`. A miss costs its square times `stiffness`.
struct Constraint {
    std::array<std::uint32_t, 4> vertices{};
    std::array<Vec3, 4> directions{Vec3(0), Vec3(0), Vec3(0), Vec3(0)};
    double least = 0;
    double stiffness = 0;  ///< At 1 it pulls about as hard as the cloth resists.
    bool exact = false;    ///< To exceed `least` is a miss too.
};

inline void add_constraints(std::vector<Constraint>& all, std::span<const Constraint> more) {
    all.insert(all.end(), more.begin(), more.end());
}

/// Asks a point of the cloth to move by at least `least` along `direction`.
[[nodiscard]] Constraint push_at(const Cloth& cloth, const MeshPoint& place, const Vec3& direction,
                                 double least, double stiffness);

/// A constraint on posed cloth as one on the cloth itself. `motion` has each vertex's matrix. Only
/// moves along `outward` count toward it, since cloth that slid to suit a pose would pucker at
/// rest.
[[nodiscard]] Constraint unposed(Constraint constraint, const Vec3& outward,
                                 std::span<const Mat3> motion);

struct FieldNode {
    Vec3 outward{0};
    std::vector<std::uint32_t> neighbours;
    bool rigid = false;
};

struct FieldTerm {
    std::uint32_t node = 0;
    float weight = 0;
};

/// A smooth displacement of the space round a cloth, blended from nodes that are spread over it.
/// Layers over one patch of skin share their nodes, so they move together; the inner sides of two
/// legs do not, since they face apart. A rigid part is one node, and only shifts.
class DisplacementField {
public:
    /// How far a push carries: over a whole limb, or a few nodes. Beyond those, nothing moves.
    enum class Spread { kWide, kLocal };

    explicit DisplacementField(const Cloth& cloth, Spread spread = Spread::kWide);

    /// Moves the cloth's vertices by the smoothest displacement that meets the constraints.
    void displace(Cloth& cloth, std::span<const Constraint> constraints) const;

private:
    void add_rigid_node(const Cloth& cloth, std::span<const std::uint32_t> part,
                        std::span<const std::uint32_t> nearest_node);
    [[nodiscard]] std::vector<bool> nodes_near_pushes(
        std::span<const Constraint> constraints) const;

    std::vector<FieldNode> nodes_;
    std::vector<std::vector<FieldTerm>> terms_;  ///< Of each vertex. Their weights sum to 1.
    Spread spread_;
};

}  // namespace haft::bake::refit
