#pragma once

#include <optional>
#include <string>

#include "asset/item/grip.h"
#include "geometry/math/transform.h"

namespace haft {

/// Where a haft passes through a closed hand. It is fixed in the space of the hand's node.
struct FistHole {
    int hand = kNone;
    Vec3 centre{0};
    double width = 0;  ///< Of the fist along the haft, in metres.
};

/// A socket bound to a body's nodes.
struct Socket {
    std::string name;
    int bone = kNone;
    int hand = kNone;         ///< kNone on a mount, and where the bone has no hand.
    Mat4 world_from_bone{1};  ///< At rest.
    Frame frame;
    Mat4 bone_from_socket{1};  ///< With the bone's rest scale divided out.
    std::optional<Fist> fist;  ///< Absent where none was given and no item needs one.
    std::string assumption;    ///< How the fist was found, where the recipe does not say.
    /// The width of `fist`, or without one as it would be measured. Absent where there is no hand.
    std::optional<double> hand_width;
    std::optional<FistHole> hole;  ///< Absent where there is no hand.
};

}  // namespace haft
