#pragma once

#include <functional>

#include "bake/mesh/work_mesh.h"

namespace haft::bake {

struct Simplified {
    WorkMesh piece;        ///< Every vertex has a unit normal.
    double deviation = 0;  ///< The greatest distance, either way, between it and the source.
    bool changed = false;
};

/// Gives a mesh's vertices in some poses. The distance in those counts too, so joints keep their
/// loops.
using Bender = std::function<std::vector<std::vector<Vec3>>(const Mesh&)>;

/// Reduces toward the budget, stopping where the measured distance to `piece` would pass the limit,
/// and warns if it stops short or drops a shell. A piece in budget keeps its triangles.
[[nodiscard]] Simplified simplified(WorkMesh piece, const SimplifySettings& settings,
                                    const Where& where, Warnings& warnings,
                                    const Bender& bend = {});

/// The same, but where borders hold it over the budget, it gives up those of the smallest patches.
[[nodiscard]] Simplified simplified_past_borders(const WorkMesh& piece,
                                                 const SimplifySettings& settings,
                                                 const Where& where, Warnings& warnings,
                                                 const Bender& bend = {});

}  // namespace haft::bake
