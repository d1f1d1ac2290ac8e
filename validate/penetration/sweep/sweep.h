#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "validate/penetration/sweep/arena.h"
#include "validate/penetration/sweep/skin_tree.h"

namespace haft::validate {

/// The corners of eight faces.
using PosedBlock = std::array<Points, 3>;

struct PosedNode {
    Boxes boxes;
    std::array<PosedNode*, kLanes> nodes;
    std::array<PosedBlock*, kLanes> blocks;
};

/// A surface at one instant. Kernels fill in its nodes and blocks as queries reach them.
struct PosedSurface {
    std::vector<Matrices> deformers;  ///< Deformer m is lane m % 8 of entry m / 8.
    std::vector<PosedNode*> tops;
    Arena arena;

    /// Drops what was posed, and keeps the deformers.
    void forget() {
        std::ranges::fill(tops, nullptr);
        arena.clear();
    }
};

struct SweptNode {
    Boxes boxes;  ///< Each holds its branch at both ends, and so all along the straight paths.
    Floats chord_error;
    std::array<SweptNode*, kLanes> nodes;
    const TreeNode* shape;
    PosedNode* from;
    PosedNode* to;
    unsigned skinned;  ///< A bit for each block that is posed at both ends.
    int index;
};

/// A surface over a stretch of time. Queries see each vertex travel straight from its first
/// position to its last at a steady speed. Its *chord error* bounds how far the true vertex ever is
/// from that.
struct Sweep {
    const SkinTree* tree = nullptr;
    PosedSurface* from = nullptr;
    PosedSurface* to = nullptr;        ///< The same as `from` for an instant.
    std::vector<Floats> chord_errors;  ///< By deformer, for a point of weight 1.
    bool has_slack = false;            ///< Its chord errors count even if it has only one pose.
    std::vector<SweptNode*> tops;
    std::array<SweptNode*, 32> recent{};  ///< By index, modulo the size. It saves a descent.
    Arena arena;

    void forget() {
        recent = {};
        std::ranges::fill(tops, nullptr);
        arena.clear();
    }
};

}  // namespace haft::validate
