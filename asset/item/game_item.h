#pragma once

#include <optional>
#include <string>
#include <vector>

#include "asset/item/baked_item.h"
#include "geometry/hull/bounding_shapes.h"

namespace haft {

constexpr const char* kLodsName = "set-items.lods.glb";
constexpr const char* kIconsFolder = "icons";

struct ItemLod {
    std::size_t max_triangles = 0;
    double deviation_mm = 0;  ///< From the item as it ships.
    BakedItem item;           ///< Named for its node.
};

/// What a held item's `lods`, `collider` and `icon` come to.
struct GameItem {
    std::string name;
    std::vector<ItemLod> lods;
    std::optional<Mesh> hull;
    std::optional<Capsule> capsule;
    std::string icon;  ///< A PNG, or empty.
};

[[nodiscard]] inline std::string icon_file_name(const std::string& item) {
    return std::string(kIconsFolder) + "/" + item + ".png";
}

}  // namespace haft
