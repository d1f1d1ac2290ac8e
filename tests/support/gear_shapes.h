#pragma once

#include <cmath>

#include "geometry/math/transform.h"
#include "geometry/mesh/mesh.h"

// Gear of single sheets, with +y up and +z forward.

namespace haft::test {

inline void add_quad(Mesh& mesh, const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) {
    append(mesh, {{a, b, c, d}, {{0, 1, 2}, {0, 2, 3}}});
}

/// A box 2 wide and 2 long, from y = -1 to 0.9. It has no floor, and its front ends at y = 0.
inline Mesh box_helmet() {
    Mesh mesh;
    add_quad(mesh, {-1, 0.9, -1}, {-1, 0.9, 1}, {1, 0.9, 1}, {1, 0.9, -1});
    add_quad(mesh, {-1, 0, 1}, {1, 0, 1}, {1, 0.9, 1}, {-1, 0.9, 1});
    add_quad(mesh, {1, -1, -1}, {-1, -1, -1}, {-1, 0.9, -1}, {1, 0.9, -1});
    add_quad(mesh, {1, -1, 1}, {1, -1, -1}, {1, 0.9, -1}, {1, 0.9, 1});
    add_quad(mesh, {-1, -1, -1}, {-1, -1, 1}, {-1, 0.9, 1}, {-1, 0.9, -1});
    return mesh;
}

/// A sheet through `point(u, v)`, where each runs from 0 to 1.
template <typename Point>
Mesh sheet_through(int columns, int rows, const Point& point) {
    Mesh mesh;
    const auto at = [&](int u, int v) { return point(1.0 * u / columns, 1.0 * v / rows); };
    for (int u = 0; u < columns; ++u) {
        for (int v = 0; v < rows; ++v) {
            add_quad(mesh, at(u, v), at(u + 1, v), at(u + 1, v + 1), at(u, v + 1));
        }
    }
    return mesh;
}

/// The upper half of the unit sphere.
inline Mesh round_cap() {
    return sheet_through(32, 8, [](double u, double v) {
        const double ring = std::cos(v * kPi / 2);
        return Vec3(ring * std::sin(2 * kPi * u), std::sin(v * kPi / 2),
                    ring * std::cos(2 * kPi * u));
    });
}

/// An arch over the x axis, whose ridge is level at y = 1. It narrows from x = -1 to x = 1.
inline Mesh arched_plate() {
    return sheet_through(12, 4, [](double u, double v) {
        const double angle = radians(75 - 35 * v) * (2 * u - 1);
        return Vec3(2 * v - 1, std::cos(angle), std::sin(angle));
    });
}

/// Into axes, an origin and units that have nothing to do with a model's own.
inline Mat4 askew() {
    return translation_matrix({40, -7, 12}) * rotation_matrix({1, 2, -3}, 2.1) *
           scale_matrix(Vec3(37));
}

}  // namespace haft::test
