#pragma once

#include <span>
#include <string>

#include "asset/sprite/baked_sprite.h"
#include "geometry/image/image.h"

namespace haft::validate {

/// Each of `frames` that draws something, enlarged between rulers of its pixels, with its number,
/// its name and its grip. Where frames are made of several tiles, those tiles follow.
[[nodiscard]] Image draw_numbered_frames(const BakedSprite& baked, std::span<const int> frames,
                                         const std::string& title);

}  // namespace haft::validate
