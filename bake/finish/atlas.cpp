#include "bake/finish/atlas.h"

#include <unordered_map>

namespace haft {
namespace {

// The way along the surface in which only u changes.
Vec4 chart_tangent(const ChartPlane& plane, const Vec3& normal) {
    const Vec3 along = glm::cross(plane.up, normal);
    return {glm::length(along) > 1e-3 ? glm::normalize(along) : plane.right, 1};
}

Vec2 chart_texel(const Chart& chart, const PackedChart& packed, const Vec3& position) {
    const Vec2 flat =
        Vec2(glm::dot(position, chart.right), glm::dot(position, chart.up)) - chart.least;
    const Vec2 turned = packed.upright ? Vec2(flat.y, flat.x) : Vec2(flat.x, chart.size.y - flat.y);
    return Vec2(packed.left + kChartBorder, packed.top + kChartBorder) +
           turned * packed.texels_per_metre;
}

}  // namespace

Atlas unwrap(const Mesh& mesh, const ChartSettings& settings, int size) {
    const std::vector<Chart> charts = cut_charts(mesh, settings);
    const Packing packing = pack_charts(charts, settings.groups, size);
    Atlas atlas{.chart_of_triangle = std::vector<std::uint32_t>(mesh.triangles.size()),
                .width = packing.width,
                .height = packing.height};
    for (std::uint32_t at = 0; at < charts.size(); ++at) {
        const Chart& chart = charts[at];
        const PackedChart& packed = packing.charts[at];
        atlas.planes.push_back({packed.upright ? chart.up : chart.right,
                                packed.upright ? -chart.right : chart.up, chart.facing,
                                1 / packed.texels_per_metre});
        for (const std::uint32_t triangle : chart.triangles) {
            atlas.chart_of_triangle[triangle] = at;
        }
    }

    Mesh& cut = atlas.mesh;
    std::unordered_map<std::uint64_t, std::uint32_t> copies;
    for (std::size_t at = 0; at < mesh.triangles.size(); ++at) {
        const std::uint32_t chart = atlas.chart_of_triangle[at];
        Triangle triangle = mesh.triangles[at];
        for (std::uint32_t& vertex : triangle) {
            const auto [copy, is_new] =
                copies.emplace(std::uint64_t{chart} << 32U | vertex, cut.positions.size());
            if (is_new) {
                const Vec3& position = mesh.positions[vertex];
                cut.positions.push_back(position);
                cut.normals.push_back(mesh.normals[vertex]);
                cut.colors.push_back(mesh.colors.empty() ? Vec4(1) : mesh.colors[vertex]);
                cut.uvs.push_back(chart_texel(charts[chart], packing.charts[chart], position) /
                                  Vec2(atlas.width, atlas.height));
                cut.tangents.push_back(chart_tangent(atlas.planes[chart], mesh.normals[vertex]));
            }
            vertex = copy->second;
        }
        cut.triangles.push_back(triangle);
    }
    return atlas;
}

}  // namespace haft
