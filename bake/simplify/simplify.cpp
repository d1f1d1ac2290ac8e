#include "bake/simplify/simplify.h"

#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include <fmt/core.h>
#include <tbb/parallel_invoke.h>

#include "bake/mesh/normals.h"
#include "bake/simplify/collapse.h"
#include "bake/simplify/deviation.h"
#include "bake/simplify/proxy_mesh.h"
#include "bake/simplify/seam_mesh.h"
#include "bake/simplify/slivers.h"
#include "bake/simplify/small_components.h"
#include "bake/simplify/small_patches.h"
#include "geometry/math/disjoint_sets.h"
#include "geometry/mesh/weld.h"

namespace haft::bake {
namespace {

constexpr int kPinningTries = 5;
constexpr int kSimplifyTries = 14;

struct Reduction {
    std::vector<Triangle> triangles;
    double deviation = 0;
    std::size_t small_components = 0;  // Those that had to be kept.
    std::size_t small_triangles = 0;
};

// A face's welded vertices, rotated so that the least is first, which keeps its winding.
Triangle welded_face(const SeamMesh& seams, const Triangle& triangle) {
    Triangle face{seams.welded[triangle[0]], seams.welded[triangle[1]], seams.welded[triangle[2]]};
    std::rotate(face.begin(), std::ranges::min_element(face), face.end());
    return face;
}

// The source's shells, as sets of welded vertices.
struct SeamShells {
    std::vector<std::uint32_t> of_vertex;
    std::vector<bool> has_volume;  // By shell. A sheet drawn on both sides has none.
};

SeamShells seam_shells(const SeamMesh& seams) {
    const std::vector<Vec3>& positions = seams.mesh.positions;
    DisjointSets sets(positions.size());
    for (const auto& [a, b, c] : seams.mesh.triangles) {
        sets.join(seams.welded[a], seams.welded[b]);
        sets.join(seams.welded[a], seams.welded[c]);
    }
    SeamShells shells;
    for (const std::uint32_t welded : seams.welded) {
        shells.of_vertex.push_back(sets.root(welded));
    }
    std::vector<Vec2> volume_and_area(positions.size(), Vec2(0));
    for (const Triangle& triangle : seams.mesh.triangles) {
        const std::uint32_t shell = shells.of_vertex[triangle[0]];
        const Vec3 normal = area_normal(positions, triangle);
        volume_and_area[shell] +=
            Vec2(glm::dot(positions[triangle[0]] - positions[shell], normal), glm::length(normal));
    }
    for (const Vec2& sums : volume_and_area) {
        shells.has_volume.push_back(std::abs(sums.x) > kWeldDistance * sums.y);
    }
    return shells;
}

// Collapsing can press two faces back to back. A repeated face counts once in the clip check, so
// such a fin would open the shell, while without both faces it stays closed.
void remove_fins(std::vector<Triangle>& triangles, const SeamMesh& seams,
                 const SeamShells& shells) {
    std::vector<Triangle> faces;
    faces.reserve(triangles.size());
    for (const Triangle& triangle : triangles) {
        faces.push_back(welded_face(seams, triangle));
    }
    std::ranges::sort(faces);
    std::multiset<Triangle> removed;
    std::erase_if(triangles, [&](const Triangle& triangle) {
        const Triangle face = welded_face(seams, triangle);
        const auto [first, last] =
            std::equal_range(faces.begin(), faces.end(), Triangle{face[0], face[2], face[1]});
        const auto backs = static_cast<std::size_t>(last - first);
        if (!shells.has_volume[shells.of_vertex[face[0]]] || removed.count(face) >= backs) {
            return false;
        }
        removed.insert(face);
        return true;
    });
}

// The greatest deviation at rest or in a pose, or the first that is over the limit.
Deviation deviation_in_poses(const SeamMesh& seams, const TriangleTree& tree,
                             std::span<const Triangle> triangles, double limit) {
    Deviation worst = measure_deviation(seams.mesh, tree, triangles, limit);
    for (std::size_t at = 0; at < seams.poses.size() && worst.distance <= limit; ++at) {
        const Mesh posed{seams.poses[at], seams.mesh.triangles};
        Deviation own = measure_deviation(posed, TriangleTree(posed.positions, posed.triangles),
                                          triangles, limit);
        if (own.distance > worst.distance) {
            worst = std::move(own);
        }
    }
    return worst;
}

// meshoptimizer's error is only an estimate, so each try is measured. One that passes the limit is
// retried with its worst vertices pinned, and failing that with a tighter limit on the estimate.
std::optional<Reduction> reduce_by_retrying(const SeamMesh& seams, const SeamShells& shells,
                                            const TriangleTree& tree, std::size_t max_triangles,
                                            double limit) {
    std::vector<std::uint8_t> pinned(seams.welded.size(), 0);
    double target = limit;
    SmallComponents small_components(seams.mesh, shells.of_vertex, limit);
    // Small components count against the budget, unless they would take over half of it.
    const auto spent_on_small = [&] {
        return small_components.restored_triangles() <= max_triangles / 2
                   ? small_components.restored_triangles()
                   : 0;
    };
    for (int attempt = 0; attempt < kSimplifyTries; ++attempt) {
        Collapsed collapsed = collapse_edges(seams.mesh, pinned, max_triangles - spent_on_small(),
                                             target, seams.poses);
        remove_fins(collapsed.triangles, seams, shells);
        if (small_components.restore(collapsed.triangles) && spent_on_small() > 0 &&
            collapsed.triangles.size() > max_triangles && attempt < kPinningTries) {
            continue;
        }
        remove_fins(collapsed.triangles, seams, shells);
        flip_slivers(seams.mesh.positions, collapsed.triangles);
        if (collapsed.triangles.empty()) {
            target = std::min(target, collapsed.error) / 2;
            continue;
        }
        const Deviation deviation = deviation_in_poses(seams, tree, collapsed.triangles, limit);
        if (deviation.distance <= limit) {
            return Reduction{std::move(collapsed.triangles), deviation.distance,
                             small_components.restored_shells(),
                             small_components.restored_triangles()};
        }
        if (!pin_vertices(deviation.outliers, seams.welded, pinned) || attempt >= kPinningTries) {
            target = std::min(target, collapsed.error) *
                     std::clamp(0.9 * limit / deviation.distance, 0.4, 0.8);
        }
    }
    return std::nullopt;
}

std::optional<Reduction> reduce_within(const SeamMesh& seams, const SeamShells& shells,
                                       std::size_t max_triangles, double limit) {
    std::vector<Triangle> triangles;
    std::unique_ptr<TriangleTree> tree;
    tbb::parallel_invoke(
        [&] { triangles = collapse_by_proxy(seams, max_triangles, limit); },
        [&] { tree = std::make_unique<TriangleTree>(seams.mesh.positions, seams.mesh.triangles); });
    remove_fins(triangles, seams, shells);
    flip_slivers(seams.mesh.positions, triangles);
    if (!triangles.empty()) {
        const double distance = deviation_in_poses(seams, *tree, triangles, limit).distance;
        if (distance <= limit) {
            return Reduction{std::move(triangles), distance};
        }
    }
    return reduce_by_retrying(seams, shells, *tree, max_triangles, limit);
}

void report_dropped_shells(const SeamMesh& seams, const SeamShells& shells,
                           const Reduction& reduction, const WorkMesh& piece, const Where& where,
                           Warnings& warnings) {
    std::vector<bool> seen(seams.welded.size(), false);
    for (const Triangle& triangle : reduction.triangles) {
        seen[shells.of_vertex[triangle[0]]] = true;
    }
    std::map<std::string, int> dropped;
    for (std::size_t vertex = 0; vertex < seen.size(); ++vertex) {
        if (!seen[shells.of_vertex[vertex]]) {
            seen[shells.of_vertex[vertex]] = true;
            ++dropped[piece.regions[seams.region[vertex]].part];
        }
    }
    for (const auto& [part, count] : dropped) {
        warnings.push_back(
            {where, fmt::format("simplifying dropped {} small shell(s) of \"{}\"; to "
                                "keep them raise max_triangles or lower max_error",
                                count, part)});
    }
}

}  // namespace

Simplified simplified(WorkMesh piece, const SimplifySettings& settings, const Where& where,
                      Warnings& warnings, const Bender& bend) {
    const std::size_t source_triangles = piece.mesh.triangles.size();
    Simplified result;
    if (source_triangles > settings.max_triangles) {
        SeamMesh seams = weld_to_seams(piece);
        if (bend) {
            seams.poses = bend(seams.mesh);
        }
        const SeamShells shells = seam_shells(seams);
        const double limit = settings.max_error * bounds(piece.mesh.positions).longest_side();
        const auto reduction = seams.mesh.triangles.empty() || limit <= 0
                                   ? std::nullopt
                                   : reduce_within(seams, shells, settings.max_triangles, limit);
        if (reduction && reduction->triangles.size() < source_triangles) {
            report_dropped_shells(seams, shells, *reduction, piece, where, warnings);
            if (reduction->small_triangles > settings.max_triangles / 2) {
                warnings.push_back(
                    {where,
                     fmt::format(
                         "{} small loose shell(s) take {} triangles, as they lie too far from the "
                         "rest to drop; delete them from the model or raise max_error",
                         reduction->small_components, reduction->small_triangles)});
            }
            result = {unweld(seams, reduction->triangles, piece), reduction->deviation, true};
        }
    }
    if (!result.changed) {
        fill_normals(piece.mesh, kSourceCreaseDegrees);
        result.piece = canonical(std::move(piece));
    }
    if (const std::size_t left = result.piece.mesh.triangles.size();
        left > settings.max_triangles) {
        warnings.push_back(
            {where, fmt::format("simplifying stopped at {} triangles, over the budget of {}, to "
                                "keep its borders{} and stay within max_error {}; raise max_error "
                                "or max_triangles",
                                left, settings.max_triangles,
                                result.piece.mesh.uvs.empty() ? "" : " and UV seams",
                                settings.max_error)});
    }
    return result;
}

Simplified simplified_past_borders(const WorkMesh& piece, const SimplifySettings& settings,
                                   const Where& where, Warnings& warnings, const Bender& bend) {
    Warnings best_warnings;
    Simplified best = simplified(piece, settings, where, best_warnings, bend);
    for (const double fraction : {0.0005, 0.003, 0.02}) {
        if (best.piece.mesh.triangles.size() <= settings.max_triangles || settings.max_error <= 0) {
            break;
        }
        if (std::optional<WorkMesh> plainer = without_small_patches(piece, fraction)) {
            Warnings own;
            Simplified tried = simplified(std::move(*plainer), settings, where, own, bend);
            if (tried.changed && tried.piece.mesh.triangles.size() <= settings.max_triangles) {
                best = std::move(tried);
                best_warnings = std::move(own);
            }
        }
    }
    warnings.insert(warnings.end(), best_warnings.begin(), best_warnings.end());
    return best;
}

}  // namespace haft::bake
