#pragma once

#include <span>
#include <vector>

#include "asset/item/skinning.h"

namespace haft {

/// For each vertex of a finish's mesh, the vertex of the plain mesh that it is a copy of.
[[nodiscard]] std::vector<std::uint32_t> plain_vertices(const Mesh& plain, const Mesh& shipped);

/// A garment's influences for the vertices of its finish's mesh, or of the plain mesh itself.
[[nodiscard]] std::vector<Influence> shipped_influences(const Mesh& plain, const Mesh& shipped,
                                                        const Skinning& skinning);

}  // namespace haft
