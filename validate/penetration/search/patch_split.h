#pragma once

#include <array>
#include <optional>

#include "validate/penetration/kernels/kernels.h"

namespace haft::validate {

/// What bounding a cell learned about how best to split it.
struct SplitAdvice {
    int side = 0;           ///< The one to cut, by the corner at which it starts.
    float fraction = 0.5F;  ///< How far along it.
    /// Where the cell reaches well outside its solid, a value at each corner whose interpolation
    /// is positive over the part that does.
    std::optional<Float3> clearance;
};

struct PatchPieces {
    std::array<Patch, 3> patches{};
    int count = 0;
};

/// Covers a patch with two or three smaller ones. `splits` is how many made the patch itself.
[[nodiscard]] PatchPieces split_patch(const Patch& patch, const SplitAdvice& advice, int splits);

}  // namespace haft::validate
