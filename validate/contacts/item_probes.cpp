#include "validate/contacts/item_probes.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "validate/contacts/posed_tree.h"

namespace haft::validate {
namespace {

// Of the item's diagonal: 5 mm and 5 cm on a sword of a metre.
constexpr double kProbeSpacing = 1.0 / 200;
constexpr double kRegionRadius = 1.0 / 22;
// A broad item gets a wider spacing, to keep to about this many.
constexpr double kMostProbes = 8000;

struct SurfaceProbe {
    Vec3 point{0};
    int label = 0;
    unsigned grips = 0;

    [[nodiscard]] std::pair<int, unsigned> kind() const { return {label, grips}; }
};

struct LabelledFace {
    std::array<Vec3, 3> corners;
    int label = 0;
};

// The first point in each cell of a grid is kept, so corners go first, then edges, then faces.
std::vector<SurfaceProbe> scatter_probes(std::span<const LabelledFace> faces, const Vec3& origin,
                                         double spacing) {
    std::vector<SurfaceProbe> probes;
    std::unordered_set<std::uint64_t> taken;
    const auto add = [&](const Vec3& point, int label, double cell) {
        const glm::vec<3, std::uint64_t> at(glm::max((point - origin) / cell, 0.0));
        if (taken.insert(at.x | at.y << 14U | at.z << 28U | std::uint64_t(label) << 42U).second) {
            probes.push_back({point, label});
        }
    };
    const auto add_line = [&](const Vec3& from, const Vec3& to, int label) {
        const int steps = static_cast<int>(glm::distance(from, to) / spacing) + 1;
        for (int step = 1; step < steps; ++step) {
            add(glm::mix(from, to, 1.0 * step / steps), label, spacing);
        }
    };
    for (const auto& [corners, label] : faces) {
        for (const Vec3& corner : corners) {
            add(corner, label, spacing / 3);
        }
    }
    taken.clear();
    for (const auto& [corners, label] : faces) {
        for (int corner = 0; corner < 3; ++corner) {
            add_line(corners[corner], corners[(corner + 1) % 3], label);
        }
    }
    for (const auto& [corners, label] : faces) {
        const auto& [a, b, c] = corners;
        const int rows =
            static_cast<int>(std::max(glm::distance(a, b), glm::distance(a, c)) / spacing) + 1;
        for (int row = 1; row < rows; ++row) {
            add_line(glm::mix(a, b, 1.0 * row / rows), glm::mix(a, c, 1.0 * row / rows), label);
        }
    }
    return probes;
}

// Parts them by kind until they are of one, and then across their longest side.
std::size_t halve_probes(std::span<SurfaceProbe> probes) {
    const auto kind = probes[0].kind();
    const auto same = [&](const SurfaceProbe& probe) { return probe.kind() == kind; };
    Box box;
    for (const SurfaceProbe& probe : probes) {
        box.add(probe.point);
    }
    const Vec3 size = box.size();
    const int axis = size.x == box.longest_side() ? 0 : (size.y == box.longest_side() ? 1 : 2);
    const auto low = [&](const SurfaceProbe& probe) {
        return probe.point[axis] < box.centre()[axis];
    };
    return (std::ranges::all_of(probes, same)
                ? std::partition(probes.begin(), probes.end(), low)
                : std::partition(probes.begin(), probes.end(), same)) -
           probes.begin();
}

void add_probe_cluster(ItemProbes& made, std::span<SurfaceProbe> probes, double region_radius) {
    Box box;
    for (const SurfaceProbe& probe : probes) {
        box.add(probe.point);
    }
    ProbeCluster cluster{.first = static_cast<int>(made.points.size()),
                         .count = static_cast<int>(probes.size()),
                         .label = probes[0].label,
                         .grips = probes[0].grips};
    cluster.centre = std::ranges::min(probes, {}, [&](const SurfaceProbe& probe) {
                         return glm::distance(probe.point, box.centre());
                     }).point;
    bool alike = true;
    for (const SurfaceProbe& probe : probes) {
        cluster.radius = std::max(cluster.radius, glm::distance(probe.point, cluster.centre));
        alike = alike && probe.kind() == probes[0].kind();
    }
    cluster.is_region = alike && cluster.radius <= region_radius;
    const std::size_t index = made.clusters.size();
    made.clusters.push_back(cluster);
    if (alike && cluster.radius <= 0.4 * region_radius) {
        for (const SurfaceProbe& probe : probes) {
            made.points.push_back(probe.point);
        }
        return;
    }
    const std::size_t half = halve_probes(probes);
    for (const std::span<SurfaceProbe> part : {probes.first(half), probes.subspan(half)}) {
        made.clusters[index].children.push_back(static_cast<int>(made.clusters.size()));
        add_probe_cluster(made, part, region_radius);
    }
}

void find_furthest_probe(const ItemProbes& probes, const ProbeCluster& cluster,
                         const Vec3& direction, Vec3& best) {
    double most = glm::dot(best, direction);
    if (glm::dot(cluster.centre, direction) + cluster.radius <= most) {
        return;
    }
    for (const int child : cluster.children) {
        find_furthest_probe(probes, probes.clusters[child], direction, best);
    }
    for (int at = 0; at < cluster.count && cluster.children.empty(); ++at) {
        if (const Vec3& point = probes.points[cluster.first + at];
            glm::dot(point, direction) > most) {
            most = glm::dot(point, direction);
            best = point;
        }
    }
}

}  // namespace

Vec3 ItemProbes::furthest(const Vec3& direction, int cluster) const {
    Vec3 best = clusters[cluster].centre;
    find_furthest_probe(*this, clusters[cluster], glm::normalize(direction), best);
    return best;
}

ItemProbes probe_item(const PairSide& item, std::span<const Cylinder> grips, double grip_margin) {
    std::vector<Mat4> matrices(item.deformers.size(), Mat4(1));
    if (item.draw != nullptr) {
        std::ranges::copy(item.draw->pose(1), matrices.begin() + 1);
    }
    std::vector<LabelledFace> faces;
    Box box;
    double area = 0;
    for_each_tree_face(*item.tree, [&](FaceId face, int label) {
        if ((item.tree->block_of(face).caps >> face.block_lane & 1U) == 0) {
            faces.push_back({face_corners(*item.tree, face, matrices), label});
            const auto& [a, b, c] = faces.back().corners;
            area += glm::length(glm::cross(b - a, c - a)) / 2;
            for (const Vec3& corner : faces.back().corners) {
                box.add(corner);
            }
        }
    });
    ItemProbes made;
    if (!(area > 0)) {
        return made;
    }
    const double diagonal = glm::length(box.size());
    made.spacing = std::max(kProbeSpacing * diagonal, std::sqrt(area / kMostProbes));
    std::vector<SurfaceProbe> probes = scatter_probes(faces, box.min, made.spacing);
    for (SurfaceProbe& probe : probes) {
        for (std::size_t grip = 0; grip < std::min<std::size_t>(grips.size(), 32); ++grip) {
            if (glm::distance(probe.point, nearest_in(grips[grip], probe.point)) <= grip_margin) {
                probe.grips |= 1U << grip;
            }
        }
    }
    add_probe_cluster(made, probes, std::max(kRegionRadius * diagonal, 8 * made.spacing));
    return made;
}

}  // namespace haft::validate
