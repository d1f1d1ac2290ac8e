#include "bake/refit/bone_weights.h"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "asset/item/skinning.h"

namespace haft::bake::refit {
namespace {

// A power of two, so that floats hold the weights and their sum exactly.
constexpr double kWeightSteps = 16384;

}  // namespace

void add_weight(BoneWeights& sum, int node, double weight) {
    if (const auto found = std::ranges::find(sum, node, &BoneWeight::node); found != sum.end()) {
        found->weight += weight;
    } else if (weight != 0) {
        sum.push_back({node, weight});
    }
}

void add_weights(BoneWeights& sum, const BoneWeights& more, double factor) {
    for (const auto& [node, weight] : more) {
        add_weight(sum, node, weight * factor);
    }
}

double weight_on(const BoneWeights& weights, int node) {
    const auto found = std::ranges::find(weights, node, &BoneWeight::node);
    return found == weights.end() ? 0 : found->weight;
}

std::vector<BoneWeights> weights_by_node(const Skin& skin, std::span<const Influence> influences,
                                         std::size_t count) {
    std::vector<BoneWeights> weights(count);
    for (std::size_t at = 0; at < influences.size(); ++at) {
        add_weight(weights[at / (influences.size() / count)], skin.joints[influences[at].joint],
                   influences[at].weight);
    }
    return weights;
}

BoneWeights weights_at(std::span<const BoneWeights> weights, const Triangle& triangle,
                       const Vec3& of_corners) {
    BoneWeights sum;
    for (int corner = 0; corner < 3; ++corner) {
        add_weights(sum, weights[triangle[corner]], of_corners[corner]);
    }
    return sum;
}

double weight_difference(const BoneWeights& one, const BoneWeights& other) {
    double shared = 0;
    for (const auto& [node, weight] : one) {
        shared += std::min(weight, weight_on(other, node));
    }
    return 1 - shared;
}

BoneWeights strongest_weights(BoneWeights weights) {
    std::ranges::sort(weights, [](const BoneWeight& a, const BoneWeight& b) {
        return a.weight != b.weight ? a.weight > b.weight : a.node < b.node;
    });
    assert(!weights.empty() && weights.front().weight > 0);
    weights.resize(std::min(weights.size(), kGarmentInfluences));
    double total = 0;
    for (const BoneWeight& bone : weights) {
        total += std::max(bone.weight, 0.0);
    }
    double left = 1;
    for (BoneWeight& bone : weights) {
        bone.weight = std::round(std::max(bone.weight, 0.0) / total * kWeightSteps) / kWeightSteps;
        left -= bone.weight;
    }
    weights.front().weight += left;
    std::erase_if(weights, [](const BoneWeight& bone) { return bone.weight == 0; });
    return weights;
}

Mat4 blended_matrix(const BoneWeights& weights, std::span<const Mat4> matrices) {
    Mat4 sum(0);
    for (const auto& [node, weight] : weights) {
        sum += matrices[node] * weight;
    }
    return sum;
}

}  // namespace haft::bake::refit
