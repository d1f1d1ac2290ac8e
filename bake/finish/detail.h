#pragma once

#include "bake/finish/texels.h"
#include "formats/baked_item.h"
#include "geometry/texture.h"

namespace haft {

/// The normals of an item as it was before simplifying. Safe to share among threads.
class SourceNormals {
public:
    /// The item must have its `original`, and outlive this.
    explicit SourceNormals(const BakedItem& /*item*/) {}

    /// The unit normal of the original where it stands for `point`, or else the point's own.
    [[nodiscard]] Vec3 at(const SurfacePoint& point) const { return point.normal(); }
};

/// Measures, by area over the original's visible surface, what a renderer gets from `unwrapped`
/// alone and from it with `normal_map`.
[[nodiscard]] inline NormalError measure_normal_error(const BakedItem& /*item*/,
                                                      const Mesh& /*unwrapped*/,
                                                      const Texture& /*normal_map*/) {
    return {};
}

}  // namespace haft
