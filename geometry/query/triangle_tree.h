#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "geometry/mesh/mesh.h"

namespace haft {

using TreeTriangle = std::array<Vec3, 3>;

/// From a point to the nearest point of a triangle, which may have no area.
[[nodiscard]] double squared_distance_to(const TreeTriangle& triangle, const Vec3& point);

struct MeshPoint {
    std::uint32_t triangle = 0;  ///< As the mesh numbers it.
    Vec3 weights{0};             ///< Of its corners.
};

/// Where a line passes through a triangle, from either side.
struct LineHit {
    MeshPoint point;
    double along = 0;
};

/// Where the line `origin + direction * along` passes through a triangle, for any `along`.
[[nodiscard]] std::optional<LineHit> line_through_triangle(const TreeTriangle& triangle,
                                                           const Vec3& origin,
                                                           const Vec3& direction);

/// A bounding volume hierarchy over triangles. It numbers them in its own order.
class TriangleTree {
public:
    struct Nearest {
        std::uint32_t triangle = 0;
        double squared_distance = kInfinity;
    };

    /// There must be at least one triangle.
    TriangleTree(std::span<const Vec3> positions, std::span<const Triangle> triangles);

    /// Moves the triangles that it was made from. It keeps their order, so this is much quicker
    /// than a new tree, and serves as well while neighbours stay together.
    void move_to(std::span<const Vec3> positions, std::span<const Triangle> triangles);

    /// `guess` is any triangle, and a near one saves time. The search ends at the first triangle
    /// whose squared distance is at most `near_enough`.
    [[nodiscard]] Nearest nearest(const Vec3& point, std::uint32_t guess = 0,
                                  double near_enough = 0) const;

    /// Every hit of the line `origin + direction * along` with `along` from `least` to `most`.
    [[nodiscard]] std::vector<LineHit> line_hits(const Vec3& origin, const Vec3& direction,
                                                 double least, double most) const;

    /// Any one triangle that such a line hits, in the tree's own order.
    [[nodiscard]] std::optional<std::uint32_t> any_hit(const Vec3& origin, const Vec3& direction,
                                                       double least, double most) const;

    /// Replaces `found` by the triangles whose boxes meet `box`, in the tree's own order.
    void find_in_box(const Box& box, std::vector<std::uint32_t>& found) const;

    /// A triangle's index among those that the tree was made from.
    [[nodiscard]] std::uint32_t given_number(std::uint32_t triangle) const {
        return given_numbers_[triangle];
    }

    [[nodiscard]] const TreeTriangle& corners(std::uint32_t triangle) const {
        return corners_[triangle];
    }

    [[nodiscard]] std::size_t size() const { return corners_.size(); }

private:
    /// The boxes of up to four children, side by side so that one instruction serves them all.
    /// They are in the tree's own unit cube, and padded by more than a float's rounding.
    struct alignas(16) Branch {
        std::array<std::array<float, 4>, 3> min;  ///< By axis, then child.
        std::array<std::array<float, 4>, 3> max;
        std::array<std::uint32_t, 4> children;
        std::uint32_t count = 0;
        std::array<bool, 4> is_triangle;
    };
    struct Entry;

    std::uint32_t add_branch(std::span<Entry> entries, std::uint32_t first);
    void set_cube(std::span<const Vec3> positions, std::span<const Triangle> triangles);
    [[nodiscard]] glm::vec3 in_cube(const Vec3& point) const;
    template <typename Meets, typename Visit>
    void walk(const Meets& meets, const Visit& visit) const;
    template <typename Visit>
    void visit_line_hits(const Vec3& origin, const Vec3& direction, double least, double most,
                         const Visit& visit) const;

    Vec3 origin_{0};
    double scale_ = 1;
    std::vector<Branch> branches_;
    std::vector<TreeTriangle> corners_;
    std::vector<std::uint32_t> given_numbers_;
};

}  // namespace haft
