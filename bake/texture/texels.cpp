#include "bake/texture/texels.h"

#include <algorithm>
#include <cmath>

namespace haft::bake {
namespace {

FlatCorners texel_corners(const Atlas& atlas, std::size_t triangle) {
    FlatCorners corners;
    for (std::size_t at = 0; at < 3; ++at) {
        corners[at] =
            atlas.mesh.uvs[atlas.mesh.triangles[triangle][at]] * Vec2(atlas.width, atlas.height);
    }
    return corners;
}

Vec2 gap_to_nearest(const FlatCorners& corners, const Vec2& point, const Vec3& weights) {
    return point - flat_point_at(corners, weights);
}

// Visits at least each texel whose centre is within `reach` of the triangle.
template <typename Visit>
void visit_texels_near(const Atlas& atlas, const FlatCorners& corners, double reach, Visit visit) {
    const auto first_centre = [](double from) {
        return static_cast<int>(std::max(std::ceil(from - 0.5), 0.0));
    };
    const auto [top, bottom] = std::minmax({corners[0].y, corners[1].y, corners[2].y});
    for (int row = first_centre(top - reach); row < atlas.height && row + 0.5 <= bottom + reach;
         ++row) {
        const auto [left, right] = span_between(corners, row + 0.5 - reach, row + 0.5 + reach);
        for (int column = first_centre(std::min<double>(left, atlas.width) - reach);
             column < atlas.width && column + 0.5 <= right + reach; ++column) {
            visit(static_cast<std::size_t>(row) * atlas.width + column,
                  Vec2(column + 0.5, row + 0.5));
        }
    }
}

Vec3 unit_or_else(const Vec3& vector, const Vec3& otherwise) {
    const double length = glm::length(vector);
    return length > 1e-9 ? vector / length : otherwise;
}

}  // namespace

Mat3 tangent_frame(const Mesh& mesh, const Triangle& triangle, const Vec3& weights) {
    const Vec4 tangent = blended_at(mesh.tangents, triangle, weights);
    const Vec3 normal =
        unit_or_else(blended_at(mesh.normals, triangle, weights), mesh.normals[triangle[0]]);
    const Vec3 along = unit_or_else(Vec3(tangent), Vec3(mesh.tangents[triangle[0]]));
    return {along, unit_or_else(glm::cross(normal, along) * tangent.w, Vec3(0)), normal};
}

TexelSurface::TexelSurface(const Atlas& atlas)
    : atlas_(atlas), owners_(static_cast<std::size_t>(atlas.width) * atlas.height, kNone) {
    const auto triangles = static_cast<std::int32_t>(atlas.mesh.triangles.size());
    std::vector<float> gaps(owners_.size(), kChartBorder);
    for (std::int32_t triangle = 0; triangle < triangles; ++triangle) {
        visit_texels_near(atlas, texel_corners(atlas, triangle), 0, [&](std::size_t at, Vec2) {
            owners_[at] = triangle;
            gaps[at] = 0;
        });
    }
    for (std::int32_t triangle = 0; triangle < triangles; ++triangle) {
        const FlatCorners corners = texel_corners(atlas, triangle);
        visit_texels_near(atlas, corners, kChartBorder, [&](std::size_t at, const Vec2& centre) {
            if (gaps[at] == 0) {
                return;
            }
            const auto gap = static_cast<float>(
                glm::length(gap_to_nearest(corners, centre, nearest_weights(corners, centre))));
            if (gap < gaps[at]) {
                owners_[at] = triangle;
                gaps[at] = gap;
            }
        });
    }
    shown_.resize(gaps.size());
    std::ranges::transform(gaps, shown_.begin(), [](float gap) { return gap < 1 ? 1 : 0; });
}

SurfacePoint TexelSurface::at(int column, int row) const {
    const auto index = static_cast<std::uint32_t>(owner(column, row));
    const Mesh& mesh = atlas_.mesh;
    const Triangle& triangle = mesh.triangles[index];
    const ChartPlane& plane = atlas_.planes[atlas_.chart_of_triangle[index]];
    const FlatCorners corners = texel_corners(atlas_, index);
    const Vec2 centre(column + 0.5, row + 0.5);
    const Vec3 weights = nearest_weights(corners, centre);
    SurfacePoint point{index, weights, blended_at(mesh.positions, triangle, weights),
                       tangent_frame(mesh, triangle, weights), plane.texel_size};
    if (std::min({weights.x, weights.y, weights.z}) == 0) {
        const Vec2 gap = gap_to_nearest(corners, centre, weights) * plane.texel_size;
        const Vec3 flat = plane.right * gap.x - plane.up * gap.y;
        const Vec3 normal = area_normal(mesh.positions, triangle);
        const double rise = glm::dot(normal, plane.facing);
        point.position += rise > 0 ? flat - plane.facing * (glm::dot(normal, flat) / rise) : flat;
    }
    return point;
}

}  // namespace haft::bake
