#include "bake/refit/rigid_parts.h"

#include <algorithm>

#include "bake/refit/rotation_fit.h"

namespace haft::bake::refit {
namespace {

constexpr double kBuckleMetres = 0.09;
constexpr double kSameWeights = 0.05;
// A plate that would miss its fitted place by more than this fraction of its size is left as it was
// fitted: no one size suits a greave on a leg that is half as long and twice as thick.
constexpr double kMostPlateStrain = 0.08;

std::vector<Vec3> points_of(std::span<const std::uint32_t> part, std::span<const Vec3> positions) {
    std::vector<Vec3> points;
    points.reserve(part.size());
    for (const std::uint32_t vertex : part) {
        points.push_back(positions[vertex]);
    }
    return points;
}

bool is_buckle(std::span<const Vec3> points, double size) {
    return bounds(points).longest_side() < kBuckleMetres * size;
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

}  // namespace

void restore_rigid_parts(Cloth& cloth, std::span<const Vec3> as_made, double size) {
    for (std::vector<std::uint32_t>& part : connected_parts(cloth)) {
        const std::vector<Vec3> made = points_of(part, as_made);
        const bool buckle = is_buckle(made, size);
        if (goes_round(cloth, part) || !(buckle || moves_as_one(cloth, part))) {
            continue;
        }
        const std::vector<Vec3> fitted = points_of(part, cloth.positions);
        Similarity fit = fit_similarity(made, fitted);
        double miss = 0;
        for (std::size_t at = 0; at < part.size(); ++at) {
            miss = std::max(miss, glm::distance(fit(made[at]), fitted[at]));
        }
        if (buckle) {
            fit.scale = 1;
        } else if (miss > kMostPlateStrain * bounds(fitted).longest_side()) {
            continue;
        }
        for (const std::uint32_t vertex : part) {
            cloth.positions[vertex] = fit(as_made[vertex]);
        }
        cloth.rigid_parts.push_back(std::move(part));
    }
}

void weigh_rigid_parts(Cloth& cloth, std::span<const BoneWeights> before,
                       std::span<const Vec3> as_made, std::span<const LayerLink> links,
                       double size) {
    const auto give = [&](std::span<const std::uint32_t> part, const BoneWeights& weights) {
        const BoneWeights strongest = strongest_weights(weights);
        for (const std::uint32_t vertex : part) {
            cloth.weights[vertex] = strongest;
        }
    };
    std::vector<std::span<const std::uint32_t>> buckles;
    std::vector<int> buckle_of(cloth.positions.size(), kNone);
    for (const auto& part : cloth.rigid_parts) {
        if (!is_buckle(points_of(part, as_made), size)) {
            give(part, mean_weights(part, before));
            continue;
        }
        for (const std::uint32_t vertex : part) {
            buckle_of[vertex] = static_cast<int>(buckles.size());
        }
        buckles.emplace_back(part);
    }
    std::vector<BoneWeights> beneath(buckles.size());
    for (const LayerLink& link : links) {
        const Triangle& triangle = cloth.triangles[link.other.triangle];
        if (buckle_of[link.vertex] != kNone && buckle_of[triangle[0]] == kNone) {
            add_weights(beneath[buckle_of[link.vertex]],
                        weights_at(cloth.weights, triangle, link.other.weights),
                        1 / (link.gap / size + kMillimetre));
        }
    }
    for (std::size_t at = 0; at < buckles.size(); ++at) {
        give(buckles[at],
             beneath[at].empty() ? mean_weights(buckles[at], cloth.weights) : beneath[at]);
    }
}

}  // namespace haft::bake::refit
