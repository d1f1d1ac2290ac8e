#pragma once

#include <map>
#include <memory>
#include <tuple>

#include "asset/pairing/pairing.h"
#include "geometry/animation/pose.h"
#include "geometry/render/scene.h"
#include "geometry/render/scene_material.h"

namespace haft::validate {

/// Puts materials, whose images must be decoded, on a scene's meshes. Equal maps share mipmaps.
class SceneMaterials {
public:
    /// In its first look, or plain where it has no finish.
    [[nodiscard]] SceneMesh item_mesh(const BakedItem& item, const Mat4& world_from_item);

    /// The same, where it is in a pose of its body.
    [[nodiscard]] SceneMesh item_mesh(const Attachment& attachment, const Pose& pose);

    /// For a scene that starts with a mesh for each primitive. Those without a map stay plain.
    void dress_model(RasterScene& scene, const Model& model);

private:
    using MapKey =
        std::tuple<std::shared_ptr<const Texture>, TextureWrap, TextureWrap, bool, TexelCoding>;

    [[nodiscard]] std::shared_ptr<const SceneMaterial> scene_material(const Material& material);
    [[nodiscard]] std::shared_ptr<const Mipmaps> mipmaps(const TextureMap& map, TexelCoding coding);

    std::map<MapKey, std::shared_ptr<const Mipmaps>> maps_;
};

}  // namespace haft::validate
