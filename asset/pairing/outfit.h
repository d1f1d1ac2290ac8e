#pragma once

#include <memory>
#include <string>
#include <vector>

#include "asset/item/baked_item.h"
#include "geometry/math/transform.h"

namespace haft {

struct WornPiece {
    std::string socket;
    std::shared_ptr<const BakedItem> item;
    int bone = kNone;
    Transform placement;  ///< Of the piece's node, as a child of `bone`.
    /// Of a garment, over the body's nodes. `item` is then this body's own copy, in its bind space,
    /// and there is no bone or placement.
    std::shared_ptr<const Skinning> skinning;
    bool covers = false;  ///< Skin must not show through it.
};

/// A set of gear in one state, as one body wears it.
struct Outfit {
    std::string set;
    std::string state;  ///< Empty for a set without states.
    double scale = 1;
    std::vector<WornPiece> pieces;  ///< Without the missing ones.
};

[[nodiscard]] inline std::string gear_file_name(const std::string& set) {
    return set + ".gear.glb";
}

[[nodiscard]] inline std::string merged_file_name(const std::string& body, const Outfit& outfit) {
    return body + "." + outfit.set + (outfit.state.empty() ? "" : "." + outfit.state) +
           ".merged.glb";
}

}  // namespace haft
