#include "bake/generate/bag/mesh.h"

#include <array>
#include <cmath>

#include "geometry/math/direction.h"
#include "geometry/math/transform.h"

namespace haft::bake {
namespace {

// In radii of the cord.
constexpr double kLoopLength = 13;
constexpr double kLoopHalfWidth = 2.6;

struct BagDetail {
    int pleats = 0;
    int sides_of_pleat = 0;
    int cord_sides = 0;
    int rings_of_link = 0;
    bool tie_ends = false;
};

constexpr std::array<BagDetail, 5> kBagDetails{{{8, 4, 7, 3, true},
                                                {8, 3, 5, 2, true},
                                                {6, 3, 4, 2, true},
                                                {6, 2, 4, 1, false},
                                                {4, 2, 3, 1}}};

/// In radii of the sack, from its mouth. `fold` is the fraction of the radius that a pleat takes.
struct SackStation {
    double x = 0;
    double radius = 0;
    double fold = 0;
};

constexpr double kSackNeckX = 0.47;
constexpr std::array<SackStation, 12> kSackProfile{{{0.10, 0.38, 0.36},
                                                    {0.09, 0.52, 0.30},
                                                    {0.28, 0.35, 0.34},
                                                    {kSackNeckX, 0.18, 0.10},
                                                    {0.63, 0.35, 0.48},
                                                    {0.84, 0.60, 0.42},
                                                    {1.10, 0.82, 0.30},
                                                    {1.42, 0.97, 0.17},
                                                    {1.76, 1.02, 0.07},
                                                    {2.08, 0.95, 0.02},
                                                    {2.32, 0.74, 0},
                                                    {2.46, 0.41, 0}}};

/// Joins rings of `sides` points, each anticlockwise about the way to the next, and caps both ends.
Mesh skinned_rings(std::vector<Vec3> points, int sides, const Vec3& first, const Vec3& last) {
    const auto count = static_cast<std::uint32_t>(points.size());
    const auto around = static_cast<std::uint32_t>(sides);
    Mesh mesh{.positions = std::move(points)};
    mesh.positions.insert(mesh.positions.end(), {first, last});
    for (std::uint32_t at = 0; at < count; ++at) {
        const std::uint32_t next = at - at % around + (at + 1) % around;
        if (at < around) {
            mesh.triangles.push_back({count, next, at});
        }
        if (at + around < count) {
            mesh.triangles.push_back({at, next, next + around});
            mesh.triangles.push_back({at, next + around, at + around});
        } else {
            mesh.triangles.push_back({at, next, count + 1});
        }
    }
    // Weighing faces by their corners keeps the quads' diagonals from showing.
    mesh.normals.resize(mesh.positions.size(), Vec3(0));
    for (const Triangle& triangle : mesh.triangles) {
        const Vec3 normal = glm::normalize(area_normal(mesh.positions, triangle));
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const Vec3& at = mesh.positions[triangle[corner]];
            const Vec3 one = mesh.positions[triangle[(corner + 1) % 3]] - at;
            const Vec3 other = mesh.positions[triangle[(corner + 2) % 3]] - at;
            mesh.normals[triangle[corner]] += normal * angle_between(one, other);
        }
    }
    for (Vec3& normal : mesh.normals) {
        normal = glm::normalize(normal);
    }
    return mesh;
}

/// A tube along a line that never runs along z. Each point's w is the radius, and the two ends are
/// tips.
Mesh bag_strand(const std::vector<Vec4>& line, int sides) {
    std::vector<Vec3> points;
    for (std::size_t at = 1; at + 1 < line.size(); ++at) {
        const Vec3 along = glm::normalize(Vec3(line[at + 1] - line[at - 1]));
        const Vec3 out = glm::normalize(glm::cross(Vec3(0, 0, 1), along));
        for (int side = 0; side < sides; ++side) {
            const double angle = 2 * kPi * side / sides;
            points.push_back(
                Vec3(line[at]) +
                line[at].w * (out * std::cos(angle) + glm::cross(along, out) * std::sin(angle)));
        }
    }
    return skinned_rings(std::move(points), sides, line.front(), line.back());
}

// This and the tie have a radius of 1, and the mouth at the origin.
Mesh unit_sack(const BagDetail& detail) {
    const int sides = detail.pleats * detail.sides_of_pleat;
    std::vector<Vec3> points;
    for (const auto& [x, radius, fold] : kSackProfile) {
        for (int side = 0; side < sides; ++side) {
            const double even = 2 * kPi * side / sides;
            // Cloth gathers unevenly: pleats differ in width and depth, and wring toward the neck.
            const double angle =
                even + fold * (0.3 * std::sin(3 * even + 1) + 0.7 * (x - kSackNeckX));
            const double crease = 1 - std::abs(std::sin(kPi * side / detail.sides_of_pleat));
            const double out = radius * (1 - fold * crease * (1 + 0.25 * std::sin(3 * even)));
            const double frill = x < 0.2 ? 0.03 * crease + 0.05 * std::sin(2 * even + 0.6) : 0;
            points.emplace_back(x + frill, out * std::cos(angle), out * std::sin(angle));
        }
    }
    return skinned_rings(std::move(points), sides, {0.33, 0, 0}, {2.5, 0, 0});
}

Mesh unit_tie(const BagDetail& detail) {
    const auto wrap = [](double x, double radius) { return Vec4(kSackNeckX + x, 0, 0, radius); };
    Mesh tie = bag_strand({wrap(-0.09, 0), wrap(-0.09, 0.225), wrap(-0.048, 0.28), wrap(0, 0.235),
                           wrap(0.048, 0.28), wrap(0.09, 0.225), wrap(0.09, 0)},
                          2 * detail.cord_sides);
    if (!detail.tie_ends) {
        return tie;
    }
    // Two ends lie on the shoulder, and each is knotted into a tassel. Each is x, distance from the
    // axis, and radius.
    constexpr std::array<std::array<double, 3>, 9> kEnd{{{0.47, 0.2, 0},
                                                         {0.47, 0.29, 0.06},
                                                         {0.53, 0.43, 0.036},
                                                         {0.72, 0.55, 0.036},
                                                         {0.92, 0.72, 0.036},
                                                         {0.97, 0.77, 0.075},
                                                         {1.05, 0.83, 0.045},
                                                         {1.26, 0.96, 0.085},
                                                         {1.29, 0.975, 0}}};
    for (const double spread : {-0.3, 0.22}) {
        std::vector<Vec4> line;
        line.reserve(kEnd.size());
        for (const auto& [x, out, radius] : kEnd) {
            const double angle = spread * (out - 0.2);
            line.emplace_back(x, out * std::cos(angle), out * std::sin(angle), radius);
        }
        append(tie, bag_strand(line, detail.cord_sides));
    }
    return tie;
}

Mesh bag_cord_mesh(const BagSpec& spec, const BagDetail& detail) {
    const BagPhysics& bag = spec.physics;
    const double radius = spec.cord_radius;
    const int rings = bag.links * detail.rings_of_link;
    std::vector<Vec4> line{{-radius, 0, 0, 0}};
    for (int ring = 0; ring <= rings; ++ring) {
        line.emplace_back(bag.cord_length * ring / rings, 0, 0, radius);
    }
    line.emplace_back(bag.cord_length + 0.34 * bag.bag_radius, 0, 0, radius);
    line.emplace_back(bag.cord_length + kSackNeckX * bag.bag_radius, 0, 0, 0);
    return bag_strand(line, detail.cord_sides);
}

// A teardrop, whipped at its throat, for a cord of radius 1.
Mesh unit_loop(const BagDetail& detail) {
    const int corners = 2 * detail.cord_sides + 3;
    std::vector<Vec4> line{{-0.8, 0.3, 0, 0}};
    for (int corner = 0; corner < corners; ++corner) {
        // Corners crowd at the far end, where it bends most.
        const double even = 2.0 * corner / (corners - 1) - 1;
        const double angle = kPi * (0.45 * even + 0.37 * even * even * even);
        line.emplace_back(
            -2 - (kLoopLength - 3) * (1 + std::cos(angle)) / 2,
            -std::sin(angle) * std::cos(angle / 2) * (kLoopHalfWidth - 0.5) / 0.77 - 0.5 * even, 0,
            0.85);
    }
    line.emplace_back(-0.8, -0.3, 0, 0);
    Mesh loop = bag_strand(line, detail.cord_sides);
    append(loop, bag_strand({{-3.3, 0, 0, 0},
                             {-3.1, 0, 0, 1.9},
                             {-1.6, 0, 0, 1.85},
                             {-0.2, 0, 0, 1.5},
                             {0, 0, 0, 0}},
                            detail.cord_sides + 2));
    return loop;
}

}  // namespace

std::vector<GeneratedPart> bag_parts(const BagSpec& spec, std::size_t max_triangles) {
    const Mat4 spec_from_sack = translation_matrix({spec.physics.cord_length, 0, 0}) *
                                scale_matrix(Vec3(spec.physics.bag_radius));
    std::vector<GeneratedPart> parts;
    for (const BagDetail& detail : kBagDetails) {
        parts = {
            {"sack", "plate", transformed(unit_sack(detail), spec_from_sack)},
            {"tie", "dark", transformed(unit_tie(detail), spec_from_sack)},
            {"cord", "second", bag_cord_mesh(spec, detail)},
            {"loop", "dark", transformed(unit_loop(detail), scale_matrix(Vec3(spec.cord_radius)))}};
        std::size_t triangles = 0;
        for (const GeneratedPart& part : parts) {
            triangles += part.mesh.triangles.size();
        }
        if (triangles <= max_triangles) {
            break;
        }
    }
    return parts;
}

Cylinder bag_grip(const BagSpec& spec) {
    return {{-kLoopLength * spec.cord_radius, 0, 0},
            {spec.physics.cord_length, 0, 0},
            (kLoopHalfWidth + 1) * spec.cord_radius};
}

}  // namespace haft::bake
