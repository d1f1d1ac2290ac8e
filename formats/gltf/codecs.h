#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace draco {
class Mesh;
}

namespace haft {

/// How a buffer view was compressed, in the words of the meshopt extensions.
struct MeshoptLayout {
    std::string mode;
    std::string filter;
    std::size_t count = 0;
    std::size_t stride = 0;
};

/// Throws ModelFault.
[[nodiscard]] std::string decode_meshopt(std::string_view bytes, const MeshoptLayout& layout);

/// One primitive's Draco data, decoded. Every member throws ModelFault.
class DracoPrimitive {
public:
    explicit DracoPrimitive(std::string_view bytes);
    ~DracoPrimitive();
    DracoPrimitive(const DracoPrimitive&) = delete;
    DracoPrimitive& operator=(const DracoPrimitive&) = delete;

    struct Elements {
        std::string bytes;
        std::size_t count = 0;
        std::size_t stride = 0;
    };

    /// The triangles' corners, in 32 bits each.
    [[nodiscard]] Elements indices() const;
    /// An attribute in a glTF component type, each element padded to four bytes.
    [[nodiscard]] Elements attribute(std::uint32_t id, int component_type) const;

private:
    std::unique_ptr<draco::Mesh> mesh_;
};

}  // namespace haft
