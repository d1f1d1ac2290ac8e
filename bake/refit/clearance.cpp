#include "bake/refit/clearance.h"

#include <optional>
#include <ranges>

#include "bake/refit/vectors.h"
#include "bake/texture/texels.h"
#include "core/parallel.h"
#include "geometry/math/quantile.h"

namespace haft::bake::refit {
namespace {

constexpr double kSampleSpacingMetres = 0.015;
constexpr double kContactMetres = 0.015;  // Further from the skin than this, cloth is left free.
constexpr double kDeepestPushMetres = 0.04;
constexpr double kContactStiffness = 30;  // Of a sample with a whole spacing to itself.
// A triangle that is steeper than this is a rim, or a lid that closes an opening inside the body.
constexpr double kLeastClothFacing = 0.4;

constexpr std::size_t kLeastEndVertices = 12;
constexpr double kFieldGrowth = 0.4;  // Of the cloth's radius. So much is left to the field.

struct ClothSample {
    MeshPoint place;
    double stiffness = 0;
};

/// The vertices of the cloth that lies along the skin, and points inside its larger triangles.
std::vector<ClothSample> cloth_samples(const Cloth& cloth) {
    const std::vector<double> areas = vertex_areas(cloth);
    std::vector<bool> taken(cloth.positions.size());
    std::vector<ClothSample> samples;
    for (std::uint32_t at = 0; at < cloth.triangles.size(); ++at) {
        if (std::abs(cloth.facing(at)) < kLeastClothFacing) {
            continue;
        }
        const Triangle& triangle = cloth.triangles[at];
        const double spacing = kSampleSpacingMetres * cloth.size_at({at, Vec3(1.0 / 3)});
        for (int corner = 0; corner < 3; ++corner) {
            if (!taken[triangle[corner]]) {
                taken[triangle[corner]] = true;
                const double area = areas[triangle[corner]] / (spacing * spacing);
                samples.push_back({{at, Mat3(1)[corner]}, kContactStiffness * std::min(area, 1.0)});
            }
        }
        for (const Vec3& weights : points_inside(cloth.positions, triangle, spacing)) {
            samples.push_back({{at, weights}, kContactStiffness});
        }
    }
    return samples;
}

/// A lining may touch the skin, since the cloth's thickness is then its clearance.
double clearance_of(const Cloth& cloth, const MeshPoint& place) {
    return cloth.facing(place.triangle) < 0 ? 0 : kClearanceMetres * cloth.size_at(place);
}

/// The constraints that `find` gives for the indices below `count`, in order.
template <typename Find>
void gather_constraints(std::size_t count, std::vector<Constraint>& all, const Find& find) {
    std::vector<std::optional<Constraint>> found(count);
    for_each_index(count, [&](std::size_t at) { found[at] = find(at); });
    for (const std::optional<Constraint>& constraint : found) {
        if (constraint) {
            all.push_back(*constraint);
        }
    }
}

/// A large head comes down over its collar, which may sink into it and must not go round it.
bool is_collar_at_head(const Cloth& cloth, const MeshPoint& place, const OuterSkin& skin,
                       const BoneWeights& of_skin) {
    return weight_on(of_skin, skin.head) > 0.5 &&
           weight_on(weights_at(cloth.weights, cloth.triangles[place.triangle], place.weights),
                     skin.head) < 0.25;
}

std::optional<Constraint> over_own_flesh(const Cloth& cloth, const OuterSkin& skin,
                                         const std::vector<double>& flesh,
                                         const ClothSample& sample) {
    const Vec3 point = cloth.position_at(sample.place);
    const Vec3 outward = cloth.outward_at(sample.place);
    const double radius =
        blended_at(cloth.radius, cloth.triangles[sample.place.triangle], sample.place.weights);
    const auto exit = skin.first_exit(point - outward * radius, outward);
    // A line that leaves at a slant has run along a limb, and says nothing of its girth.
    if (!exit || glm::dot(exit->normal, outward) < 0.6) {
        return std::nullopt;
    }
    if (is_collar_at_head(cloth, sample.place, skin, skin.weights_of(exit->place))) {
        return std::nullopt;
    }
    const double depth = glm::dot(exit->position - point, outward);
    const double own =
        blended_at(flesh, skin.mesh.triangles[exit->place.triangle], exit->place.weights);
    // Skin that is much nearer to its own bones than to these is another part of the body.
    if (radius + depth > 1.3 * own + kContactMetres * cloth.size_at(sample.place)) {
        return std::nullopt;
    }
    // Partly along the skin's normal, so that cloth need not slide far down a slope to be out.
    const Vec3 direction = glm::normalize(outward + exit->normal);
    return push_at(cloth, sample.place, direction, depth * glm::dot(outward, direction),
                   sample.stiffness / 10);
}

std::optional<Constraint> over_nearest_skin(const Cloth& cloth, const OuterSkin& skin,
                                            const ClothSample& sample) {
    const Vec3 point = cloth.position_at(sample.place);
    const SkinPoint near = skin.nearest(point);
    const double height = glm::dot(point - near.position, near.normal);
    const double reach =
        (height > 0 ? kContactMetres : kDeepestPushMetres) * cloth.size_at(sample.place);
    // Skin that faces the other way is another limb's.
    if (glm::distance(point, near.position) > reach ||
        glm::dot(near.normal, cloth.outward_at(sample.place)) < 0.1 ||
        (height < 0 && is_collar_at_head(cloth, sample.place, skin, skin.weights_of(near.place)))) {
        return std::nullopt;
    }
    return push_at(cloth, sample.place, near.normal, clearance_of(cloth, sample.place) - height,
                   sample.stiffness);
}

/// A point of the skin, such as a knuckle, can rise between the cloth's samples.
std::optional<Constraint> over_skin_vertex(const Cloth& cloth, const TriangleTree& tree,
                                           const OuterSkin& skin, std::size_t vertex) {
    const Vec3& normal = skin.mesh.normals[vertex];
    if (normal == Vec3(0)) {
        return std::nullopt;
    }
    std::optional<LineHit> lowest;
    for (const LineHit& hit :
         tree.line_hits(skin.mesh.positions[vertex], normal, -kContactMetres * skin.size,
                        kContactMetres * skin.size)) {
        if ((!lowest || hit.along < lowest->along) &&
            std::abs(hit.along) <= kContactMetres * cloth.size_at(hit.point) &&
            std::abs(cloth.facing(hit.point.triangle)) >= kLeastClothFacing &&
            glm::dot(normal, cloth.outward_at(hit.point)) > 0.3) {
            lowest = hit;
        }
    }
    if (!lowest || is_collar_at_head(cloth, lowest->point, skin, skin.weights[vertex])) {
        return std::nullopt;
    }
    return push_at(cloth, lowest->point, normal, clearance_of(cloth, lowest->point) - lowest->along,
                   kContactStiffness / 2);
}

}  // namespace

void enlarge_ends(Cloth& cloth, const OuterSkin& skin, std::span<const BoneAxis> axes) {
    for (const BoneAxis& axis : axes) {
        if (axis.child != kNone) {
            continue;
        }
        std::array<std::vector<double>, 3> ratios;  // By the axis that each lies most along.
        for (std::size_t at = 0; at < cloth.positions.size(); ++at) {
            const Vec3 offset = cloth.positions[at] - axis.from;
            if (weight_on(cloth.weights[at], axis.node) < 0.9 ||
                glm::dot(offset, axis.to - axis.from) <= 0) {
                continue;
            }
            if (const auto exit = skin.first_exit(axis.from, glm::normalize(offset));
                exit && weight_on(skin.weights_of(exit->place), axis.node) > 0.5) {
                const int along =
                    std::ranges::max({0, 1, 2}, {}, [&](int one) { return std::abs(offset[one]); });
                ratios[along].push_back(glm::distance(exit->position, axis.from) /
                                        glm::length(offset));
            }
        }
        std::vector<double> all;
        std::ranges::copy(ratios | std::views::join, std::back_inserter(all));
        if (all.size() < kLeastEndVertices) {
            continue;
        }
        Vec3 growth(std::max(quantile_of(all, 0.5) - 1, 0.0));
        for (int along = 0; along < 3; ++along) {
            if (ratios[along].size() >= kLeastEndVertices) {
                growth[along] = std::max(growth[along], quantile_of(ratios[along], 0.5) - 1);
            }
        }
        for (std::size_t at = 0; at < cloth.positions.size(); ++at) {
            cloth.positions[at] +=
                (cloth.positions[at] - axis.from) * growth *
                glm::smoothstep(0.3, 1.0, weight_on(cloth.weights[at], axis.node));
        }
    }
}

void enlarge_girths(Cloth& cloth, const OuterSkin& skin) {
    std::vector<double> depths;
    for (std::size_t at = 0; at < cloth.positions.size(); ++at) {
        const Vec3 centre = cloth.positions[at] - cloth.outward[at] * cloth.radius[at];
        const auto exit = skin.first_exit(centre, cloth.outward[at]);
        if (exit && glm::dot(exit->normal, cloth.outward[at]) > 0.6 &&
            weight_on(skin.weights_of(exit->place), skin.head) < 0.5) {
            depths.push_back(glm::distance(exit->position, centre) - cloth.radius[at]);
        }
    }
    // The same for all, since a step from bone to bone would leave a ridge.
    const double radius = quantile_of(cloth.radius, 0.5);
    const double growth = quantile_of(depths, 0.5) - kFieldGrowth * radius;
    for (std::size_t at = 0; at < cloth.positions.size() && growth > 0; ++at) {
        // Close to its bone, as in a lid, a vertex has no sure way out.
        cloth.positions[at] += cloth.outward[at] * growth *
                               std::min(cloth.radius[at] / (0.7 * radius), 1.0) *
                               (1 - weight_on(cloth.weights[at], skin.head));
    }
}

std::vector<Constraint> let_out(const Cloth& cloth, const OuterSkin& skin,
                                std::span<const BoneAxis> axes) {
    const std::vector<double> flesh = flesh_radii(skin, axes);
    const std::vector<ClothSample> samples = cloth_samples(cloth);
    std::vector<Constraint> constraints;
    gather_constraints(samples.size(), constraints, [&](std::size_t at) {
        return over_own_flesh(cloth, skin, flesh, samples[at]);
    });
    return constraints;
}

std::vector<Constraint> keep_clear(const Cloth& cloth, const OuterSkin& skin) {
    const std::vector<ClothSample> samples = cloth_samples(cloth);
    const TriangleTree tree(cloth.positions, cloth.triangles);
    std::vector<Constraint> constraints;
    gather_constraints(samples.size(), constraints,
                       [&](std::size_t at) { return over_nearest_skin(cloth, skin, samples[at]); });
    gather_constraints(skin.mesh.positions.size(), constraints,
                       [&](std::size_t at) { return over_skin_vertex(cloth, tree, skin, at); });
    return constraints;
}

}  // namespace haft::bake::refit
