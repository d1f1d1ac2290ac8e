#include "bake/refit/outer_skin.h"

#include "bake/guess/anatomy.h"
#include "bake/refit/vectors.h"
#include "bake/texture/detail.h"
#include "core/parallel.h"
#include "geometry/mesh/weld.h"

namespace haft::bake::refit {
namespace {

constexpr double kAdultMetres = 1.8;
constexpr int kFanRays = 24;
constexpr double kMostRows = 16;

enum class Side { kNeither, kFront, kBack };

Side side_that_shows(const TriangleTree& tree, const Mesh& mesh, const Triangle& triangle,
                     double size) {
    const Vec3 normal = unit_or_zero(area_normal(mesh.positions, triangle));
    if (normal == Vec3(0)) {
        return Side::kNeither;
    }
    for (const Side side : {Side::kFront, Side::kBack}) {
        for (const Vec3& corners :
             {Vec3(0.8, 0.1, 0.1), Vec3(0.1, 0.8, 0.1), Vec3(0.1, 0.1, 0.8)}) {
            if (sees_out({&tree}, blended_at(mesh.positions, triangle, corners),
                         side == Side::kFront ? normal : -normal, size)) {
                return side;
            }
        }
    }
    return Side::kNeither;
}

std::vector<Triangle> outer_triangles(const Mesh& mesh, double size) {
    const TriangleTree tree(mesh.positions, mesh.triangles);
    std::vector<Side> sides(mesh.triangles.size());
    for_each_index(sides.size(), [&](std::size_t at) {
        sides[at] = side_that_shows(tree, mesh, mesh.triangles[at], size);
    });
    std::vector<Triangle> outer;
    for (std::size_t at = 0; at < sides.size(); ++at) {
        if (const auto [a, b, c] = mesh.triangles[at]; sides[at] != Side::kNeither) {
            outer.push_back(sides[at] == Side::kFront ? Triangle{a, b, c} : Triangle{a, c, b});
        }
    }
    return outer.empty() ? mesh.triangles : outer;
}

}  // namespace

SkinPoint OuterSkin::at(const MeshPoint& place) const {
    const Triangle& triangle = mesh.triangles[place.triangle];
    return {place, blended_at(mesh.positions, triangle, place.weights),
            unit_or_zero(blended_at(mesh.normals, triangle, place.weights))};
}

SkinPoint OuterSkin::nearest(const Vec3& point) const {
    return at(nearest_mesh_point(tree, point));
}

std::optional<SkinPoint> OuterSkin::first_exit(const Vec3& origin, const Vec3& direction) const {
    std::optional<LineHit> first;
    for (const LineHit& hit : tree.line_hits(origin, direction, 0, kAdultMetres * size / 2)) {
        const Vec3 normal = area_normal(mesh.positions, mesh.triangles[hit.point.triangle]);
        if (glm::dot(normal, direction) > 0 && (!first || hit.along < first->along)) {
            first = hit;
        }
    }
    return first ? std::optional(at(first->point)) : std::nullopt;
}

BoneWeights OuterSkin::weights_of(const MeshPoint& place) const {
    return weights_at(weights, mesh.triangles[place.triangle], place.weights);
}

OuterSkin outer_skin(const Model& body, const Pose& pose) {
    Mesh mesh{.positions = body_positions(body, pose)};
    const std::vector<std::uint32_t> welded = weld(mesh.positions);
    std::vector<BoneWeights> weights;
    for (const Primitive& primitive : body.primitives) {
        const std::size_t first = weights.size();
        const std::size_t count = primitive.mesh.positions.size();
        const bool mirrored = is_mirrored(body, primitive, pose);
        for (const auto& [a, b, c] : primitive.mesh.triangles) {
            mesh.triangles.push_back({welded[first + a], welded[first + (mirrored ? c : b)],
                                      welded[first + (mirrored ? b : c)]});
        }
        const std::vector<BoneWeights> own =
            primitive.skin == kNone
                ? std::vector(count, BoneWeights{{primitive.node, 1}})
                : weights_by_node(body.skins[primitive.skin], primitive.influences, count);
        weights.insert(weights.end(), own.begin(), own.end());
    }
    const double size = std::max(bounds(mesh.positions).longest_side(), kMillimetre) / kAdultMetres;
    mesh.triangles = outer_triangles(mesh, size);
    mesh.normals = vertex_normals(mesh.positions, mesh.triangles);
    TriangleTree tree(mesh.positions, mesh.triangles);
    return {std::move(mesh), std::move(weights), std::move(tree), size,
            guess_anatomy(body, flesh_of(body)).head};
}

std::vector<Vec3> body_positions(const Model& body, const Pose& pose) {
    std::vector<Vec3> positions;
    for (const Primitive& primitive : body.primitives) {
        const std::vector<Vec3> own = posed_positions(body, primitive, pose);
        positions.insert(positions.end(), own.begin(), own.end());
    }
    return positions;
}

std::vector<Vec3> vertex_normals(std::span<const Vec3> positions,
                                 std::span<const Triangle> triangles) {
    std::vector<Vec3> normals(positions.size(), Vec3(0));
    for (const Triangle& triangle : triangles) {
        const Vec3 normal = area_normal(positions, triangle);
        for (const std::uint32_t vertex : triangle) {
            normals[vertex] += normal;
        }
    }
    for (Vec3& normal : normals) {
        normal = unit_or_zero(normal);
    }
    return normals;
}

std::vector<Vec3> points_inside(std::span<const Vec3> positions, const Triangle& triangle,
                                double spacing) {
    const double side = std::sqrt(glm::length(area_normal(positions, triangle)));
    const int rows = static_cast<int>(std::min(side / spacing, kMostRows));
    std::vector<Vec3> points;
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; row + column < rows; ++column) {
            points.push_back((Vec3(row, column, rows - 1 - row - column) + 1.0 / 3) / (1.0 * rows));
        }
    }
    return points;
}

bool sees_out(std::initializer_list<const TriangleTree*> trees, const Vec3& point,
              const Vec3& normal, double size) {
    const Mat3 frame = frame_about(normal);
    for (int ray = 0; ray < kFanRays; ++ray) {
        const double up = 1 - 0.85 * ray / (kFanRays - 1);
        const double around = ray * kPi * (3 - std::sqrt(5.0));  // A Fibonacci spiral.
        const Vec3 direction(Vec2(std::cos(around), std::sin(around)) * std::sqrt(1 - up * up), up);
        if (std::ranges::none_of(trees, [&](const TriangleTree* tree) {
                return tree->any_hit(point, frame * direction, 1e-5 * size, 2 * kAdultMetres * size)
                    .has_value();
            })) {
            return true;
        }
    }
    return false;
}

}  // namespace haft::bake::refit
