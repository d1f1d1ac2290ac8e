#include "bake/simplify/small_patches.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "bake/mesh/uv_sets.h"
#include "bake/simplify/seam_mesh.h"
#include "geometry/math/disjoint_sets.h"
#include "geometry/query/triangle_tree.h"

namespace haft::bake {
namespace {

// By patch, which is known by its first vertex: the length of its border with each neighbour.
using PatchBorders = std::map<std::uint32_t, std::map<std::uint32_t, double>>;

PatchBorders borders_of_patches(const SeamMesh& seams, DisjointSets& patches) {
    std::map<Edge, std::uint32_t> first_at_edge;
    PatchBorders borders;
    for (const Triangle& triangle : seams.mesh.triangles) {
        const std::uint32_t patch = patches.root(triangle[0]);
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const auto [a, b] = std::minmax(seams.welded[triangle[corner]],
                                            seams.welded[triangle[(corner + 1) % 3]]);
            if (const std::uint32_t other = first_at_edge.emplace(Edge{a, b}, patch).first->second;
                other != patch) {
                borders[other][patch] = borders[patch][other] +=
                    glm::distance(seams.mesh.positions[a], seams.mesh.positions[b]);
            }
        }
    }
    return borders;
}

// For each patch, the one that it becomes part of: the smallest first, along its longest border.
std::vector<std::uint32_t> hosts_of_patches(const SeamMesh& seams, const WorkMesh& piece,
                                            DisjointSets& patches, double fraction) {
    std::vector<double> areas(seams.welded.size());
    for (const Triangle& triangle : seams.mesh.triangles) {
        areas[patches.root(triangle[0])] +=
            glm::length(area_normal(seams.mesh.positions, triangle));
    }
    const double least = fraction * std::accumulate(areas.begin(), areas.end(), 0.0);
    const auto region = [&](std::uint32_t patch) -> const Region& {
        return piece.regions[seams.region[patch]];
    };
    std::vector<std::uint32_t> hosts(areas.size());
    std::iota(hosts.begin(), hosts.end(), 0U);
    std::vector<std::uint32_t> order = hosts;
    std::erase_if(order, [&](std::uint32_t at) { return patches.root(at) != at; });
    std::ranges::stable_sort(order, {}, [&](std::uint32_t at) { return areas[at]; });
    std::vector<std::uint32_t> largest_of_region(piece.regions.size());
    for (const std::uint32_t patch : order) {
        largest_of_region[seams.region[patch]] = patch;
    }
    PatchBorders borders = borders_of_patches(seams, patches);
    for (const std::uint32_t patch : order) {
        if (areas[patch] >= least || largest_of_region[seams.region[patch]] == patch) {
            continue;
        }
        double longest = 0;
        for (const auto& [other, length] : borders[patch]) {
            if (length > longest && region(other).closure == region(patch).closure) {
                longest = length;
                hosts[patch] = other;
            }
        }
        if (const std::uint32_t host = hosts[patch]; host != patch) {
            for (const auto& [other, length] : borders[patch]) {
                borders[other].erase(patch);
                if (other != host) {
                    borders[other][host] = borders[host][other] += length;
                }
            }
        }
    }
    for (std::uint32_t& host : hosts) {
        while (hosts[host] != host) {
            host = hosts[host];
        }
    }
    return hosts;
}

}  // namespace

std::optional<WorkMesh> without_small_patches(const WorkMesh& piece, double fraction) {
    const SeamMesh seams = weld_to_seams(piece);
    DisjointSets patches(seams.welded.size());
    for (const auto& [a, b, c] : seams.mesh.triangles) {
        patches.join(a, b);
        patches.join(a, c);
    }
    const std::vector<std::uint32_t> hosts = hosts_of_patches(seams, piece, patches, fraction);
    std::map<std::uint32_t, std::vector<std::uint32_t>> guests;  // Their vertices, by host.
    std::map<std::uint32_t, std::vector<Triangle>> own;  // Each vertex, as a triangle of no area.
    for (std::uint32_t vertex = 0; vertex < hosts.size(); ++vertex) {
        const std::uint32_t patch = patches.root(vertex);
        if (hosts[patch] == patch) {
            own[patch].push_back({vertex, vertex, vertex});
        } else {
            guests[hosts[patch]].push_back(vertex);
        }
    }
    if (guests.empty()) {
        return std::nullopt;
    }
    // Each guest is dressed as the host's nearest vertex, so that along their border they weld.
    SeamMesh dressed = seams;
    for (const auto& [host, vertices] : guests) {
        const TriangleTree tree(seams.mesh.positions, own[host]);
        for (const std::uint32_t vertex : vertices) {
            const std::uint32_t like =
                own[host][tree.given_number(tree.nearest(seams.mesh.positions[vertex]).triangle)]
                   [0];
            dressed.region[vertex] = seams.region[like];
            dressed.mesh.colors[vertex] = seams.mesh.colors[like];
            for (const auto set : kUvSets) {
                if (!(seams.mesh.*set).empty()) {
                    (dressed.mesh.*set)[vertex] = (seams.mesh.*set)[like];
                }
            }
        }
    }
    return unweld(dressed, dressed.mesh.triangles, piece);
}

}  // namespace haft::bake
