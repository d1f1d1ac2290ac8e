#include "bake/refit/layers.h"

#include "bake/refit/outer_skin.h"
#include "bake/refit/vectors.h"
#include "bake/texture/detail.h"

namespace haft::bake::refit {
namespace {

constexpr double kLayerReachMetres = 0.03;
constexpr double kLayerGapMetres = 0.003;  // Layers that were further apart may close to this.
constexpr double kLinkArea = 2e-4;         // A link that stands for more is no stiffer.
constexpr double kLeastSupport = 0.8;      // Of its area, for a part to lie on others.
constexpr int kFollowerSmoothing = 2;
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

/// For each vertex, the first of its connected part.
std::vector<std::uint32_t> part_of_vertices(const Cloth& cloth) {
    std::vector<std::uint32_t> part_of(cloth.positions.size());
    for (const auto& part : connected_parts(cloth)) {
        for (const std::uint32_t vertex : part) {
            part_of[vertex] = part.front();
        }
    }
    return part_of;
}

}  // namespace

std::vector<LayerLink> find_layers(const Cloth& cloth, double size) {
    const std::vector<std::uint32_t> part_of = part_of_vertices(cloth);
    std::vector<bool> on_lid(cloth.positions.size());
    for (std::size_t at = 0; at < cloth.triangles.size(); ++at) {
        for (const std::uint32_t vertex : cloth.triangles[at]) {
            on_lid[vertex] = on_lid[vertex] || cloth.lids[at];
        }
    }
    const TriangleTree tree(cloth.positions, cloth.triangles);
    const std::vector<Vec3> normals = vertex_normals(cloth.positions, cloth.triangles);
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
            // Within one part, only the way from its lining to its face matters.
            const bool is_thickness = hit.along > kMillimetre * size && slant > 0 &&
                                      glm::dot(normals[vertex], outward) < -0.6;
            if ((part_of[triangle[0]] != part_of[vertex] || is_thickness) && !on_lid[vertex] &&
                !cloth.lids[hit.point.triangle] && std::abs(slant) > 0.6 &&
                glm::dot(cloth.outward_at(hit.point), outward) > 0.5) {
                const double height = -hit.along * slant;
                links.push_back({vertex, hit.point, height < 0 ? -1.0 : 1.0, hit.along < 0,
                                 std::abs(height), areas[vertex] / (size * size)});
            }
        }
    }
    return links;
}

std::vector<LayerLink> realigned(const Cloth& cloth, std::span<const LayerLink> links,
                                 double size) {
    const std::vector<std::uint32_t> part_of = part_of_vertices(cloth);
    const std::vector<bool> rigid = rigid_vertices(cloth);
    const TriangleTree tree(cloth.positions, cloth.triangles);
    std::vector<LayerLink> kept;
    for (const LayerLink& link : links) {
        const Triangle& was = cloth.triangles[link.other.triangle];
        if (!rigid[link.vertex] && !rigid[was[0]]) {
            kept.push_back(link);
            continue;
        }
        LayerLink aimed = link;
        double least = kInfinity;
        for (const LineHit& hit :
             tree.line_hits(cloth.positions[link.vertex], cloth.outward[link.vertex],
                            -kLayerReachMetres * size, kLayerReachMetres * size)) {
            const Triangle& triangle = cloth.triangles[hit.point.triangle];
            const double distance =
                glm::distance(cloth.position_at(hit.point), cloth.position_at(link.other));
            if (distance < least && part_of[triangle[0]] == part_of[was[0]] &&
                angle_between(area_normal(cloth.positions, triangle),
                              area_normal(cloth.positions, was)) < radians(40)) {
                least = distance;
                aimed.other = hit.point;
            }
        }
        if (least < kInfinity) {
            kept.push_back(aimed);
        }
    }
    return kept;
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
    const std::vector<bool> rigid = rigid_vertices(cloth);
    std::vector<Constraint> constraints;
    for (const LayerLink& link : links) {
        // What cannot bend must sink a little into what does, and the field cannot part close
        // layers.
        if (link.gap < kLayerReachMetres * size / 3 || rigid[link.vertex] ||
            rigid[cloth.triangles[link.other.triangle][0]]) {
            continue;
        }
        Constraint constraint = layer_constraint(cloth, link, posed, 0, kOrderStiffness / 10);
        // Layers that follow different bones slide, and then these two points no longer meet.
        if (constraint.least > kMillimetre * size / 2 &&
            constraint.least < kLayerReachMetres * size / 3 &&
            weight_difference(cloth.weights[link.vertex],
                              weights_at(cloth.weights, cloth.triangles[link.other.triangle],
                                         link.other.weights)) < 0.2) {
            constraint.least = std::min(constraint.least, kLayerGapMetres * size);
            constraints.push_back(unposed(constraint, cloth.outward[link.vertex], motion));
        }
    }
    return constraints;
}

void follow_layers(Cloth& cloth, std::span<const LayerLink> links) {
    const std::vector<double> areas = vertex_areas(cloth);
    std::vector<std::pair<double, std::vector<std::uint32_t>>> parts;
    std::vector<double> part_area(areas.size());
    for (std::vector<std::uint32_t>& part : connected_parts(cloth)) {
        double area = 0;
        for (const std::uint32_t vertex : part) {
            area += areas[vertex];
        }
        for (const std::uint32_t vertex : part) {
            part_area[vertex] = area;
        }
        parts.emplace_back(area, std::move(part));
    }
    std::ranges::sort(parts, std::greater());
    std::vector<std::vector<Triangle>> beneath(areas.size());
    for (const LayerLink& link : links) {
        const Triangle& triangle = cloth.triangles[link.other.triangle];
        if (link.is_over && part_area[triangle[0]] > part_area[link.vertex]) {
            beneath[link.vertex].push_back(triangle);
        }
    }
    std::vector<bool> follows(areas.size());
    for (const auto& [area, part] : parts) {
        std::vector<Triangle> support;
        double supported = 0;
        for (const std::uint32_t vertex : part) {
            support.insert(support.end(), beneath[vertex].begin(), beneath[vertex].end());
            supported += beneath[vertex].empty() ? 0 : areas[vertex];
        }
        if (supported <= kLeastSupport * area) {
            continue;
        }
        const TriangleTree tree(cloth.positions, support);
        for (const std::uint32_t vertex : part) {
            const MeshPoint place = nearest_mesh_point(tree, cloth.positions[vertex]);
            cloth.weights[vertex] =
                weights_at(cloth.weights, support[place.triangle], place.weights);
            follows[vertex] = true;
        }
    }
    // The nearest point jumps between the folds beneath, which would fray a belt's edge.
    const std::vector<Edge> edges = cloth_edges(cloth);
    for (int pass = 0; pass < kFollowerSmoothing; ++pass) {
        std::vector<BoneWeights> sums = cloth.weights;
        for (const auto& [a, b] : edges) {
            if (follows[a]) {
                add_weights(sums[a], cloth.weights[b], 1);
                add_weights(sums[b], cloth.weights[a], 1);
            }
        }
        std::ranges::transform(sums, cloth.weights.begin(), strongest_weights);
    }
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
