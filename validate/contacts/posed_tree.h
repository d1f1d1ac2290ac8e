#pragma once

#include <array>
#include <span>
#include <vector>

#include "geometry/animation/pose.h"
#include "validate/penetration/kernels/kernels.h"

namespace haft::validate {

struct NodeWeight {
    int node = kNone;
    double weight = 0;
};

/// The nodes that move a point most, heaviest first. Spare entries have no weight.
using NodeWeights = std::array<NodeWeight, 4>;

/// The point of a shell that is nearest to another, in the world.
struct ShellPoint {
    Vec3 point{0};
    Vec3 face_normal{0};  ///< To either side.
    double distance = kInfinity;
    int label = 0;
    FaceId face;
    Mat3 corners{0};
    Vec3 corner_weights{0};
};

/// A SkinTree at one pose, in the world. Only what a query reaches is skinned.
class PosedTree {
public:
    PosedTree(const SkinTree& tree, std::vector<Deformer> deformers);
    PosedTree(const PosedTree&) = delete;
    PosedTree& operator=(const PosedTree&) = delete;

    /// `joints` move the deformers after the first within their node, as those of a drawn bow do.
    void set_pose(const Pose& pose, std::span<const Mat4> joints = {});

    [[nodiscard]] const SkinTree& tree() const { return *sweep_.tree; }

    /// Whether a shell's bounding box comes within `distance` of a point.
    [[nodiscard]] bool is_near(int shell, const Vec3& point, double distance) const;

    [[nodiscard]] bool contains(int shell, const Vec3& point);
    [[nodiscard]] ShellPoint nearest(int shell, const Vec3& point, LabelFilter wanted = nullptr);
    [[nodiscard]] NodeWeights nodes_at(const ShellPoint& point) const;

private:
    const Kernels& kernels_;
    std::vector<Deformer> deformers_;
    PosedSurface posed_;
    Sweep sweep_;
    std::vector<FloatBox> shell_boxes_;
};

/// Calls `visit(face, label)` for each face of a tree.
template <typename Visit>
void for_each_tree_face(const SkinTree& tree, const Visit& visit) {
    for (int node = 0; node < std::ssize(tree.nodes); ++node) {
        for (std::uint8_t lane = 0; lane < kLanes; ++lane) {
            if ((tree.nodes[node].blocks >> lane & 1U) == 0) {
                continue;
            }
            for (std::uint8_t at = 0; at < kLanes; ++at) {
                if ((tree.blocks[tree.nodes[node].child[lane]].faces >> at & 1U) != 0) {
                    visit(FaceId{node, lane, at}, tree.nodes[node].label[lane]);
                }
            }
        }
    }
}

/// A face's corners, where each deformer has the given matrix.
[[nodiscard]] std::array<Vec3, 3> face_corners(const SkinTree& tree, FaceId face,
                                               std::span<const Mat4> matrices);

}  // namespace haft::validate
