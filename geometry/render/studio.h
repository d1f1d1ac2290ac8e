#pragma once

#include "geometry/math/simd.h"

// The lights, in the view's axes: x right, y up and z at the eye. Normals have unit length and
// colours are linear.
namespace haft::studio {

using simd::Float4;
using simd::splat;
using simd::Vec3x4;

constexpr glm::vec3 kKey(-0.48F, 0.64F, 0.60F);
constexpr glm::vec3 kFill(0.80F, -0.10F, 0.59F);
constexpr glm::vec3 kRim(0.62F, 0.50F, -0.60F);

[[nodiscard]] inline Vec3x4 rgb(float red, float green, float blue) {
    return {splat(red), splat(green), splat(blue)};
}

[[nodiscard]] inline Float4 smooth(Float4 fraction) {
    fraction = simd::saturate(fraction);
    return fraction * fraction * (3.0F - 2.0F * fraction);
}

[[nodiscard]] inline Float4 facing(const Vec3x4& normal, const glm::vec3& light) {
    return simd::positive(dot(normal, splat(light)));
}

[[nodiscard]] inline Float4 brightest(const Vec3x4& color) {
    return simd::max(color.x, simd::max(color.y, color.z));
}

[[nodiscard, gnu::always_inline]] inline Vec3x4 matte(const Vec3x4& color, const Vec3x4& normal) {
    const Float4 key = facing(normal, kKey);
    const Float4 rim = facing(normal, kRim);
    const Vec3x4 light = rgb(0.15F, 0.16F, 0.19F) + 0.06F * normal.y +
                         rgb(1.0F, 0.95F, 0.86F) * (key * (0.45F + 0.45F * key)) +
                         rgb(0.20F, 0.23F, 0.29F) * facing(normal, kFill);
    // A little light that ignores the colour keeps the form of what is black.
    return color * light + rgb(0.20F, 0.23F, 0.28F) * (rim * rim) + 0.025F * key * key * key;
}

/// What a mirror shows: a bright sky, a dark floor and three soft boxes, which `blur` spreads.
/// `eye` points at the viewer.
[[nodiscard, gnu::always_inline]] inline Vec3x4 room(const Vec3x4& normal, const Vec3x4& eye,
                                                     Float4 blur) {
    const Vec3x4 ray = normal * (2.0F * dot(normal, eye)) - eye;
    const auto box = [&](const glm::vec3& toward, float edge) {
        return smooth((dot(ray, splat(toward)) - edge + blur) / (0.95F - edge + blur));
    };
    const Float4 sky = smooth((ray.y - 0.3F * ray.x + 0.45F + blur) / (0.8F + 2.0F * blur));
    return mix(rgb(0.07F, 0.07F, 0.08F), rgb(0.46F, 0.52F, 0.62F), sky) +
           (0.75F * box(kKey, 0.62F) + 0.40F * box(kFill, 0.75F) + 0.50F * box(kRim, 0.70F)) /
               (1.0F + 2.0F * blur);
}

/// Dark colours shade as matte.
[[nodiscard, gnu::always_inline]] inline Vec3x4 metal(const Vec3x4& color, const Vec3x4& normal,
                                                      const Vec3x4& eye) {
    const Vec3x4 mirrored = color * (room(normal, eye, Float4{}) + 0.16F * facing(normal, kKey));
    return mix(matte(color, normal), mirrored, smooth(4.0F * (brightest(color) - 0.15F)));
}

/// For glTF's material.
[[nodiscard, gnu::always_inline]] inline Vec3x4 physical(const Vec3x4& color, Float4 metallic,
                                                         Float4 roughness, const Vec3x4& normal,
                                                         const Vec3x4& eye) {
    const Vec3x4 seen = room(normal, eye, 1.2F * roughness * roughness);
    const Vec3x4 mirrored = color * (seen + 0.16F * facing(normal, kKey));
    const Vec3x4 painted = matte(color, normal) + seen * (0.05F * (1.0F - roughness));
    return mix(painted, mirrored, metallic * smooth(5.0F * brightest(color)));
}

}  // namespace haft::studio
