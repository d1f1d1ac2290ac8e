#include "bake/refit/rigid_parts.h"

#include <algorithm>
#include <utility>

#include "bake/refit/rotation_fit.h"

namespace haft::bake::refit {
namespace {

constexpr double kBuckleMetres = 0.09;
constexpr double kAssemblyMetres = 0.13;  // Beyond this, mail or a chain must bend.
constexpr double kTouchMetres = 0.005;
constexpr double kSameWeights = 0.05;
// A plate that would miss its fitted place by more than this fraction of its size is left as it was
// fitted: no one size suits a greave on a leg that is half as long and twice as thick.
constexpr double kMostPlateStrain = 0.15;
constexpr double kPlateHeightMetres = 0.006;
constexpr double kSeatedMetres = 0.05;
constexpr double kSeatStiffness = 2000;  // For each square metre.

std::vector<Vec3> points_of(std::span<const std::uint32_t> part, std::span<const Vec3> positions) {
    std::vector<Vec3> points;
    points.reserve(part.size());
    for (const std::uint32_t vertex : part) {
        points.push_back(positions[vertex]);
    }
    return points;
}

BoneWeights mean_weights(std::span<const std::uint32_t> part,
                         std::span<const BoneWeights> weights) {
    BoneWeights mean;
    for (const std::uint32_t vertex : part) {
        add_weights(mean, weights[vertex], 1 / static_cast<double>(part.size()));
    }
    return mean;
}

bool moves_as_one(const Cloth& cloth, std::span<const std::uint32_t> part) {
    const BoneWeights mean = mean_weights(part, cloth.weights);
    return std::ranges::all_of(part, [&](std::uint32_t vertex) {
        return weight_difference(mean, cloth.weights[vertex]) < kSameWeights;
    });
}

bool goes_round(const Cloth& cloth, std::span<const std::uint32_t> part) {
    Vec3 sum(0);
    for (const std::uint32_t vertex : part) {
        sum += cloth.outward[vertex];
    }
    return glm::length(sum) < 0.5 * static_cast<double>(part.size());
}

/// Over the skin that lies between a vertex and its bones. Infinite where there is none.
double height_over_skin(const Cloth& cloth, const OuterSkin& skin, std::uint32_t vertex) {
    const Vec3& outward = cloth.outward[vertex];
    const auto exit =
        skin.first_exit(cloth.positions[vertex] - outward * cloth.radius[vertex], outward);
    return exit ? glm::dot(cloth.positions[vertex] - exit->position, outward) : kInfinity;
}

}  // namespace

std::vector<HardPart> find_hard_parts(const Cloth& cloth, std::span<const Vec3> as_made,
                                      std::span<const LayerLink> links, double size) {
    std::vector<HardPart> parts;
    for (std::vector<std::uint32_t>& part : connected_parts(cloth)) {
        const bool is_large =
            bounds(points_of(part, as_made)).longest_side() > kBuckleMetres * size;
        if (!goes_round(cloth, part) && (!is_large || moves_as_one(cloth, part))) {
            parts.push_back({std::move(part), is_large});
        }
    }
    std::vector<int> small_part_of(cloth.positions.size(), kNone);
    for (int at = 0; at < std::ssize(parts); ++at) {
        for (const std::uint32_t vertex : parts[at].vertices) {
            small_part_of[vertex] = parts[at].is_plate ? kNone : at;
        }
    }
    for (const LayerLink& link : links) {
        const int one = small_part_of[link.vertex];
        const int other = small_part_of[cloth.triangles[link.other.triangle][0]];
        if (one == kNone || other == kNone || one == other || link.gap > kTouchMetres * size) {
            continue;
        }
        std::vector<std::uint32_t> both = parts[one].vertices;
        both.insert(both.end(), parts[other].vertices.begin(), parts[other].vertices.end());
        if (bounds(points_of(both, as_made)).longest_side() < kAssemblyMetres * size) {
            for (const std::uint32_t vertex : std::exchange(parts[other].vertices, {})) {
                small_part_of[vertex] = one;
            }
            parts[one].vertices = std::move(both);
        }
    }
    std::erase_if(parts, [](const HardPart& part) { return part.vertices.empty(); });
    return parts;
}

std::vector<PlateSeat> plate_seats(const Cloth& cloth, const OuterSkin& skin,
                                   std::span<const HardPart> parts,
                                   std::span<const LayerLink> links) {
    std::vector<bool> on_cloth(cloth.positions.size());
    for (const LayerLink& link : links) {
        on_cloth[link.vertex] = on_cloth[link.vertex] || link.is_over;
    }
    const double least = kPlateHeightMetres * skin.size;
    std::vector<PlateSeat> seats;
    for (const HardPart& part : parts) {
        if (!part.is_plate) {
            continue;
        }
        const std::size_t first = seats.size();
        double lowest = kInfinity;
        for (const std::uint32_t vertex : part.vertices) {
            const double height = height_over_skin(cloth, skin, vertex);
            lowest = std::min(lowest, height);
            if (!on_cloth[vertex] && height < kInfinity) {
                seats.push_back({vertex, height});
            }
        }
        // One that stands well off the body, such as a crest or a quiver, is meant to.
        const double drop = lowest < kSeatedMetres * skin.size ? lowest - least : 0;
        for (PlateSeat& seat : std::span(seats).subspan(first)) {
            seat.height -= drop;
        }
    }
    return seats;
}

std::vector<Constraint> keep_seated(const Cloth& cloth, const OuterSkin& skin,
                                    std::span<const PlateSeat> seats) {
    const std::vector<double> areas = vertex_areas(cloth);
    std::vector<Constraint> constraints;
    for (const auto& [vertex, wanted] : seats) {
        if (const double height = height_over_skin(cloth, skin, vertex); height < kInfinity) {
            Constraint& down = constraints.emplace_back();
            down.vertices[0] = vertex;
            down.directions[0] = -cloth.outward[vertex];
            down.least = height - wanted;
            down.stiffness = kSeatStiffness * areas[vertex] / (skin.size * skin.size);
        }
    }
    return constraints;
}

void restore_hard_parts(Cloth& cloth, std::span<const HardPart> parts,
                        std::span<const Vec3> as_made) {
    for (const auto& [vertices, is_plate] : parts) {
        const std::vector<Vec3> made = points_of(vertices, as_made);
        const std::vector<Vec3> fitted = points_of(vertices, cloth.positions);
        Similarity fit = fit_similarity(made, fitted);
        double miss = 0;
        for (std::size_t at = 0; at < vertices.size(); ++at) {
            miss = std::max(miss, glm::distance(fit(made[at]), fitted[at]));
        }
        if (!is_plate) {
            fit.scale = 1;
        } else if (miss > kMostPlateStrain * bounds(fitted).longest_side()) {
            continue;
        }
        for (const std::uint32_t vertex : vertices) {
            cloth.positions[vertex] = fit(as_made[vertex]);
        }
        cloth.rigid_parts.push_back(vertices);
    }
}

void weigh_hard_parts(Cloth& cloth, std::span<const HardPart> parts,
                      std::span<const BoneWeights> before) {
    for (const auto& [vertices, is_plate] : parts) {
        const BoneWeights mean =
            strongest_weights(mean_weights(vertices, is_plate ? before : cloth.weights));
        for (const std::uint32_t vertex : vertices) {
            cloth.weights[vertex] = mean;
        }
    }
}

}  // namespace haft::bake::refit
