#include "bake/refit/lids.h"

#include "geometry/cover/lids.h"

namespace haft::bake::refit {

std::vector<bool> find_lids(const Cloth& cloth, const OuterSkin& skin,
                            std::span<const BoneAxis> axes) {
    std::vector<std::array<Vec3, 2>> bones;
    for (const BoneAxis& axis : axes) {
        if (axis.child != kNone) {
            bones.push_back({axis.from, axis.to});
        }
    }
    return lids_across(bones, cloth.positions, cloth.triangles, [&skin](const Vec3& point) {
        return glm::distance(point, skin.nearest(point).position);
    });
}

}  // namespace haft::bake::refit
