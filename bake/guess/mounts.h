#pragma once

#include "bake/guess/anatomy.h"
#include "bake/seat/wearer.h"

namespace haft::bake {

struct Mount {
    int bone = kNone;          ///< kNone where the figure has no such place.
    Frame frame;               ///< As a recipe writes it.
    Mat4 world_from_mount{1};  ///< At rest.
};

/// The head and shoulders have x to the left, y up and z forward, from their middles.
/// The back and the hip have x down along what hangs there, and z out of the skin.
struct Mounts {
    Mount head;
    Mount shoulders;
    Mount shoulder;  ///< The left, on the upper arm.
    Mount back;
    Mount hip;
    double back_lean = 0;  ///< Of the back's x from straight down, in degrees.
    double hip_room = 0;   ///< The longest thing that hangs at the hip clear of the ground.
    Mesh bearing;  ///< What a carried item may rest on: all but the arms, at rest in the world.
    Wearer wearer;
};

[[nodiscard]] Mounts guess_mounts(const Model& body, const Flesh& flesh, const Anatomy& anatomy);

/// How far an item, given in the frame of the back or the hip, must move in along z to lie on the
/// body. It is 0 where the item is on the body already, or would never meet it.
[[nodiscard]] double way_to_body(const Mounts& mounts, const Mount& mount, const Mesh& item);

}  // namespace haft::bake
