#pragma once

#include <map>

#include "bake/sprite/figure_fists.h"

namespace haft::bake {

/// The hand of a tile that draws a whole figure.
struct FollowedHand {
    FistCandidate fist;
    int like = kNone;  ///< Another tile that draws this hand the same way, and so has its angle.
    std::optional<Vec2> rival;  ///< The other hand, where little says which to follow from here.
    bool doubtful = false;      ///< It looks little like a hand, or may have changed to `rival`.
};

/// Chooses a hand in each of `tiles` that shows one, so that it is the same hand all through each
/// animation, and in frames of different animations that look alike. `known` has the hands that
/// are written or marked. Both maps are by tile, and the result includes those.
[[nodiscard]] std::map<int, FollowedHand> follow_hand(const Sprite& sprite,
                                                      const std::vector<int>& tiles,
                                                      const std::map<int, Vec2>& known,
                                                      const FigureStyle& style);

}  // namespace haft::bake
