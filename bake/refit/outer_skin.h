#pragma once

#include <initializer_list>
#include <optional>
#include <vector>

#include "bake/refit/bone_weights.h"
#include "geometry/animation/pose.h"
#include "geometry/query/triangle_tree.h"

namespace haft::bake::refit {

struct SkinPoint {
    MeshPoint place;
    Vec3 position{0};
    Vec3 normal{0};  ///< Smooth across triangles.
};

/// What can be seen of a body from outside, in one pose. A garment rests on this, and not on teeth
/// or on the buried end of a limb.
struct OuterSkin {
    /// The vertices of all the body's primitives, and those triangles that can be seen, facing out.
    /// They are welded, and only vertices that they use have a normal.
    Mesh mesh;
    std::vector<BoneWeights> weights;
    TriangleTree tree;
    /// 1 for an adult human. Every length that the refit chooses is in proportion to it.
    double size = 1;
    int head = kNone;  ///< Its bone.

    [[nodiscard]] SkinPoint at(const MeshPoint& place) const;
    [[nodiscard]] SkinPoint nearest(const Vec3& point) const;
    /// Where a ray first passes out through the skin.
    [[nodiscard]] std::optional<SkinPoint> first_exit(const Vec3& origin,
                                                      const Vec3& direction) const;
    [[nodiscard]] BoneWeights weights_of(const MeshPoint& place) const;
};

[[nodiscard]] OuterSkin outer_skin(const Model& body, const Pose& pose);

/// The vertices of OuterSkin::mesh in any pose.
[[nodiscard]] std::vector<Vec3> body_positions(const Model& body, const Pose& pose);

/// Weighted by area. Zero for a vertex that no triangle uses.
[[nodiscard]] std::vector<Vec3> vertex_normals(std::span<const Vec3> positions,
                                               std::span<const Triangle> triangles);

/// The corners' weights at points that are about `spacing` apart. A small triangle has none.
[[nodiscard]] std::vector<Vec3> points_inside(std::span<const Vec3> positions,
                                              const Triangle& triangle, double spacing);

/// Whether any of a fan of rays about a unit `normal` leaves `point` and meets nothing.
[[nodiscard]] bool sees_out(std::initializer_list<const TriangleTree*> trees, const Vec3& point,
                            const Vec3& normal, double size);

}  // namespace haft::bake::refit
