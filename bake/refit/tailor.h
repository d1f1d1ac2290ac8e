#pragma once

#include <span>

#include "asset/pairing/pairing.h"
#include "bake/refit/cloth.h"
#include "geometry/animation/pose.h"

namespace haft::bake::refit {

/// Fits cloth that stands on a body's skeleton, in its `bind` pose, to its skin, and gives it new
/// weights. `as_made` has each vertex as its author placed it, at the body's scale.
void tailor(Cloth& cloth, std::span<const Vec3> as_made, const Body& wearer, const Pose& bind,
            std::span<const int> clips);

}  // namespace haft::bake::refit
