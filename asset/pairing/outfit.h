#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "asset/item/baked_item.h"
#include "asset/pairing/fit.h"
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
    bool covers = false;     ///< Skin must not show through it.
    std::optional<Fit> fit;  ///< Where the recipe's `fits` give it one on this body.
};

/// Triangles of a body that cannot be seen, numbered as in its file.
struct HiddenSkin {
    int node = kNone;
    int primitive = kNone;                           ///< Among those of the node's mesh.
    std::vector<std::array<std::uint32_t, 2>> runs;  ///< The first triangle of each, and how many.
};

/// A set of gear in one state, as one body wears it.
struct Outfit {
    std::string set;
    std::string state;  ///< Empty for a set without states.
    double scale = 1;
    std::vector<WornPiece> pieces;        ///< Without the missing ones.
    std::vector<HiddenSkin> hidden_skin;  ///< Found only for writing.
    bool dressed = false;                 ///< As in GearRecipe.
};

[[nodiscard]] inline std::string gear_file_name(const std::string& set) {
    return set + ".gear.glb";
}

[[nodiscard]] inline std::string outfit_file_stem(const std::string& body, const Outfit& outfit) {
    return body + "." + outfit.set + (outfit.state.empty() ? "" : "." + outfit.state);
}

[[nodiscard]] inline std::string merged_file_name(const std::string& body, const Outfit& outfit) {
    return outfit_file_stem(body, outfit) + ".merged.glb";
}

[[nodiscard]] inline std::string dressed_file_name(const std::string& body, const Outfit& outfit) {
    return outfit_file_stem(body, outfit) + ".dressed.glb";
}

}  // namespace haft
