#pragma once

#include <span>
#include <string>
#include <vector>

#include "asset/pairing/outfit.h"
#include "geometry/mesh/model.h"

namespace haft::formats {

struct GltfContent;

/// The bytes of BODY.SET.STATE.merged.glb: the body's skeleton, and one skinned mesh of the
/// outfit's pieces in order. A rigid one is wholly weighted to its socket's bone. The outfit must
/// have a piece.
[[nodiscard]] std::string merged_gear_glb(const Model& body, const Outfit& outfit);

/// The bytes of a GLB of `file`, which holds the body, with that mesh and its credits added.
/// `file_nodes` has the number there of each of the body's nodes.
[[nodiscard]] std::string with_merged_gear(const GltfContent& file, std::span<const int> file_nodes,
                                           const Model& body, const Outfit& outfit);

}  // namespace haft::formats
