#include "formats/gltf/codecs.h"

#include <cstring>
#include <vector>

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

#include "formats/gltf/limits.h"

namespace haft {
namespace {

/// meshoptimizer asserts these rather than returning an error.
bool is_meshopt_layout(const MeshoptLayout& layout) {
    const std::size_t stride = layout.stride;
    if (layout.mode != "ATTRIBUTES") {
        return (layout.mode == "INDICES" ||
                (layout.mode == "TRIANGLES" && layout.count % 3 == 0)) &&
               (stride == 2 || stride == 4) && layout.filter == "NONE";
    }
    if (layout.filter == "OCTAHEDRAL" || layout.filter == "COLOR") {
        return stride == 4 || stride == 8;
    }
    if (layout.filter == "QUATERNION") {
        return stride == 8;
    }
    return (layout.filter == "NONE" || layout.filter == "EXPONENTIAL") && stride > 0 &&
           stride <= 256 && stride % 4 == 0;
}

[[noreturn]] void throw_undecodable_meshopt() {
#if MESHOPTIMIZER_VERSION >= 1000
    throw ModelFault("its meshopt data is damaged");
#else
    throw ModelFault(
        "its meshopt data is damaged, or needs a haft built with meshoptimizer 1.0; export it "
        "uncompressed, or with EXT_meshopt_compression");
#endif
}

void undo_meshopt_filter(std::string& bytes, const MeshoptLayout& layout) {
    if (layout.filter == "OCTAHEDRAL") {
        meshopt_decodeFilterOct(bytes.data(), layout.count, layout.stride);
    } else if (layout.filter == "QUATERNION") {
        meshopt_decodeFilterQuat(bytes.data(), layout.count, layout.stride);
    } else if (layout.filter == "EXPONENTIAL") {
        meshopt_decodeFilterExp(bytes.data(), layout.count, layout.stride);
    } else if (layout.filter == "COLOR") {
#if MESHOPTIMIZER_VERSION >= 1000
        meshopt_decodeFilterColor(bytes.data(), layout.count, layout.stride);
#else
        throw_undecodable_meshopt();
#endif
    }
}

template <typename Number>
DracoPrimitive::Elements draco_elements(const draco::PointAttribute& attribute,
                                        std::uint32_t points) {
    std::vector<Number> element(attribute.num_components());
    const std::size_t size = element.size() * sizeof(Number);
    const std::size_t stride = (size + 3) / 4 * 4;
    std::string bytes(stride * points, '\0');
    for (std::uint32_t point = 0; point < points; ++point) {
        if (!attribute.ConvertValue(attribute.mapped_index(draco::PointIndex(point)),
                                    element.data())) {
            throw ModelFault("its Draco data does not fit its accessor's component type");
        }
        std::memcpy(&bytes[stride * point], element.data(), size);
    }
    return {std::move(bytes), points, stride};
}

}  // namespace

std::string decode_meshopt(std::string_view bytes, const MeshoptLayout& layout) {
    if (!is_meshopt_layout(layout)) {
        throw ModelFault(
            fmt::format("meshopt has no mode {} with filter {} for {} elements of {} bytes",
                        layout.mode, layout.filter, layout.count, layout.stride));
    }
    auto* decode = &meshopt_decodeVertexBuffer;
    if (layout.mode == "TRIANGLES") {
        decode = &meshopt_decodeIndexBuffer;
    } else if (layout.mode == "INDICES") {
        decode = &meshopt_decodeIndexSequence;
    }
    std::string decoded(layout.count * layout.stride, '\0');
    if (decode(decoded.data(), layout.count, layout.stride,
               reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()) != 0) {
        throw_undecodable_meshopt();
    }
    undo_meshopt_filter(decoded, layout);
    return decoded;
}

DracoPrimitive::DracoPrimitive(std::string_view bytes) {
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) {
        throw ModelFault(
            fmt::format("its Draco data is damaged ({})", decoded.status().error_msg_string()));
    }
    mesh_ = std::move(decoded).value();
    kGltfTriangleLimit.require(mesh_->num_faces());
    kGltfVertexLimit.require(mesh_->num_points());
}

DracoPrimitive::~DracoPrimitive() = default;

DracoPrimitive::Elements DracoPrimitive::indices() const {
    Elements corners{"", std::size_t{3} * mesh_->num_faces(), sizeof(std::uint32_t)};
    for (std::uint32_t face = 0; face < mesh_->num_faces(); ++face) {
        for (const draco::PointIndex& corner : mesh_->face(draco::FaceIndex(face))) {
            const std::uint32_t index = corner.value();
            corners.bytes.append(reinterpret_cast<const char*>(&index), sizeof index);
        }
    }
    return corners;
}

DracoPrimitive::Elements DracoPrimitive::attribute(std::uint32_t id, int component_type) const {
    const draco::PointAttribute* found = mesh_->GetAttributeByUniqueId(id);
    if (found == nullptr) {
        throw ModelFault(fmt::format("its Draco data has no attribute {}", id));
    }
    switch (component_type) {
        case 5120:
            return draco_elements<std::int8_t>(*found, mesh_->num_points());
        case 5121:
            return draco_elements<std::uint8_t>(*found, mesh_->num_points());
        case 5122:
            return draco_elements<std::int16_t>(*found, mesh_->num_points());
        case 5123:
            return draco_elements<std::uint16_t>(*found, mesh_->num_points());
        case 5125:
            return draco_elements<std::uint32_t>(*found, mesh_->num_points());
        case 5126:
            return draco_elements<float>(*found, mesh_->num_points());
        default:
            throw ModelFault(fmt::format("{} is not a component type", component_type));
    }
}

}  // namespace haft
