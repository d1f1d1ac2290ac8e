#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "bake/texture/unwrap/flat_triangle.h"
#include "geometry/mesh/mesh.h"

namespace haft::bake {

/// Triangles that are unwrapped alike. No chart has triangles of two groups.
struct ChartGroup {
    double weight = 1;           ///< Multiplies the texels that a metre of it gets.
    std::optional<Vec3> facing;  ///< Flattens all that faces this way along this one unit vector.
};

struct ChartSettings {
    std::vector<ChartGroup> groups{ChartGroup{}};
    std::vector<std::uint32_t> group_of_triangle;  ///< Empty: all are in the first.
    /// Cuts wherever normals, colours or UVs jump, as a map that replaces them needs.
    bool cut_hard_edges = false;
};

/// Joined triangles that lie side by side, none over another, when seen along `facing`.
struct Chart {
    std::uint32_t group = 0;
    std::vector<std::uint32_t> triangles;
    Vec3 facing{0, 0, 1};
    Vec3 right{1, 0, 0};  ///< Along the longer side of the smallest rectangle around it.
    Vec3 up{0, 1, 0};
    Vec2 size{0};  ///< Of that rectangle, in metres.
    /// For each of `triangles`: along `right` and `up`, from that rectangle's corner.
    std::vector<FlatCorners> flats;
};

/// Every triangle is in one chart.
[[nodiscard]] std::vector<Chart> cut_charts(const Mesh& mesh, const ChartSettings& settings);

}  // namespace haft::bake
