#pragma once

#include <memory>

#include "geometry/image/mipmaps.h"
#include "geometry/mesh/material.h"

namespace haft {

/// A material with its images decoded. A map that it lacks is null.
struct SceneMaterial {
    Material factors;
    std::shared_ptr<const Mipmaps> color;
    std::shared_ptr<const Mipmaps> normal;
    std::shared_ptr<const Mipmaps> surface;
    std::shared_ptr<const Mipmaps> occlusion;
    std::shared_ptr<const Mipmaps> emissive;
};

}  // namespace haft
