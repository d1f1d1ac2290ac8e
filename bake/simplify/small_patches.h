#pragma once

#include <optional>

#include "bake/mesh/work_mesh.h"

namespace haft::bake {

/// A patch is what borders of region, colour and UVs enclose, and simplifying keeps them all. This
/// gives each patch under `fraction` of the area to a neighbour, whose region, colour and UVs it
/// takes. Nothing moves, and every region keeps its largest patch. Absent where there is no
/// such patch.
[[nodiscard]] std::optional<WorkMesh> without_small_patches(const WorkMesh& piece, double fraction);

}  // namespace haft::bake
