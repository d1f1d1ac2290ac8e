#pragma once

#include <array>
#include <optional>

#include "validate/penetration/kernels/kernels.h"

namespace haft::validate {

/// Where a patch is not yet proved shallow: that is, where the interpolation of every one of these
/// values at its corners is positive.
struct OpenRegion {
    std::array<Float3, kMostBlended> excesses;
    int count = 0;
};

/// What bounding a cell learned about how best to split it.
struct SplitAdvice {
    int side = 0;           ///< The one to cut, by the corner at which it starts.
    float fraction = 0.5F;  ///< How far along it.
    /// Where the cell reaches well outside its solid, a value at each corner whose interpolation
    /// is positive over the part that does.
    std::optional<Float3> clearance;
    OpenRegion open;
};

struct PatchPieces {
    std::array<Patch, 3> patches{};
    int count = 0;
};

/// Covers the open region of a patch with a copy of it that is scaled down, or with nothing.
[[nodiscard]] std::optional<Patch> shrink_patch(const Patch& patch, const OpenRegion& open);

/// Covers the open region with up to three smaller patches. `splits` is how many made the patch
/// itself.
[[nodiscard]] PatchPieces split_patch(const Patch& patch, const SplitAdvice& advice, int splits);

}  // namespace haft::validate
