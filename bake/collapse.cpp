#include "bake/collapse.h"

#include <algorithm>

#include <meshoptimizer.h>

namespace haft {
namespace {

#if MESHOPTIMIZER_VERSION >= 1000
// Enough to hold an edge painted in vertex colours, and too little to chase a texture's grain.
constexpr float kCollapseColorWeight = 0.1F;

// Empty where no triangle has two colours, since the seams then hold every border.
std::vector<glm::vec3> blended_colors(const Mesh& mesh) {
    for (const auto& [a, b, c] : mesh.triangles) {
        if (mesh.colors[a] != mesh.colors[b] || mesh.colors[a] != mesh.colors[c]) {
            return {mesh.colors.begin(), mesh.colors.end()};
        }
    }
    return {};
}
#endif

}  // namespace

Collapsed collapse_edges(const Mesh& mesh, [[maybe_unused]] const std::vector<std::uint8_t>& pinned,
                         std::size_t max_triangles, double max_error) {
    const std::vector<glm::vec3> positions(mesh.positions.begin(), mesh.positions.end());
    const double scale = bounds(mesh.positions).longest_side();
    const auto target = static_cast<float>(max_error / scale);
    Collapsed result{std::vector<Triangle>(mesh.triangles.size())};
    const std::size_t wanted = 3 * std::min(max_triangles, mesh.triangles.size());
    float error = 0;
#if MESHOPTIMIZER_VERSION >= 1000
    const std::vector<glm::vec3> colors = blended_colors(mesh);
    const glm::vec3 weights(kCollapseColorWeight);
    const std::size_t indices = meshopt_simplifyWithAttributes(
        result.triangles[0].data(), mesh.triangles[0].data(), 3 * mesh.triangles.size(),
        &positions[0].x, positions.size(), sizeof(glm::vec3),
        colors.empty() ? nullptr : &colors[0].x, sizeof(glm::vec3), &weights.x,
        colors.empty() ? 0 : 3, pinned.data(), wanted, target, 0, &error);
#else
    const std::size_t indices = meshopt_simplify(
        result.triangles[0].data(), mesh.triangles[0].data(), 3 * mesh.triangles.size(),
        &positions[0].x, positions.size(), sizeof(glm::vec3), wanted, target, 0, &error);
#endif
    result.triangles.resize(indices / 3);
    result.error = error * scale;
    return result;
}

}  // namespace haft
