#pragma once

#include <span>

#include "geometry/image/mipmaps.h"
#include "geometry/math/simd.h"

namespace haft {

/// Reads the means of patches of one shape from a texture, four at once, as values from 0 to 1.
class TextureFilter {
public:
    /// Of no texture.
    TextureFilter() = default;

    /// `per_x` and `per_y` are how the UV changes from one pixel to the next.
    TextureFilter(const Mipmaps& mipmaps, const glm::vec2& per_x, const glm::vec2& per_y);

    explicit operator bool() const { return mipmaps_ != nullptr; }

    /// Linear, whatever the texture's coding. `u` and `v` have as many as `colors`.
    void read_colors(const simd::Float4* u, const simd::Float4* v,
                     std::span<simd::Vec3x4> colors) const;

    [[nodiscard]] simd::Float4 alpha(simd::Float4 u, simd::Float4 v) const;

private:
    struct Channels;
    [[nodiscard]] Channels read(simd::Float4 u, simd::Float4 v) const;
    [[nodiscard]] Channels sums(simd::Float4 u, simd::Float4 v) const;

    const Mipmaps* mipmaps_ = nullptr;
    const Texture* level_ = nullptr;
    int reads_ = 1;
    glm::vec2 stride_{0};  // From one read to the next.
};

}  // namespace haft
