#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/outfit.h"
#include "geometry/model.h"

namespace haft {

/// A set of gear as it ships.
struct BakedGear {
    std::string name;
    std::vector<BakedItem> pieces;  ///< Each is named for its socket.
};

/// The bytes of BODY.SET.STATE.merged.glb: the body's skeleton, and one skinned mesh of the
/// outfit's pieces, each wholly weighted to its socket's bone. The outfit must have a piece.
[[nodiscard]] std::string merged_gear_glb(const Model& body, const Outfit& outfit);

}  // namespace haft
