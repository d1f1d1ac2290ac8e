#pragma once

#include <vector>

#include "bake/seat/wearer.h"

namespace haft::bake {

/// A plate that arches over a shoulder, or two of them in one piece. Its own space has y up out of
/// the arch, and x down the arm, or for a pair to the wearer's left.
struct Pauldron {
    Mat4 own_from_piece{1};
    Box box;  ///< In its own space. It is centred on the origin.
    bool is_pair = false;
    double reach = 0;  ///< Of a pair: from the middle of both to the middle of each.
    double arch = 0;   ///< How far its front and back hang below its ridge, over its width.
    /// On a square grid over `box`, by x and then z: how high skin may come, and its top. They are
    /// infinite where it has nothing.
    std::vector<Vec2> heights;
};

/// `piece` must have some area.
[[nodiscard]] Pauldron measure_pauldron(const Mesh& piece);

/// Whether the shape alone says that it is one.
[[nodiscard]] bool is_arched(const Pauldron& pauldron);

/// From the piece's coordinates to the world at rest, lying on the shoulder. `side` is 0 for the
/// right and 1 for the left, and a pair goes on both. The wearer must have shoulders.
[[nodiscard]] Mat4 seat_pauldron(const Pauldron& pauldron, const Wearer& wearer, int side);

/// Whether a pauldron already sits about as it would at `seat`.
[[nodiscard]] bool pauldron_sits_right(const Pauldron& pauldron, const Wearer& wearer, int side,
                                       const Mat4& world_from_piece, const Mat4& seat);

}  // namespace haft::bake
