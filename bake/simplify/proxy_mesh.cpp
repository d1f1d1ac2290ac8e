#include "bake/simplify/proxy_mesh.h"

#include <algorithm>
#include <map>
#include <utility>

#include "bake/mesh/uv_sets.h"
#include "bake/simplify/collapse.h"
#include "bake/simplify/deviation.h"

namespace haft::bake {
namespace {

constexpr std::size_t kProxyBudgets = 4;
constexpr std::size_t kLeastPercentSingle = 95;
constexpr int kProxyTries = 4;
constexpr double kProxyPinFraction = 0.7;  // Of a try's worst distance.

struct ProxyMesh {
    Mesh mesh;
    std::vector<std::uint32_t> source;  // Each vertex's number in the seam mesh.
    std::vector<std::uint32_t> welded;
    std::vector<std::vector<Vec3>> poses;
};

ProxyMesh compact_proxy(const SeamMesh& seams, std::vector<Triangle> triangles) {
    ProxyMesh proxy;
    std::vector<int> copies(seams.welded.size(), kNone);
    std::vector<int> welded_ids = copies;
    for (Triangle& triangle : triangles) {
        for (std::uint32_t& vertex : triangle) {
            if (copies[vertex] == kNone) {
                copies[vertex] = static_cast<int>(proxy.source.size());
                int& welded = welded_ids[seams.welded[vertex]];
                welded = welded == kNone ? copies[vertex] : welded;
                proxy.welded.push_back(welded);
                proxy.source.push_back(vertex);
                proxy.mesh.positions.push_back(seams.mesh.positions[vertex]);
                proxy.mesh.colors.push_back(seams.mesh.colors[vertex]);
                append_uvs(proxy.mesh, seams.mesh, vertex);
            }
            vertex = copies[vertex];
        }
    }
    proxy.mesh.triangles = std::move(triangles);
    for (const std::vector<Vec3>& posed : seams.poses) {
        std::ranges::transform(proxy.source, std::back_inserter(proxy.poses.emplace_back()),
                               [&](std::uint32_t vertex) { return posed[vertex]; });
    }
    return proxy;
}

// Drops faces that were pressed back to back, since they may be removed later.
std::vector<Triangle> without_fins(const ProxyMesh& proxy, const std::vector<Triangle>& triangles) {
    const auto corners = [&proxy](const Triangle& triangle) {
        Triangle welded_ids{proxy.welded[triangle[0]], proxy.welded[triangle[1]],
                            proxy.welded[triangle[2]]};
        std::ranges::sort(welded_ids);
        return welded_ids;
    };
    std::map<Triangle, int> faces;
    for (const Triangle& triangle : triangles) {
        ++faces[corners(triangle)];
    }
    std::vector<Triangle> kept = triangles;
    std::erase_if(kept, [&](const Triangle& triangle) { return faces[corners(triangle)] > 1; });
    // If there are many, they are a double-sided sheet, which is kept.
    return kept.size() * 100 < triangles.size() * kLeastPercentSingle ? triangles : kept;
}

}  // namespace

bool pin_vertices(std::span<const std::uint32_t> vertices, std::span<const std::uint32_t> welded,
                  std::vector<std::uint8_t>& pinned) {
    bool more = false;
    for (const std::uint32_t vertex : vertices) {
        more = std::exchange(pinned[welded[vertex]], 1) == 0 || more;
    }
    for (std::size_t vertex = 0; vertex < pinned.size(); ++vertex) {
        pinned[vertex] = pinned[welded[vertex]];
    }
    return more;
}

// meshoptimizer averages error over area, so it collapses tips and rims. Pinning those spends a few
// triangles where the worst distance is.
std::vector<Triangle> collapse_by_proxy(const SeamMesh& seams, std::size_t max_triangles,
                                        double limit) {
    std::vector<std::uint8_t> pinned(seams.welded.size(), 0);
    const ProxyMesh proxy = compact_proxy(
        seams,
        collapse_edges(seams.mesh, pinned, kProxyBudgets * max_triangles, limit / 2, seams.poses)
            .triangles);
    pinned.resize(proxy.source.size());
    std::vector<Triangle> best;
    double best_distance = kInfinity;
    for (int attempt = 0; attempt < kProxyTries && !proxy.source.empty(); ++attempt) {
        const std::vector<Triangle> triangles =
            collapse_edges(proxy.mesh, pinned, max_triangles, limit, proxy.poses).triangles;
        if (triangles.empty() || triangles.size() > max_triangles) {
            break;
        }
        const std::vector<Vec3>& positions = proxy.mesh.positions;
        const TriangleTree tree(positions, without_fins(proxy, triangles));
        const double distance = deviation_of_vertices(positions, tree, kInfinity).distance;
        if (distance < best_distance) {
            best = triangles;
            best_distance = distance;
        }
        if (attempt + 1 == kProxyTries ||
            !pin_vertices(
                deviation_of_vertices(positions, tree, kProxyPinFraction * distance).outliers,
                proxy.welded, pinned)) {
            break;
        }
    }
    for (Triangle& triangle : best) {
        for (std::uint32_t& vertex : triangle) {
            vertex = proxy.source[vertex];
        }
    }
    return best;
}

}  // namespace haft::bake
