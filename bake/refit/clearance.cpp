#include "bake/refit/clearance.h"

#include <optional>

#include "bake/refit/vectors.h"
#include "bake/texture/texels.h"
#include "core/parallel.h"

namespace haft::bake::refit {
namespace {

constexpr double kSampleSpacingMetres = 0.015;
constexpr double kContactMetres = 0.015;  // Further from the skin than this, cloth is left free.
constexpr double kDeepestPushMetres = 0.04;
constexpr double kContactStiffness = 30;  // Of a sample with a whole spacing to itself.
// A triangle that is steeper than this is a rim, or a lid that closes an opening inside the body.
constexpr double kLeastClothFacing = 0.4;

constexpr std::size_t kLeastEndVertices = 12;

struct ClothSample {
    MeshPoint place;
    double stiffness = 0;
};

/// The vertices of the cloth that lies along the skin, and points inside its larger triangles.
std::vector<ClothSample> cloth_samples(const Cloth& cloth, double size) {
    const double spacing = kSampleSpacingMetres * size;
    const std::vector<double> areas = vertex_areas(cloth);
    std::vector<bool> taken(cloth.positions.size());
    std::vector<ClothSample> samples;
    for (std::uint32_t at = 0; at < cloth.triangles.size(); ++at) {
        if (std::abs(cloth.facing(at)) < kLeastClothFacing) {
            continue;
        }
        const Triangle& triangle = cloth.triangles[at];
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
double clearance_of(const Cloth& cloth, const MeshPoint& place, const OuterSkin& skin) {
    return cloth.facing(place.triangle) < 0 ? 0 : kClearanceMetres * skin.size;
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
    const double depth = glm::dot(exit->position - point, outward);
    const double own =
        blended_at(flesh, skin.mesh.triangles[exit->place.triangle], exit->place.weights);
    // Skin that is much nearer to its own bones than to these is another part of the body.
    if (radius + depth > 1.3 * own + kContactMetres * skin.size) {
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
    const double reach = (height > 0 ? kContactMetres : kDeepestPushMetres) * skin.size;
    // Skin that faces the other way is another limb's.
    if (glm::distance(point, near.position) > reach ||
        glm::dot(near.normal, cloth.outward_at(sample.place)) < 0.1) {
        return std::nullopt;
    }
    return push_at(cloth, sample.place, near.normal,
                   clearance_of(cloth, sample.place, skin) - height, sample.stiffness);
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
            std::abs(cloth.facing(hit.point.triangle)) >= kLeastClothFacing &&
            glm::dot(normal, cloth.outward_at(hit.point)) > 0.3) {
            lowest = hit;
        }
    }
    if (!lowest) {
        return std::nullopt;
    }
    return push_at(cloth, lowest->point, normal,
                   clearance_of(cloth, lowest->point, skin) - lowest->along, kContactStiffness / 2);
}

}  // namespace

void enlarge_ends(Cloth& cloth, const OuterSkin& skin, std::span<const BoneAxis> axes) {
    for (const BoneAxis& axis : axes) {
        if (axis.child != kNone) {
            continue;
        }
        std::vector<double> ratios;
        for (std::size_t at = 0; at < cloth.positions.size(); ++at) {
            const Vec3 offset = cloth.positions[at] - axis.from;
            if (weight_on(cloth.weights[at], axis.node) < 0.9 ||
                glm::dot(offset, axis.to - axis.from) <= 0) {
                continue;
            }
            if (const auto exit = skin.first_exit(axis.from, glm::normalize(offset));
                exit && weight_on(skin.weights_of(exit->place), axis.node) > 0.5) {
                ratios.push_back(glm::distance(exit->position, axis.from) / glm::length(offset));
            }
        }
        if (ratios.size() < kLeastEndVertices) {
            continue;
        }
        const auto middle = ratios.begin() + std::ssize(ratios) / 2;
        std::ranges::nth_element(ratios, middle);
        const double growth = std::max(*middle - 1, 0.0);
        for (std::size_t at = 0; at < cloth.positions.size(); ++at) {
            cloth.positions[at] +=
                (cloth.positions[at] - axis.from) * growth *
                glm::smoothstep(0.3, 1.0, weight_on(cloth.weights[at], axis.node));
        }
    }
}

std::vector<Constraint> let_out(const Cloth& cloth, const OuterSkin& skin,
                                std::span<const BoneAxis> axes) {
    const std::vector<double> flesh = flesh_radii(skin, axes);
    const std::vector<ClothSample> samples = cloth_samples(cloth, skin.size);
    std::vector<Constraint> constraints;
    gather_constraints(samples.size(), constraints, [&](std::size_t at) {
        return over_own_flesh(cloth, skin, flesh, samples[at]);
    });
    return constraints;
}

std::vector<Constraint> keep_clear(const Cloth& cloth, const OuterSkin& skin) {
    const std::vector<ClothSample> samples = cloth_samples(cloth, skin.size);
    const TriangleTree tree(cloth.positions, cloth.triangles);
    std::vector<Constraint> constraints;
    gather_constraints(samples.size(), constraints,
                       [&](std::size_t at) { return over_nearest_skin(cloth, skin, samples[at]); });
    gather_constraints(skin.mesh.positions.size(), constraints,
                       [&](std::size_t at) { return over_skin_vertex(cloth, tree, skin, at); });
    return constraints;
}

}  // namespace haft::bake::refit
