#include "geometry/render/face_shader.h"

#include <algorithm>
#include <array>

#include "geometry/render/studio.h"

namespace haft {
namespace {

// Each step of shading runs over this many before the next. One pixel's steps wait on each other,
// and in short loops the processor overlaps those of several.
constexpr std::size_t kStageFours = 32;

template <class Value>
using Stage = std::array<Value, kStageFours>;

simd::Float4 four_of(const float* values, std::size_t at) {
    return simd::load(values + at * simd::kWidth);
}

}  // namespace

template <class ValueAt>
auto FaceShader::varying(const Triangle& triangle, const ValueAt& value_at) {
    const auto first = value_at(triangle[0]);
    return Varying<decltype(simd::splat(first))>{simd::splat(first),
                                                 simd::splat(value_at(triangle[1]) - first),
                                                 simd::splat(value_at(triangle[2]) - first)};
}

FaceShader::FaceShader(const Facets& facets, std::int32_t face)
    : shown_(facets.mesh(face)), picture_(facets.camera().width, facets.camera().height) {
    const auto [a, b, c] = facets.corners(face);
    const Vec3f to_b = b - a;
    const Vec3f to_c = c - a;
    const Vec3f area = glm::cross(to_b, to_c);
    origin_ = glm::vec2(a);
    per_x_ = glm::vec2(to_c.y, -to_b.y) / area.z;
    per_y_ = glm::vec2(-to_c.x, to_b.x) / area.z;
    flat_ = glm::normalize(Vec3f(-area.x, area.y, -area.z));  // The picture's y runs down.

    const Mesh& mesh = shown_.mesh;
    const Triangle triangle = facets.triangle(face);
    normal_ = varying(triangle, [&](std::uint32_t vertex) {
        return mesh.normals.empty() ? flat_ : Vec3f(facets.view() * mesh.normals[vertex]);
    });
    const Vec3 tint =
        shown_.color * (shown_.material ? Vec3(shown_.material->factors.base_color) : Vec3(1));
    color_ = varying(triangle, [&](std::uint32_t vertex) {
        return Vec3f(mesh.colors.empty() ? tint : tint * Vec3(mesh.colors[vertex]));
    });
    if (shown_.material) {
        take_material(facets, face);
    }
}

void FaceShader::take_material(const Facets& facets, std::int32_t face) {
    const Mesh& mesh = shown_.mesh;
    const SceneMaterial& material = *shown_.material;
    const Triangle triangle = facets.triangle(face);
    const auto uv = [&](std::uint32_t vertex) {
        return mesh.uvs.empty() ? glm::vec2(0) : glm::vec2(mesh.uvs[vertex]);
    };
    u_ = varying(triangle, [&](std::uint32_t vertex) { return uv(vertex).x; });
    v_ = varying(triangle, [&](std::uint32_t vertex) { return uv(vertex).y; });
    alpha_ = varying(triangle, [&](std::uint32_t vertex) {
        return static_cast<float>(material.factors.base_color.a *
                                  (mesh.colors.empty() ? 1 : mesh.colors[vertex].a));
    });
    const glm::mat2 uv_from_weights(uv(triangle[1]) - uv(triangle[0]),
                                    uv(triangle[2]) - uv(triangle[0]));
    const auto set_filter = [&](TextureFilter& filter, const std::shared_ptr<const Mipmaps>& map) {
        if (map) {
            filter = {*map, uv_from_weights * per_x_, uv_from_weights * per_y_};
        }
    };
    set_filter(color_map_, material.color);
    set_filter(surface_map_, material.surface);
    set_filter(emissive_map_, material.emissive);
    if (material.occlusion != material.surface) {
        set_filter(occlusion_map_, material.occlusion);
    }
    if (!material.normal || mesh.uvs.empty()) {
        return;
    }
    set_filter(normal_map_, material.normal);
    if (!mesh.tangents.empty()) {
        tangent_ = varying(triangle, [&](std::uint32_t vertex) {
            return Vec3f(facets.view() * Vec3(mesh.tangents[vertex]));
        });
        handedness_ = static_cast<float>(glm::sign(mesh.tangents[triangle[0]].w));
        return;
    }
    const auto [a, b, c] = facets.corners(face);
    const Vec3f signs = Vec3f(1, -1, 1) * glm::sign(glm::determinant(uv_from_weights));
    const auto axis = [&](int across) {
        return signs *
               ((b - a) * uv_from_weights[1][across] - (c - a) * uv_from_weights[0][across]);
    };
    tangent_ = {simd::splat(axis(1)), simd::splat(Vec3f(0)), simd::splat(Vec3f(0))};
    image_up_ = axis(0);
}

// A pixel's middle may lie just outside a face that holds one of its samples. There, an atlas has
// some other part of the surface.
[[gnu::always_inline]] inline FaceShader::Weights FaceShader::weights_at(Float4 x, Float4 y) const {
    const Float4 second = (x - origin_.x) * per_x_.x + (y - origin_.y) * per_y_.x;
    const Float4 third = (x - origin_.x) * per_x_.y + (y - origin_.y) * per_y_.y;
    const Float4 scale = 1.0F / (simd::positive(1.0F - second - third) + simd::positive(second) +
                                 simd::positive(third));
    return {simd::positive(second * scale), simd::positive(third * scale)};
}

// Reflections are taken as from an eye nearby, or a flat blade would be one flat colour.
[[gnu::always_inline]] inline simd::Vec3x4 FaceShader::eye_from(Float4 x, Float4 y) const {
    return simd::normalize(
        {picture_.x / 2 - x, y - picture_.y / 2, simd::splat(1.5F * picture_.y)});
}

// -1 where the normal is of the side that is turned away, and otherwise 1.
[[gnu::always_inline]] inline simd::Float4 FaceShader::side_of(const Vec3x4& normal) const {
    return simd::select(dot(normal, simd::splat(flat_)) * flat_.z < 0.0F, simd::splat(-1.0F),
                        simd::splat(1.0F));
}

[[gnu::always_inline]] inline simd::Vec3x4 FaceShader::normal_at(const Weights& weights) const {
    Vec3x4 normal = normal_.at(weights);
    if (const simd::Int4 lost = ~(dot(normal, normal) > 1e-6F); simd::any(lost)) {
        normal = {simd::select(lost, simd::splat(flat_.x), normal.x),
                  simd::select(lost, simd::splat(flat_.y), normal.y),
                  simd::select(lost, simd::splat(flat_.z), normal.z)};
    }
    return simd::normalize(normal);
}

simd::Vec3x4 FaceShader::mapped_normal(const Weights& weights, const Vec3x4& normal,
                                       const Vec3x4& texel) const {
    Vec3x4 along = tangent_.at(weights);
    Vec3x4 up = simd::splat(image_up_);
    if (shown_.mesh.tangents.empty()) {
        along = simd::normalize(along - normal * dot(along, normal));
        up = simd::normalize(up - normal * dot(up, normal));
    } else {
        along = simd::normalize(along);
        up = cross(normal, along) * simd::splat(handedness_);
    }
    const auto scale = static_cast<float>(shown_.material->factors.normal_scale);
    return simd::normalize(along * ((texel.x - 0.5F) * scale) + up * ((texel.y - 0.5F) * scale) +
                           normal * (texel.z - 0.5F));
}

void FaceShader::shade_plain(const float* x, const float* y, std::span<Vec3x4> lights) const {
    Stage<Vec3x4> normals;
    for (std::size_t at = 0; at < lights.size(); ++at) {
        const Weights weights = weights_at(four_of(x, at), four_of(y, at));
        lights[at] = color_.at(weights);
        const Vec3x4 normal = normal_at(weights);
        normals[at] = normal * side_of(normal);
    }
    for (std::size_t at = 0; at < lights.size() && shown_.shading != Shading::kUnlit; ++at) {
        lights[at] =
            shown_.shading == Shading::kMatte
                ? studio::matte(lights[at], normals[at])
                : studio::metal(lights[at], normals[at], eye_from(four_of(x, at), four_of(y, at)));
    }
}

void FaceShader::shade_material(const float* x, const float* y, std::span<Vec3x4> lights) const {
    const Material& factors = shown_.material->factors;
    const std::size_t count = lights.size();
    Stage<Weights> weights;
    Stage<Float4> u{};
    Stage<Float4> v{};
    for (std::size_t at = 0; at < count; ++at) {
        weights[at] = weights_at(four_of(x, at), four_of(y, at));
        u[at] = u_.at(weights[at]);
        v[at] = v_.at(weights[at]);
        lights[at] = color_.at(weights[at]);
    }
    Stage<Vec3x4> texels;
    const auto read = [&](const TextureFilter& map) {
        if (map) {
            map.read_colors(u.data(), v.data(), std::span(texels).first(count));
        }
        return [&texels, is_mapped = static_cast<bool>(map)](std::size_t at) {
            return is_mapped ? texels[at] : simd::splat(Vec3f(1));
        };
    };
    const auto color = read(color_map_);
    for (std::size_t at = 0; at < count; ++at) {
        lights[at] = lights[at] * color(at);
    }
    if (shown_.shading != Shading::kUnlit) {
        Stage<Vec3x4> normals;
        Stage<Vec3x4> eyes;
        const auto bump = read(normal_map_);
        for (std::size_t at = 0; at < count; ++at) {
            const Vec3x4 normal = normal_at(weights[at]);
            normals[at] = (normal_map_ ? mapped_normal(weights[at], normal, bump(at)) : normal) *
                          side_of(normal);
            eyes[at] = eye_from(four_of(x, at), four_of(y, at));
        }
        const auto surface = read(surface_map_);
        const auto metallic = static_cast<float>(factors.metallic);
        const auto roughness = static_cast<float>(factors.roughness);
        for (std::size_t at = 0; at < count; ++at) {
            lights[at] = studio::physical(lights[at], metallic * surface(at).z,
                                          roughness * surface(at).y, normals[at], eyes[at]);
        }
        if (shown_.material->occlusion) {
            // Without a filter of its own, it shares the surface's map.
            const auto open = occlusion_map_ ? read(occlusion_map_) : surface;
            const auto strength = static_cast<float>(factors.occlusion_strength);
            for (std::size_t at = 0; at < count; ++at) {
                lights[at] = lights[at] * (1.0F + (open(at).x - 1.0F) * strength);
            }
        }
    }
    if (const Vec3f emitted(factors.emissive * factors.emissive_strength); emitted != Vec3f(0)) {
        const auto glow = read(emissive_map_);
        for (std::size_t at = 0; at < count; ++at) {
            lights[at] = lights[at] + simd::splat(emitted) * glow(at);
        }
    }
}

void FaceShader::shade(const float* x, const float* y, std::span<Vec3x4> lights) const {
    const auto shade_some =
        shown_.material ? &FaceShader::shade_material : &FaceShader::shade_plain;
    for (std::size_t at = 0; at < lights.size(); at += kStageFours) {
        (this->*shade_some)(x + at * simd::kWidth, y + at * simd::kWidth,
                            lights.subspan(at, std::min(kStageFours, lights.size() - at)));
    }
}

simd::Float4 FaceShader::coverage(Float4 x, Float4 y) const {
    const Material& factors = shown_.material->factors;
    const Weights weights = weights_at(x, y);
    Float4 alpha = alpha_.at(weights);
    if (color_map_) {
        alpha *= color_map_.alpha(u_.at(weights), v_.at(weights));
    }
    return factors.alpha_mode == AlphaMode::kMask
               ? simd::select(alpha >= static_cast<float>(factors.alpha_cutoff), simd::splat(1.0F),
                              Float4{})
               : alpha;
}

}  // namespace haft
