#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "asset/item/grip.h"
#include "geometry/mesh/closure.h"
#include "geometry/query/triangle_tree.h"

namespace haft::validate {

/// What a face is to one finding.
struct FaceRole {
    bool named = false;  ///< It belongs to the finding's part or piece, and no touch excuses it.
    std::uint32_t hands = 0;  ///< Bit n is set where it is the hand of grip n.

    bool operator==(const FaceRole&) const = default;
};

/// A shell at one instant, with its caps.
struct RoleShell {
    std::vector<Triangle> triangles;
    std::vector<FaceRole> roles;  ///< One a triangle.
    Solidity solidity = Solidity::kClosed;
};

/// How deep the points of one region lie in one solid, as docs/clips.md counts depth. For one
/// thread.
class DepthField {
public:
    /// Depths of more than `reach` may come out too great. `grips` are in the same space.
    DepthField(std::span<const Vec3> positions, const RoleShell& solid, const Box& region,
               double reach, std::span<const Cylinder> grips);

    /// Positive where the point counts against the solid's named faces. It changes by no more than
    /// twice the distance moved, between any point where it is negative and any where it is not.
    /// `body_face` is the face that the point lies on, or null for a point of the item.
    [[nodiscard]] double at(const Vec3& point, const FaceRole* body_face) const;

private:
    [[nodiscard]] std::size_t cell_of(double coordinate, int axis) const;
    [[nodiscard]] bool contains(const Vec3& point) const;

    Box region_;
    double reach_ = 0;
    std::span<const Cylinder> grips_;
    std::vector<FaceRole> roles_;
    std::vector<TriangleTree> trees_;  // One a role.
    mutable std::vector<TriangleTree::Nearest>
        nearest_;                         // By role. Each is the next search's guess.
    std::vector<TreeTriangle> overhead_;  // Faces that a ray along +z from the region can meet.
    std::vector<std::vector<std::uint32_t>> cells_;  // Of those, by a grid over x and y.
};

}  // namespace haft::validate
