#pragma once

#include <memory>
#include <optional>

#include "asset/item/baked_item.h"
#include "bake/texture/faces/view.h"
#include "bake/texture/material_sample.h"
#include "bake/texture/texels.h"

namespace haft::bake {

enum class FaceSide {
    kEdge,  ///< Keeps its plain paint.
    kOutside,
    kInside,
    kLeaves,  ///< A book's paper, other than the pages that lie open.
};

/// The worked outside and the plainer inside of a flat item. Safe to share among threads.
class Faces {
public:
    /// Throws InputError where the item has nothing flat to lay them on.
    Faces(const BakedItem& item, const FacesRecipe& recipe, const Palette& palette,
          Warnings& warnings);

    [[nodiscard]] FaceSide side_of(std::uint32_t triangle) const;

    [[nodiscard]] ChartGroup chart_group(FaceSide side) const;

    /// An upper bound, in each channel, of this side's tones over a part of this `paint`.
    [[nodiscard]] Vec3 lightest(FaceSide side, const Vec3& paint) const;

    /// The tone of `sample` must be the part's paint.
    void lay(FaceSide side, const SurfacePoint& point, MaterialSample& sample) const;

private:
    struct Design;
    std::shared_ptr<const Design> design_;
};

/// By its shape, its paper and its name. Nothing for what is neither a shield nor a book.
[[nodiscard]] std::optional<FacesKind> faces_that_suit(const BakedItem& item,
                                                       const Palette& palette);

/// The outside of a shield or a book.
[[nodiscard]] facework::FaceFrame outside_of(const BakedItem& item, const FacesRecipe& recipe,
                                             const Palette& palette);

}  // namespace haft::bake
