#pragma once

#include <map>

#include "formats/gltf/document.h"
#include "formats/import/texture.h"
#include "geometry/model.h"

namespace haft {

/// A primitive's mesh, material and morph targets, with its influences where `skinned`. Points
/// and lines give no triangles.
[[nodiscard]] Primitive read_gltf_primitive(const GltfDocument& document,
                                            const tinygltf::Primitive& source, bool skinned);

/// Multiplies base colour textures into vertex colours, decoding each image once.
class GltfTextures {
public:
    /// Each image file that is read is added to `files`.
    GltfTextures(const GltfDocument& document, ReferenceScope scope,
                 std::vector<std::filesystem::path>& files)
        : document_(document), scope_(std::move(scope)), files_(files) {}

    void color(Primitive& primitive);

private:
    const SourceTexture& decoded(int index);

    const GltfDocument& document_;
    ReferenceScope scope_;
    std::vector<std::filesystem::path>& files_;
    std::map<int, SourceTexture> decoded_;
};

}  // namespace haft
