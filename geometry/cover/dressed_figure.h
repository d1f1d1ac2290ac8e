#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "geometry/animation/rigged_surface.h"
#include "geometry/query/triangle_tree.h"

namespace haft {

/// The skin, or one piece that is worn over it.
struct FigureLayer {
    std::uint32_t first_vertex = 0;
    std::uint32_t end_vertex = 0;
    std::vector<Triangle> triangles;     ///< Never empty. Neighbours in space are near in the list.
    std::vector<std::uint32_t> sources;  ///< The input triangle of each.
    std::vector<TriangleTree> tree;      ///< One, over `triangles` at rest.
    /// Of a piece: each deformer that moves it, with a box of those points in its own space.
    std::vector<std::pair<std::uint32_t, Box>> reaches;
};

struct SkinFace {
    int shell = 0;
    bool sheet = false;  ///< It has no inside, and faces away from its core.
    int bone = kNone;    ///< Of its region.
    /// The first of two vertices at the ends of its core: the axis of that region's skin.
    std::uint32_t core = 0;
};

/// A body and the pieces that it wears, over one list of vertices and of deformers. Caps and toon
/// outlines are left out, since they hide nothing.
struct DressedFigure {
    RiggedSurface vertices;  ///< It has no shells, and `rest` is the rest pose.
    /// The skin, whose faces look outward, then each piece, then the lids of those that have any.
    /// Lids hide skin, but nothing shows through them.
    std::vector<FigureLayer> layers;
    std::vector<SkinFace> faces;  ///< By the skin's triangles.
    std::vector<int> parents;     ///< By the body's nodes, as is `joints`.
    std::vector<Vec3> joints;     ///< At rest.
    /// What lengths that suit a person are multiplied by. It is above 1 for a larger body.
    double scale = 1;
};

constexpr std::size_t kSkinLayer = 0;

/// A piece whose deformers are nodes of the body. A rigid one's are set by the next two.
struct WornSurface {
    const RiggedSurface* surface = nullptr;
    int bone = kNone;
    Mat4 bone_from_item{1};
};

/// The skin and each piece must have a shell that is not a body's listed sheet.
[[nodiscard]] DressedFigure dress_figure(const Model& body, const RiggedSurface& skin,
                                         std::span<const WornSurface> pieces);

/// Whether `dress_figure` would find anything in a body's surface or a piece's.
[[nodiscard]] bool has_faces_to_dress(const RiggedSurface& surface, bool is_body);

/// A figure in one pose at a time, in the world. A layer is posed when it is first asked for.
class PosedFigure {
public:
    /// It starts at rest. `figure` must outlive it.
    explicit PosedFigure(const DressedFigure& figure);

    void set_pose(const Pose& pose);

    [[nodiscard]] const DressedFigure& figure() const { return figure_; }
    [[nodiscard]] const TriangleTree& tree(std::size_t layer);
    [[nodiscard]] TreeTriangle corners(std::size_t layer, std::uint32_t triangle) const;

    /// False only if a layer is nowhere on a line of this length. It poses no vertex.
    [[nodiscard]] bool may_meet(std::size_t layer, const Vec3& from, const Vec3& direction,
                                double length) const;

    /// Whether the pose scales a layer to under 2 mm across, as a clip that hides a piece does.
    [[nodiscard]] bool has_vanished(std::size_t layer) const;

    /// The point of a face's core that is nearest to `point`.
    [[nodiscard]] Vec3 core_near(std::uint32_t face, const Vec3& point) const;

private:
    [[nodiscard]] Vec3 position(std::uint32_t vertex) const;

    const DressedFigure& figure_;
    std::vector<glm::dmat4x3> matrices_;  ///< By deformer. Empty at rest.
    std::vector<Vec3> positions_;
    std::vector<std::vector<TriangleTree>> trees_;  ///< By layer: a copy, once it has moved.
    std::vector<bool> is_posed_;
    std::vector<Box> boxes_;  ///< By layer. Each holds a piece, and is empty at rest.
};

}  // namespace haft
