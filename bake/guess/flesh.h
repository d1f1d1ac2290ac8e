#pragma once

#include <vector>

#include "geometry/animation/pose.h"

namespace haft::bake {

/// What the bones of a model carry at rest. A rigid mesh belongs to the nearest bone above it.
struct Flesh {
    Pose rest;
    Mesh mesh;                        ///< In the world.
    std::vector<int> bone_of_vertex;  ///< The one that it follows most.
    Box whole;
    std::vector<bool> moves;  ///< By node, as all that follow: whether a clip has keys for it.
    std::vector<Box> own;
    std::vector<Box> under;     ///< Its own, and that of the bones below it.
    std::vector<double> area;   ///< Of `under`.
    std::vector<double> reach;  ///< From its joint along its bones to the farthest of `under`.
    std::vector<int> onward;    ///< The child that `reach` goes through, or kNone.
    std::vector<std::vector<int>> children;  ///< Only those with something under them.

    [[nodiscard]] Vec3 joint(int node) const { return Vec3(rest.world_from_node[node][3]); }
    [[nodiscard]] double height() const { return whole.size().y; }
};

/// Where a skin covers the figure, rigid meshes are left out: they are hats, capes and props.
[[nodiscard]] Flesh flesh_of(const Model& model);

/// For each node, whether a skin has it as a joint or a clip moves it.
[[nodiscard]] std::vector<bool> bone_flags(const Model& model);

}  // namespace haft::bake
