#pragma once

#include <span>

#include "asset/recipe/finish_recipe.h"
#include "geometry/mesh/material.h"

namespace haft::formats {

/// Gives each map that has an `image` its `texture`. Equal images share one. Throws ModelFault.
void decode_images(std::span<Material* const> materials);

/// Gives each map that has only a `texture` its `image`, and frees every `texture`. A JPEG stays as
/// it is, and so does a PNG unless `format` has a much smaller image for it.
void encode_images(std::span<Material* const> materials, TextureFormat format);

}  // namespace haft::formats
