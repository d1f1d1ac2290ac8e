#include "geometry/cover/cloaks.h"

#include <algorithm>
#include <cmath>

#include "geometry/math/disjoint_sets.h"

namespace haft {
namespace {

// In metres, on a person. Cloth hangs free beyond the first, and lies on the skin within the
// second.
constexpr double kFreeCloth = 0.06;
constexpr double kLyingCloth = 0.025;

constexpr double kLeastFreeShare = 1.0 / 3;  // Of a cloak's area.
constexpr double kLeastCloakArea = 0.05;     // In square metres. A pouch or a feather has less.

}  // namespace

std::vector<std::int8_t> find_cloak_sides(const DressedFigure& figure, std::size_t layer) {
    const FigureLayer& piece = figure.layers[layer];
    const TriangleTree& skin = figure.layers[kSkinLayer].tree.front();
    const PosedFigure rest(figure);
    DisjointSets parts(piece.end_vertex);
    for (const auto& [a, b, c] : piece.triangles) {
        parts.join(a, b);
        parts.join(a, c);
    }
    std::vector<std::int8_t> sides(piece.triangles.size());
    std::vector<double> areas(piece.end_vertex);
    std::vector<double> free_areas(piece.end_vertex);
    TriangleTree::Nearest nearest;
    for (std::uint32_t at = 0; at < sides.size(); ++at) {
        const auto [a, b, c] = rest.corners(layer, at);
        const Vec3 middle = (a + b + c) / 3.0;
        const Vec3 normal = glm::cross(b - a, c - a) / (2 * figure.scale * figure.scale);
        nearest = skin.nearest(middle, nearest.triangle);
        const double gap = std::sqrt(nearest.squared_distance) / figure.scale;
        const std::uint32_t part = parts.root(piece.triangles[at][0]);
        areas[part] += glm::length(normal);
        free_areas[part] += gap > kFreeCloth ? glm::length(normal) : 0;
        if (gap > kLyingCloth) {
            const Vec3 away = middle - rest.core_near(skin.given_number(nearest.triangle), middle);
            sides[at] = glm::dot(normal, away) > 0 ? 1 : -1;
        }
    }
    for (std::uint32_t at = 0; at < sides.size(); ++at) {
        const std::uint32_t part = parts.root(piece.triangles[at][0]);
        if (areas[part] < kLeastCloakArea || free_areas[part] < kLeastFreeShare * areas[part]) {
            sides[at] = 0;
        }
    }
    if (std::ranges::all_of(sides, [](std::int8_t side) { return side == 0; })) {
        sides.clear();
    }
    return sides;
}

}  // namespace haft
