#pragma once

#include <map>
#include <memory>
#include <string>
#include <tuple>

#include "formats/baked_item.h"
#include "formats/error.h"
#include "geometry/model.h"
#include "geometry/raster/scene.h"
#include "geometry/raster/scene_material.h"

namespace haft {

/// Puts materials on a scene's meshes, decoding each image once.
class SceneMaterials {
public:
    /// An image that cannot be decoded is left out, with a warning at `where`.
    SceneMaterials(Where where, Warnings& warnings);

    /// In its first look, or plain where it has no finish.
    [[nodiscard]] SceneMesh item_mesh(const BakedItem& item, const Mat4& world_from_item);

    /// For a scene that starts with a mesh for each primitive. Those without a map stay plain.
    void dress_model(RasterScene& scene, const Model& model);

private:
    using MapKey =
        std::tuple<std::shared_ptr<const std::string>, TextureWrap, TextureWrap, bool, TexelCoding>;

    [[nodiscard]] std::shared_ptr<const SceneMaterial> decoded(const Material& material);
    [[nodiscard]] std::shared_ptr<const Mipmaps> mipmaps(const TextureMap& map, TexelCoding coding,
                                                         const std::string& material);

    Where where_;
    Warnings& warnings_;
    std::map<MapKey, std::shared_ptr<const Mipmaps>> maps_;
};

}  // namespace haft
