#pragma once

#include "formats/baked_item.h"
#include "formats/gltf/material_writer.h"

namespace haft {

/// Gives the items of one file their materials, with a variant for each state of wear.
class LookWriter {
public:
    explicit LookWriter(GlbBuilder& glb) : glb_(glb), materials_(glb) {}

    /// The keys that the item's primitive needs. The item must outlive the writer.
    [[nodiscard]] GltfJson dress(const BakedItem& item);

private:
    [[nodiscard]] int variant_named(const std::string& state);

    GlbBuilder& glb_;
    MaterialWriter materials_;
};

}  // namespace haft
