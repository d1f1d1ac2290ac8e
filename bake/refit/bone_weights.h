#pragma once

#include <span>
#include <vector>

#include "geometry/mesh/model.h"

namespace haft::bake::refit {

struct BoneWeight {
    int node = kNone;
    double weight = 0;
};

/// Of one vertex, with each node at most once.
using BoneWeights = std::vector<BoneWeight>;

void add_weight(BoneWeights& sum, int node, double weight);
void add_weights(BoneWeights& sum, const BoneWeights& more, double factor);

[[nodiscard]] double weight_on(const BoneWeights& weights, int node);

/// Those of `count` vertices, by the nodes of `skin`.
[[nodiscard]] std::vector<BoneWeights> weights_by_node(const Skin& skin,
                                                       std::span<const Influence> influences,
                                                       std::size_t count);

/// At a point of a triangle.
[[nodiscard]] BoneWeights weights_at(std::span<const BoneWeights> weights, const Triangle& triangle,
                                     const Vec3& of_corners);

/// The fraction of their weight that two vertices do not share: 0 if alike, 1 if they share no
/// bone.
[[nodiscard]] double weight_difference(const BoneWeights& one, const BoneWeights& other);

/// The kGarmentInfluences greatest, in falling order, as floats that sum to exactly 1. One must be
/// positive.
[[nodiscard]] BoneWeights strongest_weights(BoneWeights weights);

/// Linear blend skinning, with a matrix for each node.
[[nodiscard]] Mat4 blended_matrix(const BoneWeights& weights, std::span<const Mat4> matrices);

}  // namespace haft::bake::refit
