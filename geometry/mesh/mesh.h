#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "geometry/math/math.h"

namespace haft {

/// Vertex indices, anticlockwise seen from outside.
using Triangle = std::array<std::uint32_t, 3>;

/// A directed edge between two vertices.
using Edge = std::array<std::uint32_t, 2>;

/// Indexed triangles. Each attribute is either empty or as long as `positions`.
struct Mesh {
    std::vector<Vec3> positions;
    std::vector<Triangle> triangles;
    std::vector<Vec3> normals;
    std::vector<Vec4> colors;  ///< Linear RGBA.
    std::vector<Vec2> uvs;     ///< As glTF has them: v runs down the image.
    /// Along u. The cross product of the normal and xyz, times w, runs up the image.
    std::vector<Vec4> tangents;
    std::vector<Vec2> second_uvs;  ///< Only where a map reads them, and only beside `uvs`.
};

[[nodiscard]] Box bounds(std::span<const Vec3> points);

/// Moves positions, normals and tangents. Faces stay outward under a mirror.
[[nodiscard]] Mesh transformed(Mesh mesh, const Mat4& matrix);

/// Adds `more` to `mesh`. Where only one has an attribute, the other's colours are white and the
/// rest zero.
void append(Mesh& mesh, const Mesh& more);

/// The cross product of two sides: outward, and twice the triangle's area long.
[[nodiscard]] Vec3 area_normal(std::span<const Vec3> positions, const Triangle& triangle);

/// Twice the area of each triangle and of all before it, for sampling by area.
[[nodiscard]] std::vector<double> running_areas(const Mesh& mesh);

/// Positive for a closed mesh whose faces look outward.
[[nodiscard]] double signed_volume(const Mesh& mesh);

/// A closed box of eight vertices and twelve triangles, with positions only.
[[nodiscard]] Mesh box_mesh(const Vec3& min, const Vec3& max);

}  // namespace haft
