#pragma once

#include <vector>

#include "geometry/image/texture.h"

namespace haft {

/// The patch of a texture that a pixel covers.
struct TexturePatch {
    Vec2 uv{0};
    Vec2 per_x{0};  ///< How the UV changes from one pixel to the next.
    Vec2 per_y{0};
};

enum class TexelCoding { kLinear, kSrgb };

/// Half as wide and high, rounded up. Each texel is the mean light of four.
[[nodiscard]] Texture halved_texture(const Texture& whole, TexelCoding coding);

/// A texture at every halving of its size, so that fine patterns average out from afar.
class Mipmaps {
public:
    /// `texture` has at least one texel. Only the wrapping and blending of `map` are used.
    Mipmaps(Texture texture, TextureMap map, TexelCoding coding);

    /// The mean of the patch, as linear values from 0 to 1.
    [[nodiscard]] Vec4 mean(const TexturePatch& patch) const;

private:
    [[nodiscard]] Vec4 at_level(const Vec2& uv, double level) const;

    std::vector<Texture> levels_;
    TextureMap map_;
    TexelCoding coding_;
};

}  // namespace haft
