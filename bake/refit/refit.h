#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "asset/pairing/pairing.h"

namespace haft::bake {

/// From the name of a garment's bone to that of the body's. Other bones bind by their own names.
using BoneNames = std::map<std::string, std::string>;

struct GarmentToFit {
    /// Its mesh is in the bind space of its `garment`. With no weights, it is where it belongs on
    /// the body at rest.
    std::shared_ptr<const BakedItem> item;
    bool refit = false;
};

struct FittedGarment {
    /// The same vertices and triangles, in the body's bind space, with no `finish` or `original`.
    std::shared_ptr<const BakedItem> item;
    /// All pieces have the same skin: the body's, followed by any other node that moves them.
    std::shared_ptr<const Skinning> skinning;
};

/// For each of a garment's nodes, the body's node that it is bound to, or kNone. Several may be
/// bound to one. Names match as those of borrowed clips do.
[[nodiscard]] std::vector<int> bind_garment_bones(const Model& body, const GarmentRig& rig,
                                                  const BoneNames& names);

/// Puts the pieces of one set on a body, as docs/refit.md describes. They are fitted together, so
/// that they keep their layers, and against the poses of `clips`, which index the body's. A bone
/// that is not bound follows the nearest one that is, so each piece with weights needs one.
[[nodiscard]] std::vector<FittedGarment> fit_garments(const Body& body,
                                                      std::span<const GarmentToFit> pieces,
                                                      const BoneNames& names,
                                                      std::span<const int> clips);

}  // namespace haft::bake
