#pragma once

#include <vector>

#include "geometry/query/triangle_tree.h"

namespace haft::bake {

/// What is met in one direction from the middle of a hollow. Distances are infinite where it is
/// open.
struct Wall {
    double inner = kInfinity;
    double outer = kInfinity;  ///< Of the same layer: not of a horn or a plume beyond it.
    double outermost = kInfinity;
    Vec3 normal{0};  ///< At `inner`, away from the middle.

    [[nodiscard]] bool is_open() const { return inner == kInfinity; }
};

/// A piece as seen from the middle of the room that it encloses. The inside of a solid counts as
/// room, since a head sinks into a hat that was modelled without a hollow.
struct Hollow {
    Mesh mesh;
    TriangleTree tree;
    Vec3 middle{0};
    double radius = 0;        ///< From the middle to the nearest surface.
    std::vector<Wall> walls;  ///< By `direction_cells`.
    double open_share = 0;    ///< Of all directions.

    /// `surface` must have some area.
    explicit Hollow(Mesh surface);

    [[nodiscard]] bool is_solid() const;

    /// Whether it is a dome or a pot, with room inside for most of its own width.
    [[nodiscard]] bool could_hold_a_head() const;

    /// How well `up` suits a helmet, which is open below and closed above. It is 1.5 at best.
    [[nodiscard]] double uprightness(const Vec3& up) const;

    /// Level, toward where its openings reach highest. Its length runs from 0, where they are alike
    /// all round, to 1.
    [[nodiscard]] Vec3 front(const Vec3& up) const;

    /// How unlike its mirror image the inside is: 0 for not at all, and at most 0.3.
    [[nodiscard]] double asymmetry(const Vec3& normal) const;

    /// Whether a ray meets it.
    [[nodiscard]] bool blocks(const Vec3& from, const Vec3& direction) const;
};

}  // namespace haft::bake
