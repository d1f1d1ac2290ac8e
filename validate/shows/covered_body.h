#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "asset/pairing/pairing.h"
#include "geometry/cover/coverage.h"
#include "validate/penetration/surface_cache.h"

namespace haft::validate {

/// A face of skin that one piece covers, wholly or in part.
struct CoveredFace {
    std::uint32_t layer = 0;
    std::uint32_t face = 0;
    std::uint32_t group = 0;
};

/// The covered faces that have one finding, and one limit.
struct CoverGroup {
    std::size_t layer = 0;
    int part = 0;            ///< Of the piece: the nearest at rest.
    int node = kNone;        ///< Whose mesh the skin is.
    int region = kNone;      ///< Where bones are told apart.
    std::vector<int> bones;  ///< Of the piece's `touches`, those that the skin belongs to.

    // NOLINTNEXTLINE(modernize-use-nullptr): the 0 is in the comparison that the compiler writes.
    auto operator<=>(const CoverGroup&) const = default;
};

/// A pairing's body in its gear, and the skin that each piece is meant to cover.
struct CoveredBody {
    DressedFigure figure;
    Coverage coverage;
    std::vector<Attachment> worn;    ///< By layer, counting from the first after the skin.
    std::vector<CoveredFace> faces;  ///< By layer, then in the skin's order.
    std::vector<CoverGroup> groups;

    [[nodiscard]] const Attachment& piece(std::size_t layer) const { return worn[layer - 1]; }
};

/// Whether skin that shows through an attachment can be a finding.
[[nodiscard]] bool must_cover(const Attachment& attachment);

/// Whether an attachment is always on the body, and so hides what is behind it.
[[nodiscard]] bool hides_skin(const Attachment& attachment);

/// For each piece that must cover skin, or for `only` alone, whether or not it must.
/// `region_of_bone` is empty where bones are not told apart. Nothing where no skin is covered.
[[nodiscard]] std::optional<CoveredBody> cover_body(const Pairing& pairing,
                                                    const SurfaceCache& prepared,
                                                    std::span<const int> region_of_bone = {},
                                                    const Attachment* only = nullptr);

/// `clip` is one of Model::clips, or kNone at rest.
[[nodiscard]] double shows_limit_mm(const Attachment& piece, const CoverGroup& group, int clip);

/// The node whose mesh has a body's triangle. Triangles are numbered through all its primitives.
[[nodiscard]] int node_of_triangle(const Model& model, std::size_t triangle);

}  // namespace haft::validate
