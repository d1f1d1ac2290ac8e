#include "bake/refit/layers.h"

#include "bake/refit/vectors.h"

namespace haft::bake::refit {
namespace {

constexpr double kLayerReachMetres = 0.03;
constexpr double kLayerGapMetres = 0.003;  // Layers that were further apart may close to this.
constexpr double kLinkArea = 2e-4;         // A link that stands for more is no stiffer.
constexpr double kOrderStiffness = 20;
constexpr double kSpacingStiffness = 0.1;

/// Asks for the vertex to be `wanted` from the other's triangle, where both stand at `positions`.
Constraint layer_constraint(const Cloth& cloth, const LayerLink& link,
                            std::span<const Vec3> positions, double wanted, double stiffness) {
    const Triangle& triangle = cloth.triangles[link.other.triangle];
    const Vec3 apart = unit_or_zero(area_normal(positions, triangle)) * link.side;
    const double gap = glm::dot(positions[link.vertex] - positions[triangle[0]], apart);
    Constraint constraint = push_at(cloth, link.other, -apart, wanted - gap,
                                    stiffness * std::min(link.area / kLinkArea, 1.0));
    constraint.vertices[3] = link.vertex;
    constraint.directions[3] = apart;
    return constraint;
}

}  // namespace

std::vector<LayerLink> find_layers(const Cloth& cloth, double size) {
    std::vector<std::uint32_t> part_of(cloth.positions.size());
    for (const auto& part : connected_parts(cloth)) {
        for (const std::uint32_t vertex : part) {
            part_of[vertex] = part.front();
        }
    }
    std::vector<bool> on_lid(cloth.positions.size());
    for (std::size_t at = 0; at < cloth.triangles.size(); ++at) {
        for (const std::uint32_t vertex : cloth.triangles[at]) {
            on_lid[vertex] = on_lid[vertex] || cloth.lids[at];
        }
    }
    const TriangleTree tree(cloth.positions, cloth.triangles);
    const std::vector<double> areas = vertex_areas(cloth);
    std::vector<LayerLink> links;
    for (std::uint32_t vertex = 0; vertex < cloth.positions.size(); ++vertex) {
        const Vec3& outward = cloth.outward[vertex];
        for (const LineHit& hit :
             tree.line_hits(cloth.positions[vertex], outward, -kLayerReachMetres * size,
                            kLayerReachMetres * size)) {
            const Triangle& triangle = cloth.triangles[hit.point.triangle];
            const double slant =
                glm::dot(unit_or_zero(area_normal(cloth.positions, triangle)), outward);
            if (part_of[triangle[0]] != part_of[vertex] && !on_lid[vertex] &&
                !cloth.lids[hit.point.triangle] && std::abs(slant) > 0.6 &&
                glm::dot(cloth.outward_at(hit.point), outward) > 0.5) {
                const double height = -hit.along * slant;
                links.push_back({vertex, hit.point, height < 0 ? -1.0 : 1.0, std::abs(height),
                                 areas[vertex] / (size * size)});
            }
        }
    }
    return links;
}

std::vector<Constraint> keep_layers(const Cloth& cloth, std::span<const LayerLink> links,
                                    double size) {
    std::vector<Constraint> constraints;
    for (const LayerLink& link : links) {
        constraints.push_back(layer_constraint(cloth, link, cloth.positions,
                                               std::min(link.gap, kLayerGapMetres * size),
                                               kOrderStiffness));
        if (link.gap < kLayerReachMetres * size / 2) {
            constraints.push_back(
                layer_constraint(cloth, link, cloth.positions, link.gap, kSpacingStiffness));
            constraints.back().exact = true;
        }
    }
    return constraints;
}

std::vector<Constraint> uncross_layers(const Cloth& cloth, std::span<const LayerLink> links,
                                       std::span<const Vec3> posed, std::span<const Mat3> motion,
                                       double size) {
    std::vector<Constraint> constraints;
    for (const LayerLink& link : links) {
        const double wanted = std::min(link.gap, kLayerGapMetres * size) / 2;
        Constraint constraint = layer_constraint(cloth, link, posed, wanted, kOrderStiffness / 10);
        // Layers that follow different bones slide, and then these two points no longer meet.
        if (constraint.least > kMillimetre * size / 2 &&
            constraint.least < kLayerReachMetres * size / 3 &&
            weight_difference(cloth.weights[link.vertex],
                              weights_at(cloth.weights, cloth.triangles[link.other.triangle],
                                         link.other.weights)) < 0.2) {
            constraints.push_back(unposed(constraint, motion));
        }
    }
    return constraints;
}

std::vector<Edge> link_edges(const Cloth& cloth, std::span<const LayerLink> links) {
    std::vector<Edge> edges;
    edges.reserve(links.size());
    for (const LayerLink& link : links) {
        const Vec3& weights = link.other.weights;
        const int corner = weights.x >= std::max(weights.y, weights.z) ? 0
                           : weights.y >= weights.z                    ? 1
                                                                       : 2;
        edges.push_back({link.vertex, cloth.triangles[link.other.triangle][corner]});
    }
    return edges;
}

}  // namespace haft::bake::refit
