#pragma once

#include <string>
#include <vector>

#include "geometry/mesh/model.h"

namespace haft::bake {

/// By its name: 1 for the left, -1 for the right, or 0.
[[nodiscard]] int side_of_bone(const std::string& name);

/// Fills in `bound`, which has the body's node or kNone for each of a garment's, with a guess for
/// every node. It is only good enough to show to a person.
[[nodiscard]] std::vector<int> guess_garment_bones(const Model& body, const Model& garment,
                                                   std::vector<int> bound);

}  // namespace haft::bake
