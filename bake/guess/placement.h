#pragma once

#include <string>

#include "bake/guess/figure.h"
#include "bake/guess/grasp.h"

namespace haft::bake {

/// Who an item is placed on.
struct Wielder {
    const GuessedFigure& figure;
    double rescale = 1;  ///< What the body's `unit` did to it, which its pack's items need too.
};

/// Where the body's own file has the same mesh: in this hand, with this frame and size.
struct AuthoredPlace {
    bool left = false;
    Frame frame;
    double size = 1;
};

/// An item made to suit one body. It lacks its name and its source.
struct Placement {
    FirstItem item;
    std::string socket;
    double fist = 0;           ///< Of the hand that holds it.
    Box box;                   ///< In the item frame, before its size.
    Mat4 socket_from_worn{1};  ///< Of a piece of gear, from the same.
};

/// "a sword", "shoulder armour".
[[nodiscard]] const char* kind_phrase(ItemKind kind);

/// Sizes an item by its kind, and seats it in a fist or on the body. What is worn is held instead
/// by a body that has no place for it.
[[nodiscard]] Placement place_item(const Grasp& grasp, const Wielder& wielder,
                                   const std::optional<AuthoredPlace>& authored);

/// The same for an item that no body holds, which keeps its size unless it is `for_a_person`.
[[nodiscard]] Placement place_unheld(const Grasp& grasp, bool for_a_person);

/// The same item carried on the back or the hip, or nothing where it has no place there. `scale`
/// is of the item frame, as the body holds it, and `mesh` is as its file has it.
[[nodiscard]] std::optional<FirstPairing> carried(const Placement& placement, const Mesh& mesh,
                                                  double scale, const Mounts& mounts);

/// Gives a grip and parts to a prop that is already in a fist. `mesh` is as its file has it.
void guess_prop_grip(FirstItem& item, const Mesh& mesh, double fist);

}  // namespace haft::bake
