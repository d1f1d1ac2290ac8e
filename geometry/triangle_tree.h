#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "geometry/mesh.h"

namespace haft {

using TreeTriangle = std::array<Vec3, 3>;

/// From a point to the nearest point of a triangle, which may have no area.
[[nodiscard]] double squared_distance_to(const TreeTriangle& triangle, const Vec3& point);

/// A bounding volume hierarchy over triangles that never move. It numbers them in its own order.
class TriangleTree {
public:
    struct Nearest {
        std::uint32_t triangle = 0;
        double squared_distance = kInfinity;
    };

    /// There must be at least one triangle.
    TriangleTree(std::span<const Vec3> positions, std::span<const Triangle> triangles);

    /// `guess` is any triangle, and a near one saves time. The search ends at the first triangle
    /// whose squared distance is at most `near_enough`.
    [[nodiscard]] Nearest nearest(const Vec3& point, std::uint32_t guess = 0,
                                  double near_enough = 0) const;

    [[nodiscard]] const TreeTriangle& corners(std::uint32_t triangle) const {
        return corners_[triangle];
    }

    [[nodiscard]] std::size_t size() const { return corners_.size(); }

private:
    /// A leaf has `count` triangles from `first`. Otherwise its children are `first` and the next.
    struct Branch {
        Box box;
        std::uint32_t first = 0;
        std::uint32_t count = 0;
    };

    std::vector<Branch> branches_;
    std::vector<TreeTriangle> corners_;
};

}  // namespace haft
