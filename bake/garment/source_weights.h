#pragma once

#include <optional>
#include <vector>

#include "asset/item/skinning.h"
#include "asset/recipe/item_recipe.h"

namespace haft::bake {

/// The model with its bones at rest where its skins were bound, so that no weight has yet bent it.
/// Only the primitives that `nodes` selects count.
[[nodiscard]] Model in_bind_pose(Model model, const ModelSource& source);

/// The weights of a garment's source, for any mesh that is made from it. The stages between cut,
/// weld and drop vertices, but leave each on the source's surface, where its weights are known.
class SourceWeights {
public:
    /// `model` must be in its bind pose. A rigid mesh under a bone is wholly that bone's.
    SourceWeights(const Model& model, const ModelSource& source);

    [[nodiscard]] bool empty() const { return surface_.triangles.empty(); }

    /// A vertex that is not on the source, as on an addition, takes the nearest weights.
    [[nodiscard]] GarmentRig rig_of(const Mesh& mesh) const;

    /// The mesh's vertices in a few poses, which between them bend every joint every way.
    [[nodiscard]] std::vector<std::vector<Vec3>> bent(const Mesh& mesh) const;

private:
    std::vector<Node> nodes_;
    Mesh surface_;
    std::vector<std::vector<Influence>> weights_;  ///< By vertex. Each `joint` is a node.
};

}  // namespace haft::bake
