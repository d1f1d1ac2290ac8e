#pragma once

#include "validate/penetration/kernels/kernels.h"
#include "validate/penetration/search/collision_pair.h"

namespace haft::validate {

/// A patch of one side's face, to be tried inside one solid of the other side.
struct Cell {
    int side = kItemSide;
    int solid = 0;
    FaceId face;
    Patch patch{{{0, 0}, {1, 0}, {0, 1}}};
    FaceId hint;          ///< A face of the solid that was near it or near its parent.
    bool inside = false;  ///< No face crosses it in this interval, and it starts inside.
    /// The grip, if any, that divides what counts into min(d, z) and min(d, w). Once either is
    /// proved within the thresholds, that holds for every part of the cell and of the interval.
    int grip = kNone;
    bool cylinder_proved = false;
    bool hand_proved = false;
};

}  // namespace haft::validate
