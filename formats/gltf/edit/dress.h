#pragma once

#include <span>
#include <string>
#include <vector>

#include "asset/pairing/outfit.h"
#include "asset/recipe/item_recipe.h"
#include "formats/gltf/edit/whole_gltf.h"

namespace haft::formats {

struct DressedGlbs {
    std::vector<std::string> glbs;  ///< By outfit.
    GltfReading reading;
};

/// The bytes of each BODY.SET.STATE.dressed.glb: the body's own file, or a glTF made from it, less
/// the meshes that it ignores and an outfit's hidden skin, and with its merged mesh. `body` is as
/// it was read from `source`. Throws InputError as `read_model` does.
[[nodiscard]] DressedGlbs dressed_glbs(const ModelSource& source, const Folders& allowed,
                                       const Model& body, std::span<const Outfit> outfits);

}  // namespace haft::formats
