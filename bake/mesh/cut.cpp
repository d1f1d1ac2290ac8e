#include "bake/mesh/cut.h"

#include <algorithm>
#include <map>

#include "bake/mesh/uv_sets.h"
#include "geometry/mesh/weld.h"

namespace haft::bake {
namespace {

class PlaneCutter {
public:
    PlaneCutter(Mesh& mesh, double x) : mesh_(mesh), x_(x) {}

    // A vertex so near that a cut would weld back onto it counts as on the plane.
    [[nodiscard]] int side_of(std::uint32_t vertex) const {
        const double offset = mesh_.positions[vertex].x - x_;
        return offset > 2 * kWeldDistance ? 1 : (offset < -2 * kWeldDistance ? -1 : 0);
    }

    // Always interpolated from the same end, so that copies of an edge get exactly the same point.
    std::uint32_t crossing(std::uint32_t a, std::uint32_t b) {
        if (side_of(a) > 0) {
            std::swap(a, b);
        }
        const auto [entry, fresh] =
            crossings_.emplace(Edge{a, b}, static_cast<std::uint32_t>(mesh_.positions.size()));
        if (fresh) {
            const double fraction =
                (x_ - mesh_.positions[a].x) / (mesh_.positions[b].x - mesh_.positions[a].x);
            const Vec3 point = glm::mix(mesh_.positions[a], mesh_.positions[b], fraction);
            mesh_.positions.emplace_back(x_, point.y, point.z);
            mesh_.normals.push_back(glm::mix(mesh_.normals[a], mesh_.normals[b], fraction));
            mesh_.colors.push_back(glm::mix(mesh_.colors[a], mesh_.colors[b], fraction));
            for (const auto set : kUvSets) {
                if (std::vector<Vec2>& uvs = mesh_.*set; !uvs.empty()) {
                    uvs.push_back(glm::mix(uvs[a], uvs[b], fraction));
                }
            }
        }
        return entry->second;
    }

    // Splits one side of a triangle that crosses the plane, if it has one.
    bool split(std::size_t triangle) {
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const std::size_t next = (corner + 1) % 3;
            Triangle rest = mesh_.triangles[triangle];
            if (side_of(rest[corner]) * side_of(rest[next]) < 0) {
                rest[corner] = crossing(rest[corner], rest[next]);
                mesh_.triangles[triangle][next] = rest[corner];
                mesh_.triangles.push_back(rest);
                return true;
            }
        }
        return false;
    }

    // Takes what lies before the plane off a convex polygon, and returns it. Empty where the plane
    // does not cross the polygon.
    std::vector<std::uint32_t> take_strip(std::vector<std::uint32_t>& polygon) {
        std::vector<std::uint32_t> before;
        std::vector<std::uint32_t> after;
        for (std::size_t at = 0; at < polygon.size(); ++at) {
            const std::uint32_t vertex = polygon[at];
            const std::uint32_t next = polygon[(at + 1) % polygon.size()];
            if (side_of(vertex) <= 0) {
                before.push_back(vertex);
            }
            if (side_of(vertex) >= 0) {
                after.push_back(vertex);
            }
            if (side_of(vertex) * side_of(next) < 0) {
                before.push_back(after.emplace_back(crossing(vertex, next)));
            }
        }
        if (before == polygon || after == polygon) {
            return {};
        }
        polygon = std::move(after);
        return before;
    }

private:
    Mesh& mesh_;
    double x_;
    std::map<Edge, std::uint32_t> crossings_;
};

std::vector<std::uint32_t> cut_at_one_plane(Mesh& mesh, std::span<const int> shells,
                                            const CuttingPlane& plane) {
    PlaneCutter cutter(mesh, plane.x);
    std::vector<std::uint32_t> parents;
    for (std::uint32_t at = 0; at < mesh.triangles.size(); ++at) {
        const std::uint32_t parent = at < shells.size() ? at : parents[at - shells.size()];
        while (plane.shells[shells[parent]] && cutter.split(at)) {
            parents.push_back(parent);
        }
    }
    return parents;
}

}  // namespace

std::vector<std::uint32_t> cut_at_planes(Mesh& mesh, std::span<const int> shell_of_triangle,
                                         std::span<const CuttingPlane> planes) {
    if (planes.size() == 1) {
        return cut_at_one_plane(mesh, shell_of_triangle, planes.front());
    }
    std::vector<PlaneCutter> cutters;
    for (const CuttingPlane& plane : planes) {
        cutters.emplace_back(mesh, plane.x);
    }
    std::vector<std::uint32_t> parents;
    for (std::uint32_t at = 0; at < shell_of_triangle.size(); ++at) {
        const auto [a, b, c] = mesh.triangles[at];
        const auto [least, most] =
            std::minmax({mesh.positions[a].x, mesh.positions[b].x, mesh.positions[c].x});
        const std::size_t first_new = mesh.triangles.size();
        const auto add_fan = [&](const std::vector<std::uint32_t>& polygon) {
            for (std::size_t corner = 2; corner < polygon.size(); ++corner) {
                mesh.triangles.push_back({polygon[0], polygon[corner - 1], polygon[corner]});
            }
        };
        std::vector<std::uint32_t> rest{a, b, c};
        for (auto plane = std::ranges::upper_bound(planes, least, {}, &CuttingPlane::x);
             plane != planes.end() && plane->x < most; ++plane) {
            if (plane->shells[shell_of_triangle[at]]) {
                add_fan(cutters[plane - planes.begin()].take_strip(rest));
            }
        }
        add_fan(rest);
        mesh.triangles[at] = mesh.triangles.back();
        mesh.triangles.pop_back();
        parents.insert(parents.end(), mesh.triangles.size() - first_new, at);
    }
    return parents;
}

}  // namespace haft::bake
