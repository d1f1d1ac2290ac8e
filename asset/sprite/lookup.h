#pragma once

#include <string>
#include <vector>

#include "asset/sprite/sprite_recipe.h"

// From what a recipe writes to a sprite's frames and ticks.
namespace haft {

/// Empty for a frame of several tiles.
[[nodiscard]] std::string frame_name(const Sprite& sprite, int frame);

/// The frames whose names, with or without their extension, match. They are in the order of those
/// names, with "run_2" before "run_10".
[[nodiscard]] std::vector<int> frames_matching(const Sprite& sprite, const std::string& glob);

/// At least one frame. Throws InputError where there is none, at `where` for a number.
[[nodiscard]] std::vector<int> chosen_frames(const Sprite& sprite, const FrameChoice& choice,
                                             const Where& where);

/// The tick on which a step starts. One past the last step gives the sequence's length.
[[nodiscard]] double step_start(const Sequence& sequence, std::size_t step);

/// The step that shows on a tick. The last one lasts.
[[nodiscard]] std::size_t step_on_tick(const Sequence& sequence, double tick);

/// Throws InputError for an event that the animation's front sequence lacks, and for a tick past
/// its end.
[[nodiscard]] double tick_of(const SequenceMoment& moment, const Sequence& sequence,
                             const std::string& animation);

}  // namespace haft
