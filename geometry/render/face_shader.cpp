#include "geometry/render/face_shader.h"

#include "geometry/render/studio.h"

namespace haft {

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
    tangent_ = {.first = simd::splat(axis(1))};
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

[[gnu::always_inline]] inline simd::Vec3x4 FaceShader::plain_light(Float4 x, Float4 y) const {
    const Weights weights = weights_at(x, y);
    const Vec3x4 color = color_.at(weights);
    if (shown_.shading == Shading::kUnlit) {
        return color;
    }
    Vec3x4 normal = normal_at(weights);
    normal = normal * side_of(normal);
    return shown_.shading == Shading::kMatte ? studio::matte(color, normal)
                                             : studio::metal(color, normal, eye_from(x, y));
}

[[gnu::always_inline]] inline simd::Vec3x4 FaceShader::material_light(Float4 x, Float4 y) const {
    const SceneMaterial& material = *shown_.material;
    const Material& factors = material.factors;
    const Weights weights = weights_at(x, y);
    const Float4 u = u_.at(weights);
    const Float4 v = v_.at(weights);
    const auto mean_or_white = [&](const TextureFilter& map) {
        return map ? map.color(u, v) : simd::splat(Vec3f(1));
    };
    const Vec3x4 color = color_.at(weights) * mean_or_white(color_map_);
    const Vec3x4 glow = simd::splat(Vec3f(factors.emissive * factors.emissive_strength)) *
                        mean_or_white(emissive_map_);
    if (shown_.shading == Shading::kUnlit) {
        return color + glow;
    }
    const Vec3x4 surface = mean_or_white(surface_map_);
    const Float4 open =
        material.occlusion == material.surface ? surface.x : mean_or_white(occlusion_map_).x;
    Vec3x4 normal = normal_at(weights);
    const Float4 side = side_of(normal);
    if (normal_map_) {
        normal = mapped_normal(weights, normal, normal_map_.color(u, v));
    }
    const Vec3x4 light = studio::physical(color, static_cast<float>(factors.metallic) * surface.z,
                                          static_cast<float>(factors.roughness) * surface.y,
                                          normal * side, eye_from(x, y));
    return light * (1.0F + (open - 1.0F) * static_cast<float>(factors.occlusion_strength)) + glow;
}

void FaceShader::shade(const float* x, const float* y, std::span<Vec3x4> lights) const {
    for (Vec3x4& light : lights) {
        light = shown_.material ? material_light(simd::load(x), simd::load(y))
                                : plain_light(simd::load(x), simd::load(y));
        x += simd::kWidth;
        y += simd::kWidth;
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
