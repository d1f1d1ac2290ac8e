#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "geometry/cover/dressed_figure.h"

namespace haft {

/// A point of the posed skin.
struct SkinPoint {
    std::uint32_t face = 0;
    Vec3 position{0};
    Vec3 normal{0};  ///< Outward, of unit length.
};

[[nodiscard]] inline Vec3 unit_normal_of(const TreeTriangle& corners) {
    const Vec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    const double length = glm::length(normal);
    return length > 0 ? normal / length : Vec3(0);
}

/// Where a triangle of cloth crosses a face of skin: the point of the face that has that triangle
/// furthest under it. Nothing if they do not cross.
[[nodiscard]] std::optional<Vec3> peak_over(const TreeTriangle& face, const TreeTriangle& cloth);

/// What lies over and under points of the skin, and whether they can be seen. `layer` is a piece's.
class SkinRays {
public:
    static constexpr std::size_t kSightLines = 96;

    explicit SkinRays(PosedFigure& posed) : posed_(posed) {}

    [[nodiscard]] bool is_crossed(std::size_t layer, const TreeTriangle& face);

    /// Whether the piece is straight above the point, no further than `reach`.
    [[nodiscard]] bool is_under(std::size_t layer, const SkinPoint& point, double reach);

    /// Whether the piece lies straight under the point, inside the body, and with no other skin
    /// much nearer to it. So the top of a head is not over the disc that closes a collar.
    [[nodiscard]] bool is_over(std::size_t layer, const SkinPoint& point);

    /// How far the piece is on the way from the point to its core, where it lies across that way.
    /// This finds an ear or a horn, whose own normals run along the piece.
    [[nodiscard]] std::optional<double> way_to_core(std::size_t layer, const SkinPoint& point);

    /// Whether a line from a point of the skin stays inside the body for this long.
    [[nodiscard]] bool stays_inside(const SkinPoint& point, const Vec3& direction, double length);

    /// The directions from which the point can be seen past `layers`: at most `most` of
    /// kSightLines that are spread over the sphere, without those that graze the skin.
    [[nodiscard]] std::vector<Vec3> open_lines(const SkinPoint& point,
                                               std::span<const std::size_t> layers,
                                               std::size_t most);

    /// Whether more than one line is open. A single one may be a pinhole.
    [[nodiscard]] bool can_be_seen(const SkinPoint& point, std::span<const std::size_t> layers) {
        return open_lines(point, layers, 2).size() == 2;
    }

private:
    struct Blocker {
        std::size_t layer = kSkinLayer;
        std::uint32_t triangle = 0;
    };

    [[nodiscard]] bool is_blocked(const Vec3& from, std::size_t line,
                                  std::span<const std::size_t> layers);

    PosedFigure& posed_;
    std::vector<std::uint32_t> found_;
    /// What last blocked each line. It is tried first, since points are asked for side by side.
    std::array<Blocker, kSightLines> blockers_{};
    Blocker latest_;
    std::size_t first_line_ = 0;  ///< The last that was found open, for the same reason.
};

}  // namespace haft
