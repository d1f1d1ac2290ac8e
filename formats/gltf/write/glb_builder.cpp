#include "formats/gltf/write/glb_builder.h"

#include <algorithm>
#include <cmath>

#include "formats/gltf/container.h"

namespace haft::formats {
namespace {

constexpr int kGltfUnsignedByte = 5121;
constexpr int kGltfUnsignedShort = 5123;
constexpr int kGltfUnsignedInt = 5125;
constexpr int kGltfFloat = 5126;

std::string gltf_type_name(int components) {
    if (components == 1) {
        return "SCALAR";
    }
    return components == 16 ? "MAT4" : "VEC" + std::to_string(components);
}

/// glTF wants every normal of unit length, so a vertex with none takes a face's.
std::vector<Vec3> unit_normals_for_gltf(const Mesh& mesh) {
    std::vector<Vec3> normals = mesh.normals;
    for (const Triangle& triangle : mesh.triangles) {
        for (const std::uint32_t vertex : triangle) {
            if (normals[vertex] == Vec3(0)) {
                normals[vertex] = area_normal(mesh.positions, triangle);
            }
        }
    }
    for (Vec3& normal : normals) {
        const double length = glm::length(normal);
        // One that is already a unit as floats go keeps its exact bits.
        if (!(std::abs(length - 1) < 1e-6)) {
            normal = length > 0 ? normal / length : Vec3(0, 1, 0);
        }
    }
    return normals;
}

}  // namespace

int index_of_added(GltfJson& list, GltfJson element) {
    const auto index = std::distance(list.begin(), std::find(list.begin(), list.end(), element));
    if (index == std::ssize(list)) {
        list.push_back(std::move(element));
    }
    return static_cast<int>(index);
}

GlbBuilder::GlbBuilder(const std::string& copyright) {
    json_["asset"] = {{"version", "2.0"}, {"generator", "haft " HAFT_VERSION}};
    if (!copyright.empty()) {
        json_["asset"]["copyright"] = copyright;
    }
}

GlbBuilder::GlbBuilder(GltfJson json, std::string binary) : binary_(std::move(binary)) {
    json_.swap(json);
    json_.erase("buffers");
}

int GlbBuilder::add(const char* list, GltfJson element) {
    GltfJson& elements = json_[list];
    elements.push_back(std::move(element));
    return static_cast<int>(elements.size()) - 1;
}

void GlbBuilder::use_extension(const char* name) {
    add_once("extensionsUsed", name);
}

int GlbBuilder::add_view(std::span<const std::byte> bytes, ViewTarget target) {
    binary_.resize((binary_.size() + 3) / 4 * 4);
    GltfJson view = {{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", bytes.size()}};
    if (target != ViewTarget::kData) {
        view["target"] = static_cast<int>(target);
    }
    binary_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return add("bufferViews", std::move(view));
}

int GlbBuilder::add_accessor(int view, int component_type, std::size_t numbers, int components) {
    return add("accessors", {{"bufferView", view},
                             {"byteOffset", 0},
                             {"componentType", component_type},
                             {"count", numbers / components},
                             {"type", gltf_type_name(components)}});
}

int GlbBuilder::add_floats(std::span<const float> values, int components, ViewTarget target) {
    return add_accessor(add_view(std::as_bytes(values), target), kGltfFloat, values.size(),
                        components);
}

int GlbBuilder::add_bounded_floats(std::span<const float> values, int components,
                                   ViewTarget target) {
    std::vector<float> least(components, std::numeric_limits<float>::max());
    std::vector<float> most(components, std::numeric_limits<float>::lowest());
    for (std::size_t at = 0; at < values.size(); ++at) {
        least[at % components] = std::min(least[at % components], values[at]);
        most[at % components] = std::max(most[at % components], values[at]);
    }
    const int accessor = add_floats(values, components, target);
    json_["accessors"][accessor].update({{"min", least}, {"max", most}});
    return accessor;
}

int GlbBuilder::add_shorts(std::span<const std::uint16_t> values, int components,
                           ViewTarget target) {
    return add_accessor(add_view(std::as_bytes(values), target), kGltfUnsignedShort, values.size(),
                        components);
}

int GlbBuilder::add_byte_colors(std::span<const Vec4> colors) {
    std::vector<std::byte> bytes;
    bytes.reserve(4 * colors.size());
    for (const Vec4& color : colors) {
        for (int channel = 0; channel < 4; ++channel) {
            bytes.push_back(
                static_cast<std::byte>(std::lround(255 * std::clamp(color[channel], 0.0, 1.0))));
        }
    }
    const int accessor =
        add_accessor(add_view(bytes, ViewTarget::kVertices), kGltfUnsignedByte, bytes.size(), 4);
    json_["accessors"][accessor]["normalized"] = true;
    return accessor;
}

int GlbBuilder::add_indices(const Mesh& mesh) {
    if (!fits_short_indices(mesh)) {
        return add_accessor(
            add_view(std::as_bytes(std::span(mesh.triangles)), ViewTarget::kIndices),
            kGltfUnsignedInt, 3 * mesh.triangles.size(), 1);
    }
    std::vector<std::uint16_t> indices;
    indices.reserve(3 * mesh.triangles.size());
    for (const Triangle& triangle : mesh.triangles) {
        for (const std::uint32_t vertex : triangle) {
            indices.push_back(static_cast<std::uint16_t>(vertex));
        }
    }
    return add_shorts(indices, 1, ViewTarget::kIndices);
}

GltfJson GlbBuilder::primitive(const Mesh& mesh) {
    GltfJson result;
    result["attributes"]["POSITION"] =
        add_bounded_floats(flat_floats(mesh.positions), 3, ViewTarget::kVertices);
    if (!mesh.normals.empty()) {
        result["attributes"]["NORMAL"] =
            add_floats(flat_floats(unit_normals_for_gltf(mesh)), 3, ViewTarget::kVertices);
    }
    if (!mesh.uvs.empty()) {
        result["attributes"]["TEXCOORD_0"] =
            add_floats(flat_floats(mesh.uvs), 2, ViewTarget::kVertices);
    }
    if (!mesh.second_uvs.empty()) {
        result["attributes"]["TEXCOORD_1"] =
            add_floats(flat_floats(mesh.second_uvs), 2, ViewTarget::kVertices);
    }
    if (!mesh.tangents.empty()) {
        result["attributes"]["TANGENT"] =
            add_floats(flat_floats(mesh.tangents), 4, ViewTarget::kVertices);
    }
    result["indices"] = add_indices(mesh);
    return result;
}

std::string GlbBuilder::finish() && {
    if (!binary_.empty()) {
        add("buffers", {{"byteLength", binary_.size()}});
    }
    // Names from FBX and OBJ are not always UTF-8.
    return pack_glb(json_.dump(-1, ' ', false, GltfJson::error_handler_t::replace),
                    std::move(binary_));
}

}  // namespace haft::formats
