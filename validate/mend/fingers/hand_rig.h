#pragma once

#include <optional>
#include <vector>

#include "asset/item/grip.h"
#include "geometry/animation/pose.h"

namespace haft::validate {

/// One bone of a finger. Vectors are in the bone's own space.
struct Phalanx {
    int node = kNone;
    Vec3 end{0};             ///< The next joint, or the fingertip.
    Vec3 hinge{0};           ///< A positive rotation about it curls the finger.
    double rest_curl = 0;    ///< Radians from straight.
    std::vector<Vec3> skin;  ///< An even sample of the surface that follows it.
};

/// The last two or three bones of a chain, from the knuckle outward.
struct Finger {
    std::vector<Phalanx> bones;
    double radius = 0;  ///< In metres.
};

struct HandRig {
    std::vector<Finger> fingers;  ///< From the thumb's side. A mitten has one.
    std::optional<Finger> thumb;
};

/// The nearest node that carries skin, from a socket's bone upward, or kNone.
[[nodiscard]] int palm_of(const Model& model, int bone);

/// Finds the fingers below `palm` by their shape, whatever they are called. `grip` is in the world
/// at rest, and says which side the palm is on.
[[nodiscard]] HandRig find_fingers(const Model& model, int palm, const Cylinder& grip);

}  // namespace haft::validate
