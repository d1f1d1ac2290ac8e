#pragma once

#include <span>
#include <vector>

#include "bake/refit/bone_weights.h"
#include "geometry/animation/pose.h"

namespace haft::bake::refit {

/// Takes points from one skeleton to another by where their joints stand. The axes of the bones
/// play no part, since no two rigs agree on them.
class Carry {
public:
    /// `bound` has the body's node for each of `nodes`, or kNone. Only those of `joints` count.
    Carry(std::span<const Node> nodes, const Pose& own, std::span<const int> joints,
          std::span<const int> bound, const Pose& body);

    /// `weights` are over the garment's own nodes.
    [[nodiscard]] Vec3 operator()(const Vec3& point, const BoneWeights& weights) const;

    /// The body's skeleton's size over the garment's.
    [[nodiscard]] double scale() const { return scale_; }

private:
    /// A joint that both skeletons have.
    struct Landmark {
        Vec3 from{0};
        Vec3 to{0};
        int parent = kNone;
        std::vector<int> children;
        Mat3 rotation{1};
    };

    [[nodiscard]] bool is_limb(const Landmark& joint) const;
    void place_collar_bones(const Mat3& whole);
    void turn_bones(const Mat3& whole);
    [[nodiscard]] Vec3 carried_by(const Landmark& joint, const Vec3& point) const;

    std::vector<Landmark> landmarks_;
    std::vector<int> landmark_of_node_;  ///< Its own, or the nearest above it.
    double scale_ = 1;
    double extent_ = 0;  ///< The longest side of the garment's skeleton.
};

}  // namespace haft::bake::refit
