#pragma once

#include <optional>

#include "bake/texture/finish.h"

namespace haft::bake {

/// The items with their own UVs and images, where they ask for no pattern and need no new atlas:
/// their materials must differ in nothing but base colour, which the vertices then take.
[[nodiscard]] std::optional<std::vector<Finish>> kept_as_they_are(
    std::span<const ItemToFinish> items);

/// What an atlas's material has besides its maps: mythril's film, or the sides and alpha of the
/// materials that were kept.
[[nodiscard]] Material base_material(std::span<const ItemToFinish> items, Warnings& warnings);

}  // namespace haft::bake
