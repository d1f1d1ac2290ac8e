#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "asset/pairing/pairing.h"
#include "validate/penetration/surface_cache.h"
#include "validate/penetration/sweep/draw_path.h"
#include "validate/penetration/sweep/skin_tree.h"

namespace haft::validate {

/// An item's shells, each face labelled with its part.
struct ItemSurface {
    std::vector<Deformer> deformers;  ///< The item frame, then any joints of its rig.
    std::optional<DrawPath> draw;
    SkinTree tree;
    std::vector<Vec3> positions;
    std::vector<std::vector<Triangle>> shells;  ///< With their caps.
};

/// What sets one kind of a body's faces apart from another.
struct BodyLabel {
    int piece = kNone;  ///< The node whose mesh it is, or a garment's part.
    bool sheet = false;
    int region = kNone;      ///< As `region_of_each_bone` gives it, where bones are told apart.
    std::vector<int> bones;  ///< Those asked about that have a quarter or more of its weight.

    // NOLINTNEXTLINE(modernize-use-nullptr): the 0 is in the comparison that the compiler writes.
    auto operator<=>(const BodyLabel&) const = default;
    [[nodiscard]] bool is_under(int bone) const;
};

/// The shells of a body or of a garment on it, labelled for the hands and touches of one
/// attachment.
struct BodySurface {
    std::shared_ptr<const Model> model;  ///< Whose triangles they are.
    std::vector<Deformer> deformers;
    SkinTree tree;
    std::vector<BodyLabel> labels;
    std::vector<int> region_of_bone;  ///< Empty where bones are not told apart.
};

/// Every surface that some pairings need, each built once.
class Surfaces {
public:
    explicit Surfaces(std::span<const Pairing> pairings,
                      const SurfaceCache& prepared = SurfaceCache(), bool by_bone = false);

    /// Of any attachment but a garment.
    [[nodiscard]] const ItemSurface& item(const Attachment& attachment) const;
    [[nodiscard]] const BodySurface& body(const Body& body, const Attachment& attachment) const;
    [[nodiscard]] const BodySurface& garment(const Attachment& garment,
                                             const Attachment& attachment) const;
    [[nodiscard]] const SurfaceCache& prepared() const { return prepared_; }

private:
    using ByBones = std::map<std::vector<int>, BodySurface>;

    SurfaceCache prepared_;  ///< The trees refer to its surfaces.
    std::map<std::pair<const BakedItem*, bool>, ItemSurface> items_;
    std::map<const Body*, ByBones> bodies_;
    std::map<std::pair<const BakedItem*, const Skinning*>, ByBones> garments_;
};

/// The bone that moves a body's triangle most. Triangles are numbered through all its primitives.
[[nodiscard]] int bone_of_triangle(const Model& model, std::size_t triangle);

}  // namespace haft::validate
