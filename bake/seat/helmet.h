#pragma once

#include "bake/seat/hollow.h"
#include "bake/seat/wearer.h"

// A helmet here is anything that goes round the top of a head, so a hat is one too.

namespace haft::bake {

/// The wearer's left, up and forward in the helmet's coordinates, as columns. Where its shape
/// leaves them open, it is taken to stand as glTF's models do.
[[nodiscard]] Mat3 helmet_axes(const Hollow& helmet);

/// From the helmet's coordinates to the head's own: upright along `axes`, as small as holds the
/// head, and with its brow just over the eyes.
[[nodiscard]] Mat4 seat_helmet(const Hollow& helmet, const Mat3& axes, const Head& head);

/// Whether a helmet already sits about as well as it would at `seat`.
[[nodiscard]] bool helmet_sits_right(const Hollow& helmet, const Head& head,
                                     const Mat4& head_from_helmet, const Mat4& seat);

enum class HelmetFault { kNone, kOff, kTipped, kSideways, kBackward, kBuried };

/// What is wrong beyond doubt, so a hat at a jaunty angle has no fault. Without `surely_a_helmet`,
/// neither has what might be a mask.
[[nodiscard]] HelmetFault helmet_fault(const Hollow& helmet, const Head& head,
                                       const Mat4& head_from_helmet, bool surely_a_helmet);

}  // namespace haft::bake
