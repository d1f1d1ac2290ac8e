#pragma once

#include <vector>

#include "geometry/image/texture.h"

namespace haft {

enum class TexelCoding { kLinear, kSrgb };

/// Half as wide and high, rounded up. Each texel is the mean light of four.
[[nodiscard]] Texture halved_texture(const Texture& whole, TexelCoding coding);

/// A texture at every halving of its size, so that fine patterns average out from afar.
struct Mipmaps {
    /// `texture` has at least one texel. Only the wrapping and blending of `map` are used.
    Mipmaps(Texture texture, const TextureMap& map, TexelCoding texel_coding);

    std::vector<Texture> levels;
    TextureWrap wrap_u;
    TextureWrap wrap_v;
    bool nearest;
    TexelCoding coding;
};

}  // namespace haft
