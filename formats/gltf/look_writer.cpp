#include "formats/gltf/look_writer.h"

#include <algorithm>

namespace haft {
namespace {

constexpr const char* kMaterialVariants = "KHR_materials_variants";

}  // namespace

int LookWriter::variant_named(const std::string& state) {
    glb_.use_extension(kMaterialVariants);
    return index_of_added(glb_.json()["extensions"][kMaterialVariants]["variants"],
                          {{"name", state}});
}

GltfJson LookWriter::dress(const BakedItem& item) {
    if (!item.finish) {
        return {{"material", glb_.add_once("materials", materials_.json(mythril_material()))}};
    }
    GltfJson keys = GltfJson::object();
    for (const Look& look : item.finish->looks) {
        const int material = glb_.add_once("materials", materials_.json(look.material));
        keys.emplace("material", material);
        if (!look.state.empty()) {
            keys["extensions"][kMaterialVariants]["mappings"].push_back(
                {{"material", material}, {"variants", {variant_named(look.state)}}});
        }
    }
    return keys;
}

}  // namespace haft
