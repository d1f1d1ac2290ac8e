#include "validate/pictures/contour.h"

#include <utility>

namespace haft::validate {

Mesh above_zero(Mesh mesh, std::span<const double> values) {
    const auto add_crossing = [&](std::uint32_t from, std::uint32_t to) {
        const double fraction = values[from] / (values[from] - values[to]);
        const auto extend = [&](auto& attribute) {
            if (!attribute.empty()) {
                attribute.push_back(glm::mix(attribute[from], attribute[to], fraction));
            }
        };
        extend(mesh.positions);
        extend(mesh.normals);
        extend(mesh.colors);
        extend(mesh.uvs);
        extend(mesh.tangents);
        extend(mesh.second_uvs);
        return static_cast<std::uint32_t>(mesh.positions.size() - 1);
    };
    for (const Triangle& triangle : std::exchange(mesh.triangles, {})) {
        std::array<std::uint32_t, 4> kept{};
        std::size_t count = 0;
        for (std::size_t at = 0; at < 3; ++at) {
            const std::uint32_t from = triangle[at];
            const std::uint32_t to = triangle[(at + 1) % 3];
            if (values[from] > 0) {
                kept[count++] = from;
            }
            if ((values[from] > 0) != (values[to] > 0)) {
                kept[count++] = add_crossing(from, to);
            }
        }
        for (std::size_t at = 2; at < count; ++at) {
            mesh.triangles.push_back({kept[0], kept[at - 1], kept[at]});
        }
    }
    return mesh;
}

}  // namespace haft::validate
