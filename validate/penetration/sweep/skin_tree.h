#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "geometry/animation/rigged_surface.h"
#include "validate/penetration/kernels/floats.h"

namespace haft::validate {

/// The label of a branch whose faces have several.
constexpr int kMixedLabels = -1;

/// A face of a SkinTree: the node, the lane that is its block, and its lane in that block.
struct FaceId {
    int node = kNone;
    std::uint8_t lane = 0;
    std::uint8_t block_lane = 0;

    bool operator==(const FaceId&) const = default;
    [[nodiscard]] bool exists() const { return node != kNone; }
};

struct FaceCorner {
    FaceId face;
    int corner = 0;
};

/// One deformer's effect on up to eight branches.
struct BranchTerm {
    Points centre;  ///< With `half`, the box of what it moves in each branch, in its own space.
    Points half;
    Floats weight;  ///< The most that it has on any vertex there, or 0.
    std::uint32_t deformer;
    bool morph;
};

/// One deformer's terms at the three corners of up to eight faces.
struct BlockTerm {
    std::array<Points, 3> point;
    std::array<Floats, 3> weight;
    std::uint32_t deformer;
};

/// Up to eight faces with one label. Spare lanes repeat the last face.
struct TreeBlock {
    unsigned faces = 0;  ///< A bit for each lane in use.
    unsigned caps = 0;
    std::array<std::uint32_t, kLanes> sources{};
    std::array<Triangle, kLanes> vertices{};
    int shell = 0;
};

/// Up to eight branches, each a block or another node.
struct TreeNode {
    int parent = kNone;
    int lane_in_parent = 0;  ///< With no parent, its index among the top nodes.
    unsigned branches = 0;   ///< A bit for each lane in use.
    unsigned blocks = 0;     ///< A bit for each lane that is a block.
    std::array<int, kLanes> child{};
    std::array<int, kLanes> label{};
    std::uint32_t first_term = 0;
    std::uint32_t term_count = 0;
};

struct TreeShell {
    int root = kNone;  ///< A branch of a top node.
    Solidity solidity = Solidity::kClosed;
    std::vector<int> labels;
    bool is_cloth = false;
    bool is_wall = false;  ///< A sheet, or a solid so thin that it may be the wall of a hollow.
};

/// A bounding volume hierarchy over a rigged surface, built once at rest. Any node can be refitted
/// to a pose from its deformers alone, so a pose skins only the blocks that a query reaches.
struct SkinTree {
    struct LaidOutTerms {
        std::once_flag made;
        std::vector<BlockTerm> terms;
    };

    const RiggedSurface* surface = nullptr;
    std::shared_ptr<std::vector<LaidOutTerms>> laid_out;  ///< By block.
    std::vector<TreeShell> shells;
    std::vector<TreeNode> nodes;
    std::vector<TreeBlock> blocks;
    std::vector<BranchTerm> branch_terms;
    int top_nodes = 0;
    std::vector<std::uint32_t> first_face;  ///< By vertex, into `vertex_faces`, and one more.
    std::vector<FaceId> vertex_faces;
    /// The least and the greatest corner on each axis at rest, cloth and caps aside.
    std::vector<FaceCorner> extremes;

    /// Of one of `blocks`. They are laid out when first asked for, by any thread: with many morph
    /// targets they are large, and an item comes near few of the blocks.
    [[nodiscard]] std::span<const BlockTerm> terms_of(const TreeBlock& block) const;

    [[nodiscard]] const TreeBlock& block_of(FaceId face) const {
        return blocks[nodes[face.node].child[face.lane]];
    }
    [[nodiscard]] const Triangle& vertices_of(FaceId face) const {
        return block_of(face).vertices[face.block_lane];
    }
    [[nodiscard]] std::span<const FaceId> faces_at(std::uint32_t vertex) const {
        return std::span(vertex_faces)
            .subspan(first_face[vertex], first_face[vertex + 1] - first_face[vertex]);
    }
};

/// `label_of` sorts faces into kinds, numbered from 0, that a query can tell apart. `surface`
/// must outlive the tree.
[[nodiscard]] SkinTree build_skin_tree(
    const RiggedSurface& surface,
    const std::function<int(const RiggedShell&, const Face&)>& label_of);

}  // namespace haft::validate
