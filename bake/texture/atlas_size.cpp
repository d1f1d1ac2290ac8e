#include "bake/texture/atlas_size.h"

#include <algorithm>
#include <bit>

#include "bake/texture/kept_density.h"
#include "bake/texture/veins.h"

namespace haft::bake {
namespace {

constexpr int kSmallAtlas = 512;
constexpr int kUsualAtlas = 1024;
constexpr int kFacesAtlas = 1536;
constexpr int kLargeKeptAtlas = 2048;  // Doubled only for images that hold more than it.

// Veins are sharp with ten texels to a spacing, and charts leave about half of an atlas empty.
constexpr double kTexelsToAVein = 13;

int side_for_patterns(const ItemToFinish& one) {
    const FinishRecipe& recipe = one.recipe;
    if (recipe.faces) {
        return kFacesAtlas;
    }
    return recipe.detail || std::ranges::any_of(recipe.states, &WearState::is_worn) ? kUsualAtlas
                                                                                    : kSmallAtlas;
}

double texels_for_veins(const ItemToFinish& one) {
    const double density = kTexelsToAVein / vein_spacing(*one.item, *one.recipe.veins);
    return item_area(*one.item) * density * density;
}

}  // namespace

int atlas_size(std::span<const ItemToFinish> items) {
    int size = 0;
    double vein_texels = 0;
    double kept_texels = 0;
    double image_texels = 0;
    for (const ItemToFinish& one : items) {
        if (one.recipe.texture_size > 0) {
            size = std::max(size, one.recipe.texture_size);
        } else if (one.item->kept) {
            size = std::max({size, side_for_patterns(one), one.recipe.wanted() ? kUsualAtlas : 0});
            const KeptDensity density = kept_density(one);
            kept_texels += density.texels;
            image_texels += density.image_texels;
        } else if (one.recipe.wanted()) {
            size = std::max(size, side_for_patterns(one));
            vein_texels += one.recipe.veins ? texels_for_veins(one) : 0;
        }
    }
    while (size < kUsualAtlas && size * size < vein_texels) {
        size += kSmallAtlas / 2;
    }
    const int largest =
        kLargeKeptAtlas * (image_texels > kLargeKeptAtlas * kLargeKeptAtlas ? 2 : 1);
    while (size < largest && size * size < kept_texels) {
        size = static_cast<int>(std::bit_ceil(static_cast<unsigned>(size) + 1));
    }
    return size;
}

}  // namespace haft::bake
