// The members of Facets for meshes that have a material.
#include <algorithm>
#include <cmath>

#include "geometry/math/direction.h"
#include "geometry/render/facets.h"
#include "geometry/render/scene_material.h"
#include "geometry/render/studio.h"

namespace haft {
namespace {

template <class Value>
Value blend_corners(const std::vector<Value>& values, const Triangle& triangle,
                    const Vec3& weights) {
    return weights.x * values[triangle[0]] + weights.y * values[triangle[1]] +
           weights.z * values[triangle[2]];
}

/// The directions along u and up the image, in the world, around the unit `normal`.
std::array<Vec3, 2> map_axes(const Mesh& mesh, const Triangle& triangle, const Vec3& weights,
                             const Vec3& normal) {
    if (!mesh.tangents.empty()) {
        const Vec4 tangent = blend_corners(mesh.tangents, triangle, weights);
        const Vec3 along = unit_or_zero(Vec3(tangent));
        return {along, glm::cross(normal, along) * glm::sign(tangent.w)};
    }
    const auto& [a, b, c] = triangle;
    const Vec3 to_b = mesh.positions[b] - mesh.positions[a];
    const Vec3 to_c = mesh.positions[c] - mesh.positions[a];
    const Vec2 uv_b = mesh.uvs[b] - mesh.uvs[a];
    const Vec2 uv_c = mesh.uvs[c] - mesh.uvs[a];
    const double handedness = glm::sign(uv_b.x * uv_c.y - uv_b.y * uv_c.x);
    const auto flattened = [&](const Vec3& axis) {
        return unit_or_zero(handedness * (axis - normal * glm::dot(axis, normal)));
    };
    return {flattened(to_b * uv_c.y - to_c * uv_b.y), flattened(to_b * uv_c.x - to_c * uv_b.x)};
}

}  // namespace

struct Facets::Spot {
    Triangle triangle;  // Into its own mesh.
    Vec3 weights;       // Barycentric.
    TexturePatch patch;
};

Facets::Spot Facets::spot(std::int32_t face, float x, float y) const {
    const Facet& facet = facets_[face];
    const std::uint32_t first = first_vertices_[facet.mesh];
    const auto [a, b, c] = corners(face);
    const Vec2 to_b(b - a);
    const Vec2 to_c(c - a);
    const double area = to_b.x * to_c.y - to_b.y * to_c.x;
    const Vec3 per_x = Vec3(to_b.y - to_c.y, to_c.y, -to_b.y) / area;
    const Vec3 per_y = Vec3(to_c.x - to_b.x, -to_c.x, to_b.x) / area;
    const Vec2 offset(x - a.x, y - a.y);
    // Outside the face, an atlas holds some other part of the surface.
    Vec3 weights = glm::max(Vec3(1, 0, 0) + offset.x * per_x + offset.y * per_y, 0.0);
    weights /= weights.x + weights.y + weights.z;

    Spot found{{facet.vertices[0] - first, facet.vertices[1] - first, facet.vertices[2] - first},
               std::isfinite(weights.x + weights.y + weights.z) ? weights : Vec3(1, 0, 0)};
    if (const std::vector<Vec2>& uvs = mesh(face).mesh.uvs; !uvs.empty()) {
        found.patch = {blend_corners(uvs, found.triangle, found.weights),
                       blend_corners(uvs, found.triangle, per_x),
                       blend_corners(uvs, found.triangle, per_y)};
    }
    return found;
}

double Facets::coverage(std::int32_t face, float x, float y) const {
    const SceneMesh& shown = mesh(face);
    const Spot at = spot(face, x, y);
    const std::vector<Vec4>& colors = shown.mesh.colors;
    return material_coverage(*shown.material, at.patch,
                             colors.empty() ? 1 : blend_corners(colors, at.triangle, at.weights).a);
}

Vec3f Facets::shade_material(std::int32_t face, float x, float y) const {
    const SceneMesh& shown = mesh(face);
    const Mesh& surface = shown.mesh;
    const Spot at = spot(face, x, y);
    MaterialSample sample = sample_material(*shown.material, at.patch);
    sample.color *= shown.color;
    if (!surface.colors.empty()) {
        sample.color *= Vec3(blend_corners(surface.colors, at.triangle, at.weights));
    }
    if (shown.shading == Shading::kUnlit) {
        return Vec3f(sample.color + sample.glow);
    }

    const Vec3 flat = unit_or_zero(area_normal(surface.positions, at.triangle));
    Vec3 normal = surface.normals.empty()
                      ? Vec3(0)
                      : unit_or_zero(blend_corners(surface.normals, at.triangle, at.weights));
    if (normal == Vec3(0)) {
        normal = flat;
    }
    const bool from_behind = ((view_ * flat).z < 0) != (glm::dot(normal, flat) < 0);
    if (shown.material->normal && !surface.uvs.empty()) {
        const auto [along, up] = map_axes(surface, at.triangle, at.weights, normal);
        normal = unit_or_zero(Mat3(along, up, normal) * sample.normal);
    }
    const Vec3f light =
        studio::physical(Vec3f(sample.color), static_cast<float>(sample.metallic),
                         static_cast<float>(sample.roughness),
                         Vec3f(view_ * (from_behind ? -normal : normal)), eye_from(x, y));
    return light * static_cast<float>(sample.openness) + Vec3f(sample.glow);
}

}  // namespace haft
