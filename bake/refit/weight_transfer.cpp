// After Abdrashitov, Raichstat, Monsen and Hill, "Robust Skin Weights Transfer via Weight
// Inpainting" (2023). Trust in a match fades here where theirs is cut off, and the blend is
// harmonic, which cannot overshoot.
#include "bake/refit/weight_transfer.h"

#include <map>
#include <numeric>

#include "bake/refit/vectors.h"
#include "core/parallel.h"

namespace haft::bake::refit {
namespace {

constexpr double kSureMatchMetres = 0.02;
constexpr double kNoMatchMetres = 0.05;
constexpr double kMatchSmoothingMetres = 0.004;
constexpr double kLeastTrust = 1e-7;  // Gives a part that is loose all over its nearest weights.
constexpr double kLeastWeight = 1e-3;
constexpr int kInpaintingSteps = 400;

/// The matrix of the sum of `trust` times each value's squared miss, and of each edge's
/// `conductance` times its squared difference.
struct InpaintingSystem {
    std::vector<Edge> edges;
    std::vector<double> conductance;
    std::vector<double> trust;
    std::vector<double> diagonal;

    void multiply(const std::vector<double>& values, std::vector<double>& product) const {
        for (std::size_t at = 0; at < values.size(); ++at) {
            product[at] = diagonal[at] * values[at];
        }
        for (std::size_t at = 0; at < edges.size(); ++at) {
            product[edges[at][0]] -= conductance[at] * values[edges[at][1]];
            product[edges[at][1]] -= conductance[at] * values[edges[at][0]];
        }
    }
};

InpaintingSystem inpainting_system(const Cloth& cloth, std::span<const SkinPoint> beneath,
                                   std::span<const Edge> links, double size) {
    const std::size_t count = cloth.positions.size();
    InpaintingSystem system{.edges = cloth_edges(cloth)};
    system.edges.insert(system.edges.end(), links.begin(), links.end());
    std::vector<double> areas = vertex_areas(cloth);
    for (double& area : areas) {
        area += std::pow(kMillimetre * size, 2);
    }
    const std::vector<Vec3> normals = vertex_normals(cloth.positions, cloth.triangles);
    for (std::size_t at = 0; at < count; ++at) {
        const double distance = glm::distance(cloth.positions[at], beneath[at].position) / size;
        // Either side of the cloth may face the skin.
        const double facing = std::abs(glm::dot(normals[at], beneath[at].normal));
        double trust = glm::smoothstep(kNoMatchMetres, kSureMatchMetres, distance) *
                       std::max(glm::smoothstep(0.5, 0.8, facing),
                                glm::smoothstep(kSureMatchMetres, 0.0, distance));
        if (!cloth.outward.empty()) {  // Skin that faces the other way is another limb's.
            trust *= glm::smoothstep(-0.2, 0.2, glm::dot(cloth.outward[at], beneath[at].normal));
        }
        system.trust.push_back(std::max(trust * trust, kLeastTrust) * areas[at] /
                               std::pow(kMatchSmoothingMetres * size, 2));
    }
    system.diagonal = system.trust;
    for (const auto& [a, b] : system.edges) {
        // As the cotangent formula gives on an even mesh, but never negative.
        const Vec3 side = cloth.positions[a] - cloth.positions[b];
        const double conductance =
            std::clamp((areas[a] + areas[b]) / (3 * glm::dot(side, side) + 1e-30), 0.02, 10.0);
        system.conductance.push_back(conductance);
        system.diagonal[a] += conductance;
        system.diagonal[b] += conductance;
    }
    return system;
}

/// By conjugate gradients, with the diagonal as the preconditioner.
std::vector<double> inpainted(const InpaintingSystem& system, const std::vector<double>& matched) {
    const std::size_t count = matched.size();
    std::vector<double> values = matched;
    std::vector<double> residual(count);
    system.multiply(values, residual);
    for (std::size_t at = 0; at < count; ++at) {
        residual[at] = system.trust[at] * matched[at] - residual[at];
    }
    std::vector<double> direction(count);
    std::vector<double> product(count);
    double before = kInfinity;
    for (int step = 0; step < kInpaintingSteps; ++step) {
        double size = 0;
        for (std::size_t at = 0; at < count; ++at) {
            size += residual[at] * residual[at] / system.diagonal[at];
        }
        if (size < 1e-8) {
            break;
        }
        for (std::size_t at = 0; at < count; ++at) {
            direction[at] = residual[at] / system.diagonal[at] + direction[at] * (size / before);
        }
        before = size;
        system.multiply(direction, product);
        const double length =
            size / std::inner_product(direction.begin(), direction.end(), product.begin(), 0.0);
        for (std::size_t at = 0; at < count; ++at) {
            values[at] += length * direction[at];
            residual[at] -= length * product[at];
        }
    }
    return values;
}

}  // namespace

std::vector<BoneWeights> transfer_weights(const Cloth& cloth, const OuterSkin& skin,
                                          std::span<const Edge> links) {
    const std::size_t count = cloth.positions.size();
    std::vector<SkinPoint> beneath(count);
    for_each_index(count, [&](std::size_t at) { beneath[at] = skin.nearest(cloth.positions[at]); });
    std::map<int, std::vector<double>> by_node;
    for (std::size_t at = 0; at < count; ++at) {
        BoneWeights change = skin.weights_of(beneath[at].place);
        add_weights(change, cloth.weights[at], -1);
        for (const auto& [node, weight] : change) {
            by_node.try_emplace(node, count).first->second[at] = weight;
        }
    }
    std::vector<std::pair<int, std::vector<double>>> changes(by_node.begin(), by_node.end());
    const InpaintingSystem system = inpainting_system(cloth, beneath, links, skin.size);
    for_each_index(changes.size(), [&](std::size_t at) {
        changes[at].second = inpainted(system, changes[at].second);
    });
    std::vector<BoneWeights> weights = cloth.weights;
    for (std::size_t at = 0; at < count; ++at) {
        for (const auto& [node, change] : changes) {
            add_weight(weights[at], node, change[at]);
        }
        std::erase_if(weights[at],
                      [](const BoneWeight& bone) { return bone.weight < kLeastWeight; });
        weights[at] = strongest_weights(weights[at]);
    }
    return weights;
}

}  // namespace haft::bake::refit
