#pragma once

#include <span>

#include "geometry/image/texture_filter.h"
#include "geometry/render/facets.h"
#include "geometry/render/scene_material.h"

namespace haft {

/// Lights one face, at four points of the picture at once. The view is orthographic, so all that
/// depends on a pixel's size, such as the level of a map, is settled once for the face.
class FaceShader {
public:
    FaceShader(const Facets& facets, std::int32_t face);

    /// The lit, linear colours. `x` and `y` hold four positions for each of `lights`.
    void shade(const float* x, const float* y, std::span<simd::Vec3x4> lights) const;

    /// How much of the face is there, from 0 to 1. Its mesh must have a material.
    [[nodiscard]] simd::Float4 coverage(simd::Float4 x, simd::Float4 y) const;

private:
    using Float4 = simd::Float4;
    using Vec3x4 = simd::Vec3x4;

    /// Barycentric, of the second and third corners.
    struct Weights {
        Float4 second;
        Float4 third;
    };

    /// A value at the first corner, and how it changes to the others.
    template <class Value>
    struct Varying {
        Value first;
        Value to_second;
        Value to_third;

        [[nodiscard]] Value at(const Weights& weights) const {
            return first + to_second * weights.second + to_third * weights.third;
        }
    };

    template <class ValueAt>
    [[nodiscard]] static auto varying(const Triangle& triangle, const ValueAt& value_at);

    void take_material(const Facets& facets, std::int32_t face);
    [[nodiscard]] Weights weights_at(Float4 x, Float4 y) const;
    [[nodiscard]] Vec3x4 eye_from(Float4 x, Float4 y) const;
    [[nodiscard]] Float4 side_of(const Vec3x4& normal) const;
    [[nodiscard]] Vec3x4 normal_at(const Weights& weights) const;
    [[nodiscard]] Vec3x4 mapped_normal(const Weights& weights, const Vec3x4& normal,
                                       const Vec3x4& texel) const;
    void shade_plain(const float* x, const float* y, std::span<Vec3x4> lights) const;
    void shade_material(const float* x, const float* y, std::span<Vec3x4> lights) const;

    const SceneMesh& shown_;
    glm::vec2 picture_;  // Its size.
    glm::vec2 origin_;   // The first corner.
    glm::vec2 per_x_;    // How the weights change from one pixel to the next.
    glm::vec2 per_y_;
    Vec3f flat_;  // The normal that its winding gives. Directions are in the view's axes.
    Varying<Vec3x4> normal_;
    Varying<Vec3x4> color_;

    // The rest is set only where there is a material, and the axes where it has a normal map.
    Varying<Float4> alpha_;
    Varying<Float4> u_;
    Varying<Float4> v_;
    Varying<Vec3x4> tangent_;
    float handedness_ = 0;
    Vec3f image_up_{0};  // Where the mesh has no tangents.
    TextureFilter color_map_;
    TextureFilter normal_map_;
    TextureFilter surface_map_;
    TextureFilter occlusion_map_;
    TextureFilter emissive_map_;
};

}  // namespace haft
