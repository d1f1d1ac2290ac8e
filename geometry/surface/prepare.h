#pragma once

#include <span>

#include "geometry/animation/rigged_surface.h"

namespace haft {

/// What becomes of a shell with holes, where the recipe does not say.
enum class Openings {
    kCapSmall,   ///< It is a solid if its caps come to at most 40% of its own area.
    kCapSnug,    ///< The same at 10%, as for a long glove, and not for a hood.
    kLeaveOpen,  ///< It is a sheet, so that a head is not inside its helmet.
};

/// Finds a model's shells, and decides which are solids. Vertices and triangles are numbered
/// through its primitives in order. `closures` has one entry a primitive, or none.
[[nodiscard]] RiggedSurface prepare_surface(const Model& model,
                                            std::span<const Closure> closures = {},
                                            Openings openings = Openings::kCapSmall);

/// The same for a rigid mesh under one deformer, whose node and matrix are the caller's to set.
/// `closures` has one entry a triangle, or none.
[[nodiscard]] RiggedSurface prepare_surface(const Mesh& mesh,
                                            std::span<const Closure> closures = {},
                                            Openings openings = Openings::kCapSmall);

}  // namespace haft
