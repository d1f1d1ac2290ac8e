#pragma once

#include <span>
#include <vector>

#include "asset/pairing/pairing.h"
#include "asset/recipe/recipe.h"

namespace haft::bake {

/// A time that a recipe gives may be rounded past a clip's end by this many seconds.
constexpr double kClipEndSlack = 0.0051;

/// The time as one of the clip's. Throws InputError where it lies outside the clip.
[[nodiscard]] double time_in_clip(const Located<double>& time, const Body& body, const Clip& clip);

/// The stretches that an entry's "clips" asks for, of those of `clips` that it does not take whole.
/// Throws InputError on a range that lies outside its clip.
[[nodiscard]] std::vector<ClipSpan> used_spans(const UsedRecipe& used, const Body& body,
                                               std::span<const int> clips);

}  // namespace haft::bake
