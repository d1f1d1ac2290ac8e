#pragma once

#include <optional>

#include "asset/item/grip.h"

namespace haft {

/// How an item sits in a hand. Vectors are ordered [palm, haft, knuckles], which is item z, x, y.
struct Fit {
    double multiplier = 1;
    double smallest = 0.4;
    double largest = 2.5;  ///< No less than `smallest`.
    Vec3 nudge{0};         ///< Metres.
    Vec3 turn{0};          ///< Degrees, right-handed about the fixed axes, in order.
};

/// Centres the item's fist, scales it to the holder's, turns it, and moves it to the holder's
/// fist plus the nudge. Without both fists, their ratio is 1 and their middles are at 0.
[[nodiscard]] Mat4 socket_from_item(const Fit& fit, const std::optional<Fist>& item,
                                    const std::optional<Fist>& holder);

/// The same for a piece of gear, which has no fist and no bounds on its scale.
[[nodiscard]] Mat4 socket_from_piece(const Fit& fit);

/// The fit for which `socket_from_piece` gives this matrix, which may only move, turn and scale
/// evenly. It is rounded to a tenth of a millimetre, a hundredth of a degree and four figures.
[[nodiscard]] Fit fit_of_piece(const Mat4& matrix);

}  // namespace haft
