#pragma once

#include <vector>

#include "geometry/query/triangle_tree.h"
#include "validate/mend/fingers/hand_rig.h"
#include "validate/penetration/surfaces.h"

namespace haft::validate {

/// An item's surface, placed in the world beside a hand at rest.
class GraspedSolid {
public:
    GraspedSolid(const ItemSurface& item, const Mat4& world_from_item, const Cylinder& grip);

    /// In metres, and negative inside. The check excuses nothing outside the grip, so the item
    /// counts as a little thicker there.
    [[nodiscard]] double distance(const Vec3& point) const;

    [[nodiscard]] const Cylinder& grip() const { return grip_; }

private:
    Mesh mesh_;
    TriangleTree tree_;
    Cylinder grip_;  ///< In the world.
};

/// The rotation of each bone of a finger, in place of its rest rotation.
using FingerPose = std::vector<Quat>;

/// Where a finger's bones are in the world, on a hand at rest.
[[nodiscard]] std::vector<Mat4> pose_finger(const Model& model, const Pose& rest,
                                            const Finger& finger, const FingerPose& pose);

/// Curls a finger about its hinges until it lies on the solid.
[[nodiscard]] FingerPose wrap_finger(const Model& model, const Pose& rest, const Finger& finger,
                                     const GraspedSolid& solid);

/// Lays the thumb round the other side of the solid, toward the first of the wrapped fingers. It
/// stays as near to `natural` as it can.
[[nodiscard]] FingerPose oppose_thumb(const Model& model, const Pose& rest, const HandRig& hand,
                                      const std::vector<FingerPose>& wrapped,
                                      const FingerPose& natural, const GraspedSolid& solid);

}  // namespace haft::validate
