#pragma once

#include <vector>

#include "bake/refit/layers.h"
#include "bake/refit/outer_skin.h"

namespace haft::bake::refit {

/// A connected part that is not cloth. None goes round a limb, as a strap does.
struct HardPart {
    std::vector<std::uint32_t> vertices;
    /// A plate is large, and has the same weights all over. Any small part is a buckle.
    bool is_plate = false;
};

/// `as_made` has each vertex as its author placed it, at the body's scale. Small parts that touch,
/// such as a buckle and the tip of its strap, are one.
[[nodiscard]] std::vector<HardPart> find_hard_parts(const Cloth& cloth,
                                                    std::span<const Vec3> as_made,
                                                    std::span<const LayerLink> links, double size);

/// How high over the skin a vertex of a plate should be at most.
struct PlateSeat {
    std::uint32_t vertex = 0;
    double height = 0;
};

/// For the vertices of plates that have no layer under them: the heights that they have now, less
/// what the whole plate could come down by.
[[nodiscard]] std::vector<PlateSeat> plate_seats(const Cloth& cloth, const OuterSkin& skin,
                                                 std::span<const HardPart> parts,
                                                 std::span<const LayerLink> links);

/// So a pauldron tilts over a sleeve that has grown, and does not rise off the arm.
[[nodiscard]] std::vector<Constraint> keep_seated(const Cloth& cloth, const OuterSkin& skin,
                                                  std::span<const PlateSeat> seats);

/// Gives the parts back their shapes, and adds them to the cloth's rigid parts. A buckle keeps its
/// size too, and a plate takes the size that fits.
void restore_hard_parts(Cloth& cloth, std::span<const HardPart> parts,
                        std::span<const Vec3> as_made);

/// Gives all the vertices of each part the same weights, so that it is rigid in motion too: for a
/// buckle the mean of its own, and for a plate that of `before`.
void weigh_hard_parts(Cloth& cloth, std::span<const HardPart> parts,
                      std::span<const BoneWeights> before);

}  // namespace haft::bake::refit
