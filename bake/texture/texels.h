#pragma once

#include <cstdint>
#include <vector>

#include "bake/texture/unwrap/atlas.h"

namespace haft::bake {

/// The surface at a texel, as a renderer interpolates it.
struct SurfacePoint {
    std::uint32_t triangle = 0;
    Vec3 weights{0};  ///< Of its corners, at the nearest point that is on it.
    /// In a chart's border it runs on past the triangle's edge, so that a pattern does too.
    Vec3 position{0};
    Mat3 frame{1};          ///< Its tangent, bitangent and normal, as glTF defines them.
    double texel_size = 0;  ///< In metres. A pattern finer than this should fade out.

    [[nodiscard]] const Vec3& normal() const { return frame[2]; }
};

/// An attribute of a mesh's vertices, at a point of one of its triangles.
template <typename Value>
[[nodiscard]] Value blended_at(const std::vector<Value>& values, const Triangle& triangle,
                               const Vec3& weights) {
    return values[triangle[0]] * weights.x + values[triangle[1]] * weights.y +
           values[triangle[2]] * weights.z;
}

/// The tangent, bitangent and normal at a point of a mesh that has tangents.
[[nodiscard]] Mat3 tangent_frame(const Mesh& mesh, const Triangle& triangle, const Vec3& weights);

/// Finds the surface behind each texel of an atlas, which must outlive it.
class TexelSurface {
public:
    explicit TexelSurface(const Atlas& atlas);

    /// The triangle that covers the texel, or else is nearest within its border, or kNone.
    [[nodiscard]] std::int32_t owner(int column, int row) const {
        return owners_[static_cast<std::size_t>(row) * atlas_.width + column];
    }

    /// For each texel, 1 if it is on a triangle or next to one, and otherwise 0.
    [[nodiscard]] const std::vector<std::uint8_t>& shown() const { return shown_; }

    /// Only for a texel that has an owner.
    [[nodiscard]] SurfacePoint at(int column, int row) const;

private:
    const Atlas& atlas_;
    std::vector<std::int32_t> owners_;
    std::vector<std::uint8_t> shown_;
};

}  // namespace haft::bake
