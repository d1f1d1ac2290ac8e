#pragma once

#include <vector>

#include "bake/refit/cloth.h"
#include "bake/refit/outer_skin.h"

namespace haft::bake::refit {

/// A line through the flesh that a bone moves.
struct BoneAxis {
    int node = kNone;
    int child =
        kNone;  ///< Where it ends. kNone for one that ends in the middle of a head or a toe.
    Vec3 from{0};
    Vec3 to{0};
};

/// For each node, whether it is a joint in the flesh. Roots, props and controls stand anywhere, so
/// they say nothing of a body's shape.
[[nodiscard]] std::vector<bool> joints_in_flesh(const Model& body);

[[nodiscard]] std::vector<BoneAxis> bone_axes(const Model& body, const Pose& pose,
                                              const OuterSkin& skin);

/// Sets the cloth's `outward` and `radius` from the bones that move each vertex. Unlike the nearest
/// skin, they tell a trouser leg which leg is its own, however deep in either it lies.
void point_outward(Cloth& cloth, std::span<const BoneAxis> axes);

/// For each node, the body's size, or less where its flesh is as thin as a finger.
[[nodiscard]] std::vector<double> limb_sizes(const Model& body, const OuterSkin& skin,
                                             std::span<const BoneAxis> axes);

/// The same as Cloth::radius, for each vertex of the skin.
[[nodiscard]] std::vector<double> flesh_radii(const OuterSkin& skin,
                                              std::span<const BoneAxis> axes);

}  // namespace haft::bake::refit
