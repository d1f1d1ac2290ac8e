#include "bake/texture/canvas.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include <glm/matrix.hpp>

#include "bake/texture/map_sizes.h"

namespace haft::bake {
namespace {

constexpr Rgba8 kFlatNormal{128, 128, 255, 255};
constexpr Rgba8 kNoLight{0, 0, 0, 255};

std::uint8_t map_byte(double fraction) {
    return static_cast<std::uint8_t>(fraction > 0 ? std::floor(std::min(fraction, 1.0) * 255 + 0.5)
                                                  : 0);
}

// By table, since there are tens of millions of them.
std::uint8_t srgb_ratio_byte(double part, double whole) {
    constexpr std::size_t kSteps = 16384;
    static const std::vector<std::uint8_t> table = [] {
        std::vector<std::uint8_t> bytes(kSteps + 1);
        for (std::size_t step = 0; step <= kSteps; ++step) {
            bytes[step] = map_byte(srgb_from_linear(static_cast<double>(step) / kSteps));
        }
        return bytes;
    }();
    if (part >= whole) {
        return table.back();
    }
    return part > 0 ? table[static_cast<std::size_t>(part / whole * kSteps)] : 0;
}

Rgba8 srgb_ratios(const Vec3& part, const Vec3& whole, double alpha) {
    return {srgb_ratio_byte(part.r, whole.r), srgb_ratio_byte(part.g, whole.g),
            srgb_ratio_byte(part.b, whole.b), map_byte(alpha)};
}

double strength_of(const Emission& emission) {
    return std::max({emission.brightest.r, emission.brightest.g, emission.brightest.b});
}

Texture filled_texture(int width, int height, const Rgba8& value) {
    return {width, height, std::vector(static_cast<std::size_t>(width) * height, value)};
}

Rgba8& texel_of(Texture& texture, int column, int row) {
    return texture.texels[static_cast<std::size_t>(row) * texture.width + column];
}

// For each index in a line, the nearest that is `wanted`, or kNone.
template <typename Wanted>
std::vector<int> nearest_wanted(int count, Wanted wanted) {
    std::vector<int> nearest(count, kNone);
    int last = kNone;
    for (int at = 0; at < count; ++at) {
        if (wanted(at)) {
            std::fill(nearest.begin() + (last == kNone ? 0 : (last + at + 1) / 2),
                      nearest.begin() + at, at);
            last = at;
        }
        nearest[at] = last;
    }
    return nearest;
}

TextureMap clamped_map(Texture texture) {
    return {.wrap_u = TextureWrap::kClamp,
            .wrap_v = TextureWrap::kClamp,
            .texture = std::make_shared<const Texture>(std::move(texture))};
}

// The film would give leather a white fringe and turn rough iron green, so only polished metal has
// it.
double film_weight(const Rgba8& surface) {
    return surface[2] / 255.0 * (1 - glm::smoothstep(0.3, 0.42, surface[1] / 255.0));
}

void set_film_map(Material& material, const Texture& surface) {
    if (!material.iridescent) {
        return;
    }
    // Any coarser than half, and filtering would reach past a chart's border.
    Texture film = filled_texture(surface.width / 2, surface.height / 2, kNoLight);
    for (int row = 0; row < film.height; ++row) {
        const Rgba8* upper = &surface.texels[std::size_t{2} * row * surface.width];
        const Rgba8* lower = upper + surface.width;
        for (int column = 0; column < film.width; ++column, upper += 2, lower += 2) {
            const std::uint8_t fraction = map_byte((film_weight(upper[0]) + film_weight(upper[1]) +
                                                    film_weight(lower[0]) + film_weight(lower[1])) /
                                                   4);
            texel_of(film, column, row) = {fraction, fraction, fraction, 255};
        }
    }
    material.film_map = clamped_map(std::move(film));
}

}  // namespace

Canvas::Canvas(int width, int height, std::size_t states, const Emission& emission)
    : emission_(emission),
      normals_(filled_texture(width, height, kFlatNormal)),
      light_(emission.energy > 0 ? filled_texture(width, height, kNoLight) : Texture{}),
      colors_(states, normals_),
      surfaces_(states, normals_) {}

void Canvas::paint_shared(int column, int row, const Mat3& frame, const MaterialSample& sample) {
    const Vec3& normal = sample.normal;
    const Vec3 tilted = normal - (sample.slope - normal * glm::dot(normal, sample.slope));
    if (tilted != frame[2] && std::abs(glm::determinant(frame)) > 1e-3) {
        // Engines that keep two channels rebuild a z that is never below 0.
        Vec3 local = glm::inverse(frame) * tilted;
        local.z = std::max(local.z, 1e-3);
        local = glm::normalize(local) * 0.5 + 0.5;
        texel_of(normals_, column, row) = {map_byte(local.x), map_byte(local.y), map_byte(local.z),
                                           255};
    }
    if (sample.light != Vec3(0)) {
        texel_of(light_, column, row) = srgb_ratios(sample.light, Vec3(strength_of(emission_)), 1);
    }
}

void Canvas::paint_state(std::size_t state, int column, int row, const Vec3& color,
                         const MaterialSample& sample) {
    texel_of(colors_[state], column, row) = srgb_ratios(sample.tone, color, sample.alpha);
    texel_of(surfaces_[state], column, row) = {
        map_byte(sample.occlusion), map_byte(sample.roughness), map_byte(sample.metal), 255};
}

void Canvas::fill_gaps(const TexelSurface& texels) {
    const int width = normals_.width;
    shown_ = texels.shown();
    std::vector<Texture*> maps;
    for (std::size_t state = 0; state < colors_.size(); ++state) {
        maps.insert(maps.end(), {&colors_[state], &surfaces_[state]});
    }
    std::vector<std::uint8_t> painted(normals_.height);
    tbb::parallel_for(0, normals_.height, [&](int row) {
        const std::vector<int> columns =
            nearest_wanted(width, [&](int column) { return texels.owner(column, row) != kNone; });
        painted[row] = columns[0] == kNone ? 0 : 1;
        for (Texture* map : maps) {
            for (int column = 0; column < width && painted[row] != 0; ++column) {
                texel_of(*map, column, row) = texel_of(*map, columns[column], row);
            }
        }
    });
    const std::vector<int> rows =
        nearest_wanted(normals_.height, [&](int row) { return painted[row] != 0; });
    for (Texture* map : maps) {
        for (int row = 0; row < normals_.height; ++row) {
            if (rows[row] != row && rows[row] != kNone) {
                std::copy_n(&texel_of(*map, 0, rows[row]), width, &texel_of(*map, 0, row));
            }
        }
    }
}

std::vector<Material> Canvas::materials(std::vector<Material> made) const {
    Material shared{.normal_map = clamped_map(normals_)};
    fold_flat_maps(shared, shown_);
    // The map has the hue, since some engines ignore the factor beside a map.
    if (const double strength = strength_of(emission_); strength > 0) {
        shared.emissive = Vec3(1);
        shared.emissive_strength = strength;
        shared.emissive_map = clamped_map(light_);
    }
    halve_if_unseen(shared, &Material::normal_map, shown_);
    halve_if_unseen(shared, &Material::emissive_map, shown_);
    tbb::parallel_for(std::size_t{0}, made.size(), [&](std::size_t state) {
        Material& material = made[state];
        material.roughness = material.metallic = 1;
        material.color_map = clamped_map(colors_[state]);
        material.surface_map = material.occlusion_map = clamped_map(surfaces_[state]);
        set_film_map(material, surfaces_[state]);
        fold_flat_maps(material, shown_);
        if (material.surface_map.texture && !material.occlusion_map.texture) {
            // Nothing reads red, and a JPEG packs it for nothing where it follows green.
            Texture surface = surfaces_[state];
            for (Rgba8& texel : surface.texels) {
                texel[0] = texel[1];
            }
            material.surface_map = clamped_map(std::move(surface));
        }
        halve_if_unseen(material, &Material::color_map, shown_);
        halve_if_unseen(material, &Material::surface_map, shown_);
        material.normal_map = shared.normal_map;
        material.emissive_map = shared.emissive_map;
        material.emissive = shared.emissive;
        material.emissive_strength = shared.emissive_strength;
    });
    return made;
}

}  // namespace haft::bake
