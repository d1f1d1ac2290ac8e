#include "bake/paint/source_looks.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "bake/guess/words.h"
#include "geometry/image/texture.h"
#include "geometry/math/disjoint_sets.h"
#include "geometry/math/same_keys.h"
#include "geometry/mesh/weld.h"

namespace haft::bake {
namespace {

constexpr double kColorJump = 0.05;     // In sRGB, across an edge where one paint ends.
constexpr double kSameLookGap = 0.2;    // Between the colours of one look in one material.
constexpr double kSameColorGap = 0.04;  // The same, in two materials.
constexpr double kValleyAngle = radians(25);
constexpr std::size_t kMostLooks = 32;

/// Two triangles that share an edge.
struct SharedEdge {
    std::uint32_t first = 0;
    std::uint32_t second = 0;
    bool color_jumps = false;
    bool is_valley = false;
};

std::vector<SharedEdge> shared_edges(const Mesh& mesh, const std::vector<Vec3>& colors) {
    const std::vector<std::uint32_t> welded = weld(mesh.positions);
    // Sides are numbered three to a triangle. This gives their own vertices, by welded order.
    const auto ends_of = [&](std::uint32_t side) {
        const std::uint32_t a = mesh.triangles[side / 3][side % 3];
        const std::uint32_t b = mesh.triangles[side / 3][(side + 1) % 3];
        return welded[a] > welded[b] ? Edge{b, a} : Edge{a, b};
    };
    const std::vector<std::uint32_t> edge_of_side =
        first_with_same_key(3 * mesh.triangles.size(), [&](std::uint32_t side) {
            const auto [a, b] = ends_of(side);
            return Edge{welded[a], welded[b]};
        });
    std::vector<std::uint32_t> last_side = edge_of_side;  // By edge.
    std::vector<SharedEdge> edges;
    edges.reserve(edge_of_side.size() / 2);
    for (std::uint32_t side = 0; side < edge_of_side.size(); ++side) {
        const std::uint32_t earlier = std::exchange(last_side[edge_of_side[side]], side);
        if (earlier == side) {
            continue;
        }
        const std::uint32_t first = earlier / 3;
        const std::uint32_t second = side / 3;
        const auto [a, b] = ends_of(earlier);
        const auto [c, d] = ends_of(side);
        const Vec3 normal = area_normal(mesh.positions, mesh.triangles[first]);
        const Vec3 other = area_normal(mesh.positions, mesh.triangles[second]);
        double rise = 0;
        for (const std::uint32_t vertex : mesh.triangles[second]) {
            rise += glm::dot(mesh.positions[vertex] - mesh.positions[a], normal);
        }
        edges.push_back(
            {first, second,
             std::min(glm::distance(colors[a], colors[c]), glm::distance(colors[b], colors[d])) >
                 kColorJump,
             rise > 0 && glm::dot(normal, other) <
                             std::cos(kValleyAngle) * glm::length(normal) * glm::length(other)});
    }
    return edges;
}

// Wood and leather lie between red and the yellow of brass.
bool is_brown(const Vec3& color) {
    const double hue = (color.g - color.b) / std::max(color.r - color.b, 1e-9);
    return color.r < 0.8 && color.b < (color.r < 0.5 ? 0.78 : 0.68) * color.r && hue > 0.12 &&
           hue < 0.68;
}

SourceStuff stuff_of(const Vec3& color, const std::string& material) {
    if (has_word(material, {"paper", "page", "pages", "parchment"})) {
        return SourceStuff::kPaper;
    }
    if (has_word(material, {"steel", "metal", "iron", "silver", "gold", "brass", "bronze", "copper",
                            "chrome", "blade"})) {
        return SourceStuff::kHard;
    }
    const bool soft = has_word(material, {"wood", "wooden", "leather", "grip", "handle", "wrap",
                                          "strap", "cloth", "rope", "rubber", "stock"});
    return soft || is_brown(color) || brightest_channel(color) < 0.22 ? SourceStuff::kSoft
                                                                      : SourceStuff::kHard;
}

// The look that `own` is a shade of, which is added if there is none.
std::uint32_t look_for(const SourceLook& own, std::vector<SourceLook>& looks) {
    const auto gap = [&](const SourceLook& look) {
        const double apart =
            hue_distance(own.color, look.color) +
            std::abs(brightest_channel(own.color) - brightest_channel(look.color)) / 2;
        if (look.material == own.material) {
            return apart / kSameLookGap;
        }
        return apart / kSameColorGap + (look.stuff == own.stuff ? 0 : 1);
    };
    const auto nearest = std::ranges::min_element(looks, {}, gap);
    if (nearest != looks.end() && (gap(*nearest) < 1 || looks.size() == kMostLooks)) {
        return static_cast<std::uint32_t>(nearest - looks.begin());
    }
    looks.push_back(own);
    return static_cast<std::uint32_t>(looks.size() - 1);
}

}  // namespace

double hue_distance(const Vec3& first, const Vec3& second) {
    // The offset keeps the noise of a near black from counting as a hue.
    const auto hue = [](const Vec3& color) {
        const double sum = color.r + color.g + color.b;
        return (color - sum / 3) / (sum + 0.3);
    };
    return 2 * glm::distance(hue(first), hue(second));
}

SourceLooks source_looks(const WorkMesh& source) {
    const Mesh& mesh = source.mesh;
    const auto count = static_cast<std::uint32_t>(mesh.triangles.size());
    std::vector<Vec3> colors;
    colors.reserve(mesh.colors.size());
    for (const Vec4& color : mesh.colors) {
        colors.emplace_back(srgb_from_linear(color.r), srgb_from_linear(color.g),
                            srgb_from_linear(color.b));
    }
    const std::vector<SharedEdge> edges = shared_edges(mesh, colors);

    // Paint is taken to end only where the author ended it, so that no border runs ragged through
    // a gradient or a photograph.
    DisjointSets paints(count);
    for (const SharedEdge& edge : edges) {
        if (!edge.color_jumps &&
            source.region_of_triangle[edge.first] == source.region_of_triangle[edge.second]) {
            paints.join(edge.first, edge.second);
        }
    }
    std::vector<Vec4> sums(count, Vec4(0));  // Of colour times area, and of area.
    std::vector<std::uint32_t> largest_first;
    for (std::uint32_t at = 0; at < count; ++at) {
        const auto [a, b, c] = mesh.triangles[at];
        sums[paints.root(at)] += Vec4((colors[a] + colors[b] + colors[c]) / 3.0, 1) *
                                 (glm::length(area_normal(mesh.positions, {a, b, c})) + 1e-30);
        if (paints.root(at) == at) {
            largest_first.push_back(at);
        }
    }
    std::ranges::stable_sort(largest_first, {}, [&](std::uint32_t at) { return -sums[at].w; });
    SourceLooks found{.look = std::vector<std::uint32_t>(count)};
    for (const std::uint32_t at : largest_first) {
        const Vec3 color = Vec3(sums[at]) / sums[at].w;
        const std::string& material = source.regions[source.region_of_triangle[at]].material;
        found.look[at] = look_for({color, stuff_of(color, material), material}, found.looks);
    }
    for (std::uint32_t at = 0; at < count; ++at) {
        found.look[at] = found.look[paints.root(at)];
    }

    DisjointSets pieces(count);
    DisjointSets patches(count);
    for (const SharedEdge& edge : edges) {
        if (found.look[edge.first] == found.look[edge.second]) {
            patches.join(edge.first, edge.second);
            if (!edge.is_valley) {
                pieces.join(edge.first, edge.second);
            }
        }
    }
    for (std::uint32_t at = 0; at < count; ++at) {
        found.piece.push_back(pieces.root(at));
        found.patch.push_back(patches.root(at));
    }
    return found;
}

}  // namespace haft::bake
