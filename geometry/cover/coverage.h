#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "geometry/cover/dressed_figure.h"

namespace haft {

/// A triangle within a face, by each corner's weights on the face's second and third vertices.
struct SkinPatch {
    std::uint32_t face = 0;
    std::array<glm::vec2, 3> corners{};

    [[nodiscard]] Vec2 centre() const { return Vec2(corners[0] + corners[1] + corners[2]) / 3.0; }
};

[[nodiscard]] inline Vec3 point_of_face(const TreeTriangle& face, const Vec2& weights) {
    return face[0] + weights.x * (face[1] - face[0]) + weights.y * (face[2] - face[0]);
}

/// In metres, on a person. Cloth that is further than this from skin does not cover it.
constexpr double kLoosestCloth = 0.25;

enum class Cover : std::uint8_t {
    kApart,    ///< The piece has nothing to do with it.
    kOpening,  ///< Bare skin beside what the piece covers, such as a wrist or a face.
    kHem,      ///< Covered, and so near an opening that the piece's rim may sink into it.
    kNarrow,   ///< As near an opening, but in the middle of a strap.
    kCovered,
};

struct PatchCover {
    Cover cover = Cover::kApart;
    /// Bare, but near the piece and on the limb that wears it, as a nose is in a hood.
    bool is_close = false;
    float gap = 0;  ///< Up to the piece's outermost layer, at rest. 0 where that is under the skin.
    /// Of a hem: a patch halfway to the opening, or else itself, and one twice as far from it.
    std::uint32_t outward = 0;
    std::uint32_t inward = 0;

    [[nodiscard]] bool is_covered() const { return cover >= Cover::kHem; }
    [[nodiscard]] bool may_show() const { return is_covered() || is_close; }
};

/// Which skin each piece is meant to cover, as docs/shows.md defines it from the rest pose.
struct Coverage {
    std::vector<SkinPatch> patches;          ///< None is over 15 mm long, on a person.
    std::vector<std::uint32_t> first_patch;  ///< By face, and one more.
    /// By layer, then by patch. Empty for the skin, and for a piece that need not cover any.
    std::vector<std::vector<PatchCover>> layers;
    std::vector<std::vector<std::int8_t>> cloak_sides;  ///< By layer, from `find_cloak_sides`.

    /// The patch of a face whose centre is nearest to `point`, with the face at `corners`.
    [[nodiscard]] std::uint32_t patch_near(std::uint32_t face, const TreeTriangle& corners,
                                           const Vec3& point) const;

    [[nodiscard]] bool covers(std::size_t layer, std::uint32_t face) const;

    /// The faces with any patch that may show through a piece, in order.
    [[nodiscard]] std::vector<std::uint32_t> faces_under(std::size_t layer) const;
};

/// For the pieces at these layers. It runs in parallel.
[[nodiscard]] Coverage find_coverage(const DressedFigure& figure,
                                     std::span<const std::size_t> layers);

}  // namespace haft
