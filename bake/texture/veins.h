#pragma once

#include <span>
#include <vector>

#include "bake/texture/finish.h"
#include "bake/texture/substances.h"
#include "geometry/math/noise.h"

namespace haft::bake {

/// Mythril's fine raised lines, laid in the item's own space. Safe to share among threads.
class Veins {
public:
    Veins(const BakedItem& item, const VeinsRecipe& recipe, const Substances& substances);

    [[nodiscard]] bool covers(std::uint32_t part) const { return covered_[part]; }

    /// How far they lift the surface, in metres. `lay` adds its gradient to the slope.
    [[nodiscard]] Sloped height(const SurfacePoint& point) const;

    void lay(const SurfacePoint& point, MaterialSample& sample) const;

    /// Whether texels of this size are too large to show them.
    [[nodiscard]] bool lost_at(double texel_size) const;

private:
    /// Each counts the layers of the steel. A vein lies at every whole number.
    struct Layers {
        Sloped trunk;
        Sloped twin;
    };

    [[nodiscard]] Layers layers_at(const Vec3& position) const;
    [[nodiscard]] Sloped height_of(const Layers& layers, const SurfacePoint& point) const;

    std::vector<bool> covered_;  ///< By part.
    bool spares_dark_;
    double spacing_;
    double height_;
    Vec3 cell_;    ///< A spacing across the flow, and longer along it.
    Vec3 across_;  ///< Layers to a metre, before they are folded.
};

/// In square metres.
[[nodiscard]] double item_area(const BakedItem& item);

/// In metres.
[[nodiscard]] double vein_spacing(const BakedItem& item, const VeinsRecipe& recipe);

/// Throws InputError on a glob in `parts` that matches no part of any of the items, which share an
/// atlas.
void require_veined_parts(std::span<const ItemToFinish> items);

}  // namespace haft::bake
