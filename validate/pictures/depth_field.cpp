#include "validate/pictures/depth_field.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace haft::validate {
namespace {

constexpr std::size_t kFieldCells = 24;
// Models are full of round numbers, so a ray is moved off them to miss edges and corners.
constexpr Vec3 kRayShift(1.2345e-8, 0.7071e-8, 0);

// Negative inside, so that the edge of a meant region can be interpolated.
double signed_distance_to_grip(const Cylinder& grip, const Vec3& point) {
    const double outside = glm::distance(point, nearest_in(grip, point));
    if (outside > 1e-9) {
        return outside;
    }
    const Vec3 axis = glm::normalize(grip.to - grip.from);
    return std::max({glm::length(glm::cross(point - grip.from, axis)) - grip.radius,
                     glm::dot(grip.from - point, axis), glm::dot(point - grip.to, axis)});
}

}  // namespace

DepthField::DepthField(std::span<const Vec3> positions, const RoleShell& solid, const Box& region,
                       double reach, std::span<const Cylinder> grips)
    : region_(region), reach_(reach), grips_(grips), cells_(kFieldCells * kFieldCells) {
    std::vector<std::vector<Triangle>> near;
    for (std::size_t face = 0; face < solid.triangles.size(); ++face) {
        const auto& [a, b, c] = solid.triangles[face];
        const TreeTriangle corners{positions[a], positions[b], positions[c]};
        const Box box = bounds(corners);
        const Vec3 gap = glm::max(box.min - region.max, region.min - box.max);
        if (std::max({gap.x, gap.y, gap.z}) <= reach) {
            const std::size_t role = std::ranges::find(roles_, solid.roles[face]) - roles_.begin();
            if (role == roles_.size()) {
                roles_.push_back(solid.roles[face]);
                near.emplace_back();
            }
            near[role].push_back(solid.triangles[face]);
        }
        if (gap.x <= 0 && gap.y <= 0 && box.max.z >= region.min.z) {
            for (std::size_t y = cell_of(box.min.y, 1); y <= cell_of(box.max.y, 1); ++y) {
                for (std::size_t x = cell_of(box.min.x, 0); x <= cell_of(box.max.x, 0); ++x) {
                    cells_[y * kFieldCells + x].push_back(
                        static_cast<std::uint32_t>(overhead_.size()));
                }
            }
            overhead_.push_back(corners);
        }
    }
    nearest_.resize(near.size());
    trees_.reserve(near.size());
    for (const std::vector<Triangle>& triangles : near) {
        trees_.emplace_back(positions, triangles);
    }
}

std::size_t DepthField::cell_of(double coordinate, int axis) const {
    const double cell = (coordinate - region_.min[axis]) / region_.size()[axis] * kFieldCells;
    return static_cast<std::size_t>(std::min(kFieldCells - 1.0, std::max(0.0, cell)));
}

bool DepthField::contains(const Vec3& point) const {
    const Vec3 start = point + kRayShift;
    int winding = 0;
    for (const std::uint32_t face :
         cells_[cell_of(start.y, 1) * kFieldCells + cell_of(start.x, 0)]) {
        const Vec3 a = overhead_[face][0] - start;
        const Vec3 b = overhead_[face][1] - start;
        const Vec3 c = overhead_[face][2] - start;
        const Vec3 weights(b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x, a.x * b.y - a.y * b.x);
        const double height = glm::dot(weights, Vec3(a.z, b.z, c.z));
        winding += std::min({weights.x, weights.y, weights.z, height}) > 0 ? 1 : 0;
        winding -= std::max({weights.x, weights.y, weights.z, height}) < 0 ? 1 : 0;
    }
    return winding != 0;
}

double DepthField::at(const Vec3& point, const FaceRole* body_face) const {
    const bool inside = contains(point);
    for (std::size_t role = 0; role < roles_.size(); ++role) {
        if (inside || roles_[role].named) {
            nearest_[role] = trees_[role].nearest(point, nearest_[role].triangle);
        }
    }
    const auto distance_to = [&](const auto& wanted) {
        double least = region_.longest_side() + 2 * reach_;
        for (std::size_t role = 0; role < roles_.size(); ++role) {
            least = wanted(roles_[role])
                        ? std::min(least, std::sqrt(nearest_[role].squared_distance))
                        : least;
        }
        return least;
    };
    const double named = distance_to([](const FaceRole& role) { return role.named; });
    if (!inside) {
        return -named;
    }
    const double unnamed = distance_to([](const FaceRole& role) { return !role.named; });
    // Nearer to another piece or part, it is another finding's.
    double depth = unnamed < named ? unnamed - named : named;
    for (std::size_t grip = 0; grip < grips_.size(); ++grip) {
        const auto is_hand = [grip](const FaceRole& role) {
            return (role.hands >> grip & 1U) != 0;
        };
        double off_hand = 0;
        if (body_face == nullptr) {
            off_hand = distance_to(is_hand) - distance_to(std::not_fn(is_hand));
        } else {
            off_hand = is_hand(*body_face) ? -kInfinity : kInfinity;
        }
        depth = std::min(depth, std::max(signed_distance_to_grip(grips_[grip], point), off_hand));
    }
    return depth;
}

}  // namespace haft::validate
