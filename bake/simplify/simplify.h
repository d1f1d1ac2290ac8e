#pragma once

#include "bake/mesh/work_mesh.h"

namespace haft::bake {

struct Simplified {
    WorkMesh piece;        ///< Every vertex has a unit normal.
    double deviation = 0;  ///< The greatest distance, either way, between it and the source.
    bool changed = false;
};

/// Reduces toward the budget, stopping where the measured distance to `piece` would pass the limit,
/// and warns if it stops short or drops a shell. A piece in budget keeps its triangles.
[[nodiscard]] Simplified simplified(WorkMesh piece, const SimplifySettings& settings,
                                    const Where& where, Warnings& warnings);

/// The same, but where borders hold it over the budget, it gives up those of the smallest patches.
[[nodiscard]] Simplified simplified_past_borders(const WorkMesh& piece,
                                                 const SimplifySettings& settings,
                                                 const Where& where, Warnings& warnings);

}  // namespace haft::bake
