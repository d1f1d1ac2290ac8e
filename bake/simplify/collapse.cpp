#include "bake/simplify/collapse.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <meshoptimizer.h>

#include "geometry/math/disjoint_sets.h"

namespace haft::bake {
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

// meshoptimizer multiplies an attribute's error by the area that it covers, but averages a
// position's. This weight makes the two equal over a hundredth of the longest side squared.
constexpr float kCollapseSlideWeight = 10;

// UVs scaled island by island to lengths on the surface, as fractions of `scale`. So their error is
// how far a texture slides, whatever its size and tiling.
std::vector<glm::vec2> uvs_as_lengths(const Mesh& mesh, const std::vector<Vec2>& uvs,
                                      double scale) {
    if (uvs.empty()) {
        return {};
    }
    DisjointSets islands(uvs.size());
    for (const auto& [a, b, c] : mesh.triangles) {
        islands.join(a, b);
        islands.join(a, c);
    }
    std::vector<Vec2> lengths(uvs.size(),
                              Vec2(0));  // Of its edges: in space, and in the image.
    for (const auto& [a, b, c] : mesh.triangles) {
        for (const auto& [from, to] : {std::pair(a, b), std::pair(b, c), std::pair(c, a)}) {
            lengths[islands.root(a)] +=
                Vec2(glm::distance(mesh.positions[from], mesh.positions[to]),
                     glm::distance(uvs[from], uvs[to]));
        }
    }
    std::vector<glm::vec2> scaled(uvs.size(), glm::vec2(0));
    for (std::uint32_t vertex = 0; vertex < scaled.size(); ++vertex) {
        if (const std::uint32_t root = islands.root(vertex); lengths[root].y > 0) {
            scaled[vertex] =
                (uvs[vertex] - uvs[root]) * (lengths[root].x / lengths[root].y / scale);
        }
    }
    return scaled;
}

struct CollapseAttributes {
    std::vector<float> values;  // Vertex by vertex.
    std::vector<float> weights;
};

CollapseAttributes collapse_attributes(const Mesh& mesh, double scale,
                                       std::span<const std::vector<Vec3>> poses) {
    const std::vector<glm::vec3> colors = blended_colors(mesh);
    const std::vector<glm::vec2> uvs = uvs_as_lengths(mesh, mesh.uvs, scale);
    const std::vector<glm::vec2> second_uvs = uvs_as_lengths(mesh, mesh.second_uvs, scale);
    // Alpha can be the outline of a cut-out.
    const bool fades = !colors.empty() && std::ranges::any_of(mesh.colors, [&](const Vec4& color) {
        return color.a != mesh.colors.front().a;
    });
    CollapseAttributes attributes;
    attributes.weights.assign(colors.empty() ? 0 : (fades ? 4 : 3), kCollapseColorWeight);
    std::vector<float>& values = attributes.values;
    for (const std::vector<glm::vec2>* set : {&uvs, &second_uvs}) {
        attributes.weights.insert(attributes.weights.end(), set->empty() ? 0 : 2,
                                  kCollapseSlideWeight);
    }
    // Where one bone moves the surface, a posed position is linear in the plain one and costs
    // nothing.
    attributes.weights.insert(attributes.weights.end(), 3 * poses.size(),
                              kCollapseSlideWeight / std::sqrt(static_cast<float>(poses.size())));
    for (std::size_t at = 0; at < mesh.positions.size(); ++at) {
        if (!colors.empty()) {
            values.insert(values.end(), {colors[at].r, colors[at].g, colors[at].b});
        }
        if (fades) {
            values.push_back(static_cast<float>(mesh.colors[at].a));
        }
        for (const std::vector<glm::vec2>* set : {&uvs, &second_uvs}) {
            if (!set->empty()) {
                values.insert(values.end(), {(*set)[at].x, (*set)[at].y});
            }
        }
        for (const std::vector<Vec3>& posed : poses) {
            const glm::vec3 position((posed[at] - posed.front()) / scale);
            values.insert(values.end(), {position.x, position.y, position.z});
        }
    }
    return attributes;
}
#endif

}  // namespace

Collapsed collapse_edges(const Mesh& mesh, [[maybe_unused]] const std::vector<std::uint8_t>& pinned,
                         std::size_t max_triangles, double max_error,
                         [[maybe_unused]] std::span<const std::vector<Vec3>> poses) {
    const std::vector<glm::vec3> positions(mesh.positions.begin(), mesh.positions.end());
    const double scale = bounds(mesh.positions).longest_side();
    const auto target = static_cast<float>(max_error / scale);
    Collapsed result{std::vector<Triangle>(mesh.triangles.size())};
    const std::size_t wanted = 3 * std::min(max_triangles, mesh.triangles.size());
    float error = 0;
#if MESHOPTIMIZER_VERSION >= 1000
    const auto [values, weights] = collapse_attributes(mesh, scale, poses);
    const std::size_t indices = meshopt_simplifyWithAttributes(
        result.triangles[0].data(), mesh.triangles[0].data(), 3 * mesh.triangles.size(),
        &positions[0].x, positions.size(), sizeof(glm::vec3), values.data(),
        weights.size() * sizeof(float), weights.data(), weights.size(), pinned.data(), wanted,
        target, 0, &error);
#else
    const std::size_t indices = meshopt_simplify(
        result.triangles[0].data(), mesh.triangles[0].data(), 3 * mesh.triangles.size(),
        &positions[0].x, positions.size(), sizeof(glm::vec3), wanted, target, 0, &error);
#endif
    result.triangles.resize(indices / 3);
    result.error = error * scale;
    return result;
}

bool collapse_heeds_attributes() {
    return MESHOPTIMIZER_VERSION >= 1000;
}

}  // namespace haft::bake
