#pragma once

#include <string>
#include <vector>

#include "bake/guess/hand_frame.h"
#include "bake/guess/mounts.h"

namespace haft::bake {

/// A mesh that a body carries, and that is no part of it.
struct Prop {
    int node = kNone;
    int bone = kNone;  ///< The nearest node that moves it.
    Mesh mesh;         ///< In the world at rest, with the meshes below it.
};

/// Evenly spaced through one clip, and cut short once it has moved far.
struct HandTrack {
    std::string clip;  ///< As a recipe would name it.
    std::vector<Vec3> places;
};

struct GuessedFigure {
    std::vector<GuessedHand> hands;  ///< The right first. Empty where the model is not a figure.
    std::vector<Prop> props;
    std::vector<int> prop_meshes;  ///< The node of every mesh in those.
    bool stands = false;           ///< It is a whole figure, with a head above its arms.
    double height = 0;             ///< Of one that does not stand: its longest side.
    Mounts mounts;
    std::vector<HandTrack> left_hand;  ///< Its fist, in the right hand's socket.
};

/// Finds a model's hands and props. A prop is a rigid mesh in a hand, or one named as a weapon
/// anywhere, so a helmet stays body. With `any_limb`, a rig with no arms still gets a hand.
[[nodiscard]] GuessedFigure guess_figure(const Model& model, bool any_limb = false);

}  // namespace haft::bake
