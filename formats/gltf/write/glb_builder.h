#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "geometry/mesh/mesh.h"

namespace haft::formats {

/// Keys stay in the order that they were set.
using GltfJson = nlohmann::ordered_json;

/// What a buffer view is bound as, by glTF's own numbers.
enum class ViewTarget { kData = 0, kVertices = 34962, kIndices = 34963 };

/// Whether a mesh's indices fit 16 bits. glTF reserves the index 65535.
[[nodiscard]] inline bool fits_short_indices(const Mesh& mesh) {
    return mesh.positions.size() <= UINT16_MAX;
}

/// The first `components` of each vector, as floats.
template <typename Vector>
[[nodiscard]] std::vector<float> flat_floats(const std::vector<Vector>& vectors,
                                             int components = Vector::length()) {
    std::vector<float> floats;
    floats.reserve(vectors.size() * components);
    for (const Vector& vector : vectors) {
        for (int component = 0; component < components; ++component) {
            floats.push_back(static_cast<float>(vector[component]));
        }
    }
    return floats;
}

[[nodiscard]] inline GltfJson gltf_array(const Vec3& vector) {
    return {vector.x, vector.y, vector.z};
}

/// Where `element` is in `list`, which gains it if it is not there.
[[nodiscard]] int index_of_added(GltfJson& list, GltfJson element);

/// Assembles a GLB in which each accessor is alone in a tightly packed view.
class GlbBuilder {
public:
    explicit GlbBuilder(const std::string& copyright);
    /// Goes on with a document whose views all lie in `binary`.
    GlbBuilder(GltfJson json, std::string binary);

    /// The document so far.
    [[nodiscard]] GltfJson& json() { return json_; }

    /// Appends to a top-level list, such as "nodes". Each `add` returns the new index.
    int add(const char* list, GltfJson element);
    /// The same, unless an equal element is there already.
    int add_once(const char* list, GltfJson element) {
        return index_of_added(json_[list], std::move(element));
    }
    int add_view(std::span<const std::byte> bytes, ViewTarget target);
    int add_floats(std::span<const float> values, int components, ViewTarget target);
    /// The same, with the `min` and `max` that positions and key times need.
    int add_bounded_floats(std::span<const float> values, int components, ViewTarget target);
    int add_shorts(std::span<const std::uint16_t> values, int components, ViewTarget target);
    /// As four normalised bytes each.
    int add_byte_colors(std::span<const Vec4> colors);

    /// Lists an extension in `extensionsUsed`, once.
    void use_extension(const char* name);

    /// A primitive with the mesh's positions, normals, UVs, tangents and indices.
    [[nodiscard]] GltfJson primitive(const Mesh& mesh);

    [[nodiscard]] std::string finish() &&;

private:
    int add_accessor(int view, int component_type, std::size_t numbers, int components);
    int add_indices(const Mesh& mesh);

    GltfJson json_;
    std::string binary_;
};

}  // namespace haft::formats
