#include "geometry/render/visibility.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "geometry/render/face_shader.h"

namespace haft {
namespace {

// Few enough rows that their samples stay in the processor's cache.
constexpr int kBandRows = 16;

/// The three things that a sample can see, for some rows.
struct RasterLayers {
    SampleBand solid;
    SampleBand veil;    // See-through meshes.
    SampleBand hidden;  // Meshes that show through. A later one covers an earlier.
};

std::vector<std::vector<std::int32_t>> faces_by_band(const Facets& facets) {
    const int height = facets.camera().height;
    std::vector<std::vector<std::int32_t>> bands((height + kBandRows - 1) / kBandRows);
    const auto band_at = [&](float y) {
        return static_cast<int>(std::clamp(y, 0.0F, static_cast<float>(height - 1))) / kBandRows;
    };
    for (std::int32_t face = 0; face < facets.count(); ++face) {
        const auto [a, b, c] = facets.corners(face);
        const int last = band_at(std::max(a.y, std::max(b.y, c.y)));
        for (int band = band_at(std::min(a.y, std::min(b.y, c.y))); band <= last; ++band) {
            bands[band].push_back(face);
        }
    }
    return bands;
}

void draw_band(RasterLayers& layers, int top, const Facets& facets,
               std::span<const std::int32_t> faces) {
    for (SampleBand* band : {&layers.solid, &layers.veil, &layers.hidden}) {
        band->restart(top);
    }
    for (const std::int32_t face : faces) {
        const SceneMesh& mesh = facets.mesh(face);
        SampleBand& layer = mesh.opacity < 1 ? layers.veil : layers.solid;
        const bool has_holes =
            mesh.material && mesh.material->factors.alpha_mode != AlphaMode::kOpaque;
        if (mesh.opacity > 0 && has_holes) {
            const FaceShader shader(facets, face);
            layer.draw_partly(facets.corners(face), face, [&](simd::Float4 x, simd::Float4 y) {
                return shader.coverage(x, y);
            });
        } else if (mesh.opacity > 0) {
            layer.draw(facets.corners(face), face);
        }
        if (mesh.shows_through > 0) {
            layers.hidden.draw(facets.corners(face), face, facets.first_of_mesh(face));
        }
    }
}

void add_pixel_run(Visibility& seen, std::int32_t face, PixelRun run) {
    run.earlier = std::exchange(seen.last_runs[face], static_cast<std::int32_t>(seen.runs.size()));
    seen.runs.push_back(run);
}

/// One layer's samples of a pixel.
struct LayerSamples {
    simd::Int4 faces;
    simd::Int4 shown;
};

// Gives each face of a layer its share of the light that is `left` at its samples, and takes that
// from it. The share is its mesh's `strength`, or all where that is null.
void lay_samples(Visibility& seen, const Facets& facets, const LayerSamples& layer,
                 double SceneMesh::*strength, simd::Float4& left) {
    const MixedPixel& pixel = seen.mixed.back();
    for (int waiting = simd::bits(layer.shown); waiting != 0;) {
        const std::int32_t face = layer.faces[std::countr_zero(static_cast<unsigned>(waiting))];
        const simd::Int4 own = layer.shown & (layer.faces == face);
        simd::Float4 taken = simd::select(own, left, simd::Float4{});
        if (strength != nullptr) {
            taken *= static_cast<float>(facets.mesh(face).*strength);
        }
        add_pixel_run(seen, face,
                      {.x = pixel.x,
                       .y = pixel.y,
                       .mixed = static_cast<std::int32_t>(seen.mixed.size() - 1),
                       .share = simd::sum(taken),
                       .solid = strength == nullptr});
        left -= taken;
        waiting &= ~simd::bits(own);
    }
}

void add_visible_row(Visibility& seen, const Facets& facets, const RasterLayers& layers, int y) {
    const PixelSamples* const solid = layers.solid.row(y);
    const PixelSamples* const veil = layers.veil.row(y);
    const PixelSamples* const hidden = layers.hidden.row(y);
    float* const depths = &seen.depths[static_cast<std::size_t>(y) * facets.camera().width];
    PixelSpan overlaid = layers.veil.drawn(y);
    overlaid.add(layers.hidden.drawn(y));
    PixelSpan span = seen.solid_spans[y] = layers.solid.drawn(y);
    span.add(overlaid);
    const auto veiled = [&](int x) { return veil[x].depths > solid[x].depths; };
    const auto shows_through = [&](int x) {
        return (hidden[x].faces != kNone) & (hidden[x].faces != solid[x].faces);
    };
    const auto shows_only = [&](int x, std::int32_t face) {
        return !simd::any(solid[x].faces != face) && (x < overlaid.left || x >= overlaid.right ||
                                                      !simd::any(veiled(x) | shows_through(x)));
    };
    for (int x = span.left; x < span.right;) {
        const int first = x;
        const std::int32_t face = solid[x].faces[0];
        for (; x < span.right && shows_only(x, face); ++x) {
            depths[x] = solid[x].depths[0];
        }
        if (x == first) {
            depths[x] = solid[x].depths[0];
            seen.mixed.push_back({x, y});
            simd::Float4 left = simd::splat(1.0F / simd::kWidth);
            if (x >= overlaid.left && x < overlaid.right) {
                lay_samples(seen, facets, {hidden[x].faces, shows_through(x)},
                            &SceneMesh::shows_through, left);
                lay_samples(seen, facets, {veil[x].faces, veiled(x)}, &SceneMesh::opacity, left);
            }
            lay_samples(seen, facets, {solid[x].faces, solid[x].faces != kNone}, nullptr, left);
            seen.mixed.back().backdrop = simd::sum(left);
            ++x;
        } else if (face != kNone) {
            add_pixel_run(seen, face, {.x = first, .y = y, .length = x - first});
        }
    }
}

}  // namespace

Visibility visible_faces(const Facets& facets) {
    const int width = facets.camera().width;
    const int height = facets.camera().height;
    const std::size_t pixels = static_cast<std::size_t>(width) * height;
    Visibility seen{.depths = std::vector(pixels + simd::kWidth, kFarthest),
                    .solid_spans = std::vector<PixelSpan>(height),
                    .last_runs = std::vector<std::int32_t>(facets.count(), kNone)};
    seen.runs.reserve(pixels / 2);
    seen.mixed.reserve(pixels / 4);
    const std::vector<std::vector<std::int32_t>> bands = faces_by_band(facets);
    RasterLayers layers{{width, kBandRows}, {width, kBandRows}, {width, kBandRows}};
    for (int y = 0; y < height; ++y) {
        if (y % kBandRows == 0) {
            draw_band(layers, y, facets, bands[y / kBandRows]);
        }
        add_visible_row(seen, facets, layers, y);
    }
    return seen;
}

}  // namespace haft
