#pragma once

#include <span>
#include <vector>

#include "geometry/query/triangle_tree.h"

namespace haft {

/// Finds the nearest points of a mesh that stays still and one that moves. It remembers how far
/// each triangle was, so a pose near the last one costs little.
class MeshGap {
public:
    struct Nearest {
        double distance = kInfinity;  ///< 0 where the surfaces cross.
        Vec3 on_still{0};
        MeshPoint on_moving;
    };

    /// Each must have a triangle.
    MeshGap(const Mesh& still, std::vector<Triangle> moving);

    /// The search ends at the first two points that are within `near_enough`.
    [[nodiscard]] Nearest nearest(std::span<const Vec3> moving_positions, double near_enough = 0);

    /// Whether either mesh holds the other, where their surfaces do not cross.
    [[nodiscard]] bool is_nested(std::span<const Vec3> moving_positions,
                                 const Nearest& found) const;

    [[nodiscard]] const Triangle& moving_triangle(std::size_t index) const {
        return moving_[index];
    }

private:
    struct Ball {
        Vec3 centre{0};
        double radius = 0;
    };
    /// A moving triangle as it last was measured.
    struct Clearance {
        TreeTriangle corners{};
        double at_least = 0;
    };

    static Ball ball_of(const TreeTriangle& corners);
    void measure(std::uint32_t index, const TreeTriangle& corners, Nearest& best);

    const Mesh& still_;
    TriangleTree tree_;
    Box box_;
    std::vector<Ball> balls_;  ///< Of the tree's triangles.
    std::vector<Triangle> moving_;
    std::vector<Clearance> known_;
    std::uint32_t last_ = 0;
};

}  // namespace haft
