#pragma once

#include <vector>

#include "geometry/mesh/model.h"

namespace haft {

/// As many as every engine skins with.
inline constexpr std::size_t kGarmentInfluences = 4;

/// How a garment's mesh, which is in bind space, follows a skeleton.
struct Skinning {
    Skin skin;
    /// kGarmentInfluences for each vertex of the plain mesh, exact as written. They sum to 1.
    std::vector<Influence> influences;
};

/// The skeleton that a garment was made on. It is empty where the source has no weights.
struct GarmentRig {
    std::vector<Node> nodes;
    Skinning skinning;
};

}  // namespace haft
