#pragma once

#include <span>

#include "asset/item/baked_item.h"
#include "formats/gltf/write/glb_builder.h"
#include "geometry/mesh/model.h"

namespace haft::formats {

struct VertexSettings {
    /// Floats keep the colours of a model that passes through a file between stages.
    bool byte_colors = false;
    /// Heaviest first, so that an engine that reads only four gets the four that matter.
    bool sort_influences = true;
};

/// Adds a whole model to a document that has no nodes yet.
void add_model(GlbBuilder& glb, const Model& model, const VertexSettings& settings = {});

/// Adds a node with one skinned primitive, which is in no scene yet, and returns its index. The
/// skin's joints are the document's nodes.
int add_skinned_node(GlbBuilder& glb, const std::string& name, const Primitive& primitive,
                     const Skin& skin, const VertexSettings& settings);

/// An empty document with the copyright and credits of these items.
[[nodiscard]] GlbBuilder credited_glb(std::span<const BakedItem> items);

}  // namespace haft::formats
