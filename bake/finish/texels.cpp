#include "bake/finish/texels.h"

#include <algorithm>
#include <cmath>

namespace haft {
namespace {

using TexelCorners = std::array<Vec2, 3>;

TexelCorners texel_corners(const Atlas& atlas, std::size_t triangle) {
    TexelCorners corners;
    for (std::size_t at = 0; at < 3; ++at) {
        corners[at] =
            atlas.mesh.uvs[atlas.mesh.triangles[triangle][at]] * Vec2(atlas.width, atlas.height);
    }
    return corners;
}

Vec3 nearest_weights(const TexelCorners& corners, const Vec2& point) {
    const auto swept = [&](const Vec2& from, const Vec2& to) {
        return (from.y - point.y) * (to.x - point.x) - (from.x - point.x) * (to.y - point.y);
    };
    const Vec3 areas(swept(corners[1], corners[2]), swept(corners[2], corners[0]),
                     swept(corners[0], corners[1]));
    if (const double whole = areas.x + areas.y + areas.z;
        whole > 0 && std::min({areas.x, areas.y, areas.z}) >= 0) {
        return areas / whole;
    }
    Vec3 weights(1, 0, 0);
    double least = kInfinity;
    for (int from = 0; from < 3; ++from) {
        const int to = (from + 1) % 3;
        const Vec2 side = corners[to] - corners[from];
        const double share = std::clamp(
            glm::dot(point - corners[from], side) / std::max(glm::dot(side, side), 1e-30), 0.0,
            1.0);
        const Vec2 gap = corners[from] + side * share - point;
        if (glm::dot(gap, gap) < least) {
            least = glm::dot(gap, gap);
            weights = Vec3(0);
            weights[from] = 1 - share;
            weights[to] = share;
        }
    }
    return weights;
}

Vec2 gap_to_nearest(const TexelCorners& corners, const Vec2& point, const Vec3& weights) {
    return point - (corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z);
}

// Visits at least each texel whose centre is within `reach` of the triangle.
template <typename Visit>
void visit_texels_near(const Atlas& atlas, const TexelCorners& corners, double reach, Visit visit) {
    const auto first_centre = [](double from) {
        return static_cast<int>(std::max(std::ceil(from - 0.5), 0.0));
    };
    const auto [top, bottom] = std::minmax({corners[0].y, corners[1].y, corners[2].y});
    for (int row = first_centre(top - reach); row < atlas.height && row + 0.5 <= bottom + reach;
         ++row) {
        double left = atlas.width;
        double right = -kInfinity;
        for (std::size_t at = 0; at < 3; ++at) {
            const Vec2& from = corners[at];
            const Vec2 side = corners[(at + 1) % 3] - from;
            const double above = row + 0.5 - reach - from.y;
            const double below = row + 0.5 + reach - from.y;
            if (below < std::min(0.0, side.y) || above > std::max(0.0, side.y)) {
                continue;
            }
            for (const double rise : {above, below}) {
                const double share = side.y == 0 ? 0 : std::clamp(rise / side.y, 0.0, 1.0);
                left = std::min(left, from.x + side.x * share);
                right = std::max(right, from.x + side.x * share);
            }
        }
        for (int column = first_centre(left - reach);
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
        const TexelCorners corners = texel_corners(atlas, triangle);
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
}

SurfacePoint TexelSurface::at(int column, int row) const {
    const auto index = static_cast<std::uint32_t>(owner(column, row));
    const Mesh& mesh = atlas_.mesh;
    const Triangle& triangle = mesh.triangles[index];
    const ChartPlane& plane = atlas_.planes[atlas_.chart_of_triangle[index]];
    const TexelCorners corners = texel_corners(atlas_, index);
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

}  // namespace haft
