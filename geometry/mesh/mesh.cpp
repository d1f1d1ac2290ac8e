#include "geometry/mesh/mesh.h"

#include <utility>

namespace haft {
namespace {

template <typename Value>
void append_attribute(std::vector<Value>& values, std::size_t count, const std::vector<Value>& more,
                      std::size_t more_count, const Value& absent) {
    if (values.empty() && more.empty()) {
        return;
    }
    values.resize(count, absent);
    values.insert(values.end(), more.begin(), more.end());
    values.resize(count + more_count, absent);
}

}  // namespace

Box bounds(std::span<const Vec3> points) {
    Box box;
    for (const Vec3& point : points) {
        box.add(point);
    }
    return box;
}

Mesh transformed(Mesh mesh, const Mat4& matrix) {
    for (Vec3& position : mesh.positions) {
        position = transform_point(matrix, position);
    }
    // The cofactor matrix moves normals as the inverse transpose does, and always exists.
    const Mat3 axes(matrix);
    const bool mirrored = glm::determinant(axes) < 0;
    const Mat3 cofactors(glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]),
                         glm::cross(axes[0], axes[1]));
    for (Vec3& normal : mesh.normals) {
        normal = cofactors * (mirrored ? -normal : normal);
        if (const double length = glm::length(normal); length > 0) {
            normal /= length;
        }
    }
    for (Vec4& tangent : mesh.tangents) {
        const Vec3 along = axes * Vec3(tangent);
        const double length = glm::length(along);
        tangent = {length > 0 ? along / length : along, mirrored ? -tangent.w : tangent.w};
    }
    if (mirrored) {
        for (Triangle& triangle : mesh.triangles) {
            std::swap(triangle[1], triangle[2]);
        }
    }
    return mesh;
}

void append(Mesh& mesh, const Mesh& more) {
    const auto base = static_cast<std::uint32_t>(mesh.positions.size());
    const std::size_t added = more.positions.size();
    append_attribute(mesh.normals, base, more.normals, added, Vec3(0));
    append_attribute(mesh.colors, base, more.colors, added, Vec4(1));
    append_attribute(mesh.uvs, base, more.uvs, added, Vec2(0));
    append_attribute(mesh.second_uvs, base, more.second_uvs, added, Vec2(0));
    append_attribute(mesh.tangents, base, more.tangents, added, Vec4(0));
    mesh.positions.insert(mesh.positions.end(), more.positions.begin(), more.positions.end());
    for (const Triangle& triangle : more.triangles) {
        mesh.triangles.push_back({base + triangle[0], base + triangle[1], base + triangle[2]});
    }
}

Vec3 area_normal(std::span<const Vec3> positions, const Triangle& triangle) {
    const Vec3& first = positions[triangle[0]];
    return glm::cross(positions[triangle[1]] - first, positions[triangle[2]] - first);
}

std::vector<double> running_areas(const Mesh& mesh) {
    std::vector<double> areas;
    areas.reserve(mesh.triangles.size());
    double sum = 0;
    for (const Triangle& triangle : mesh.triangles) {
        areas.push_back(sum += glm::length(area_normal(mesh.positions, triangle)));
    }
    return areas;
}

double signed_volume(const Mesh& mesh) {
    double sum = 0;
    for (const Triangle& triangle : mesh.triangles) {
        sum += glm::dot(mesh.positions[triangle[0]], area_normal(mesh.positions, triangle));
    }
    return sum / 6;
}

Mesh box_mesh(const Vec3& min, const Vec3& max) {
    Mesh mesh;
    for (unsigned corner = 0; corner < 8; ++corner) {
        mesh.positions.emplace_back((corner & 1U) != 0 ? max.x : min.x,
                                    (corner & 2U) != 0 ? max.y : min.y,
                                    (corner & 4U) != 0 ? max.z : min.z);
    }
    mesh.triangles = {{0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}, {0, 1, 5}, {0, 5, 4},
                      {2, 6, 7}, {2, 7, 3}, {0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}};
    return mesh;
}

}  // namespace haft
