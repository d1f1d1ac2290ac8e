#pragma once

#include <vector>

#include "bake/refit/layers.h"
#include "bake/refit/outer_skin.h"

namespace haft::bake::refit {

/// The rest pose, and those poses of the clips that differ most from each other.
[[nodiscard]] std::vector<Pose> telling_poses(const Model& body, std::span<const int> clips,
                                              const Pose& bind, const Cloth& cloth);

struct ClosePoses {
    std::vector<Pose> poses;
    std::vector<std::size_t> telling;  ///< Those that differ most from each other.
};

/// The rest pose, and then the clips in order, with no joint much turned between neighbours.
[[nodiscard]] ClosePoses close_poses(const Model& body, std::span<const int> clips,
                                     const Pose& bind, const Cloth& cloth);

/// Lifts cloth off the skin that comes through it in any pose, and parts layers that cross.
/// Skin that is shut in a crease, where nothing sees it, asks for nothing.
[[nodiscard]] std::vector<Constraint> clear_in_poses(const Cloth& cloth,
                                                     std::span<const LayerLink> links,
                                                     const Model& body, const OuterSkin& skin,
                                                     const Pose& bind, std::span<const Pose> poses);

}  // namespace haft::bake::refit
