#pragma once

namespace haft {

/// How far `haft mend` may change a clip. Angles are in degrees.
struct MendLimits {
    double max_turn = 45;    ///< Of any joint but a finger's, from its own keys.
    double max_speed = 360;  ///< Of a correction, a second. A joint's own top speed, if greater.
    /// Of a hand from the line of its forearm. One that was bent further may only straighten.
    double max_wrist_bend = 75;
    double max_wrist_twist = 100;  ///< The same, about that line and from the rest pose.
    double max_aim = 3;            ///< Of a muzzle's direction, while it is aimed.
    /// Of an item's tip where a strike lands, as a fraction of the body's height.
    double max_strike_shift = 0.06;
    bool fingers = true;
};

}  // namespace haft
