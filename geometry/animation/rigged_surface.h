#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/animation/pose.h"
#include "geometry/mesh/closure.h"
#include "geometry/mesh/model.h"

namespace haft {

/// A matrix that changes over a clip: a node's transform, or for a morph target that transform's
/// linear part times the target's weight.
struct Deformer {
    int node = kNone;
    Mat4 node_from_local{1};
    int morph_node = kNone;
    int morph_target = 0;
    Box reach;  ///< Holds every point, or morph offset, that it moves.
};

/// A posed vertex is the sum of its terms, each multiplied by its deformer. For a joint `value` is
/// (weight * point, weight), and for a morph target (weight * offset, 0).
struct WeightedTerm {
    std::uint32_t deformer = 0;
    Vec4 value{0};
};

enum class FaceKind {
    kDrawn,  ///< One of the input's triangles.
    kCap,    ///< Part of a fan over a hole. Its first two vertices are an edge of the rim.
    kSeam,   ///< A sliver that closes a crack, between vertices of the drawn faces beside it.
};

struct Face {
    Triangle vertices{};
    std::uint32_t source = 0;  ///< The input triangle, or one beside a face that was added.
    FaceKind kind = FaceKind::kDrawn;
};

/// A connected surface whose faces agree in orientation, which may be inward.
struct RiggedShell {
    std::vector<Face> faces;
    Solidity solidity = Solidity::kClosed;
    std::size_t holes = 0;  ///< Capped or not.
    bool is_cloth = false;  ///< A sheet that was named as one, and so may be passed through.
};

/// Shells whose every vertex, cap centres included, is linear in a list of deformers. That one form
/// covers rigid parts, blended skin and morph targets, so one set of bounds serves them all.
struct RiggedSurface {
    std::vector<Deformer> deformers;
    std::vector<Vec3> rest;                    ///< Each vertex at rest.
    std::vector<std::uint32_t> first_term{0};  ///< One more than there are vertices.
    std::vector<WeightedTerm> terms;
    std::vector<RiggedShell> shells;    ///< Solids and sheets, in the order of their triangles.
    std::vector<RiggedShell> outlines;  ///< Drawn, but nothing can penetrate them.
    /// Each input triangle's shell, repeats included, counting on from `shells` into `outlines`.
    /// kNone where welding leaves it no area.
    std::vector<int> shell_of_triangle;

    [[nodiscard]] std::span<const WeightedTerm> terms_of(std::uint32_t vertex) const {
        return std::span(terms).subspan(first_term[vertex],
                                        first_term[vertex + 1] - first_term[vertex]);
    }
};

/// A deformer's matrix in a pose.
[[nodiscard]] Mat4 world_from_deformer(const Deformer& deformer, const Pose& pose);

/// The vertices of all of a model's primitives, numbered in order, and as yet no shells.
[[nodiscard]] RiggedSurface rig_vertices(const Model& model, const Pose& rest);

/// The same for points under one deformer, whose node and matrix are the caller's to set.
[[nodiscard]] RiggedSurface rig_vertices(std::span<const Vec3> positions);

/// Adds a vertex that is the sum of `terms`, which it reorders.
void add_rigged_vertex(RiggedSurface& surface, const Vec3& rest, std::span<WeightedTerm> terms);

}  // namespace haft
