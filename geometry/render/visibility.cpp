#include "geometry/render/visibility.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "geometry/render/face_shader.h"

namespace haft {
namespace {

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

void draw_face(SampleBand& layer, const Facets& facets, std::int32_t face) {
    const SceneMesh& mesh = facets.mesh(face);
    if (mesh.material && mesh.material->factors.alpha_mode != AlphaMode::kOpaque) {
        const FaceShader shader(facets, face);
        layer.draw_partly(facets.corners(face), face,
                          [&](simd::Float4 x, simd::Float4 y) { return shader.coverage(x, y); });
    } else {
        layer.draw(facets.corners(face), face);
    }
}

void draw_band(RasterLayers& layers, int top, const Facets& facets,
               std::span<const std::int32_t> faces) {
    for (SampleBand* band : {&layers.solid, &layers.veil, &layers.hidden}) {
        band->restart(top);
    }
    // An open mesh shows its back, so none can be culled. But most lie behind a front, and are
    // quickly seen to once the fronts are drawn.
    std::vector<std::int32_t> backs;
    backs.reserve(faces.size());
    for (const std::int32_t face : faces) {
        const SceneMesh& mesh = facets.mesh(face);
        const auto [a, b, c] = facets.corners(face);
        if (mesh.opacity >= 1 && (b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x)) {
            backs.push_back(face);
        } else if (mesh.opacity > 0) {
            draw_face(mesh.opacity < 1 ? layers.veil : layers.solid, facets, face);
        }
        if (mesh.shows_through > 0) {
            layers.hidden.draw({a, b, c}, face, facets.first_of_mesh(face));
        }
    }
    layers.solid.survey();
    for (const std::int32_t face : backs) {
        if (!layers.solid.hides(facets.corners(face))) {
            draw_face(layers.solid, facets, face);
        }
    }
}

/// Turns the samples of a band into runs.
class RunFinder {
public:
    RunFinder(const Facets& facets, const RasterLayers& layers)
        : facets_(facets), layers_(layers), places_(facets.count(), 0) {}

    /// Fills the row's `depths`.
    void add_row(int y, float* depths);

    /// `faces` are all that were drawn in the rows.
    [[nodiscard]] VisibleBand take_band(int top, int bottom, std::span<const std::int32_t> faces);

private:
    void lay(simd::Int4 faces, simd::Int4 shown, double SceneMesh::*strength, simd::Float4& left);

    const Facets& facets_;
    const RasterLayers& layers_;
    std::vector<PixelRun> runs_;
    std::vector<MixedRun> mixed_;
    std::int32_t mixed_pixels_ = 0;
    std::vector<std::uint32_t> places_;  // By face, for the counting sort. 0 between bands.
};

// Gives each face of a layer its share of the light that is `left` at its samples, in the last
// mixed run. The share is its mesh's `strength`, or all where that is null.
[[gnu::always_inline]] inline void RunFinder::lay(simd::Int4 faces, simd::Int4 shown,
                                                  double SceneMesh::*strength, simd::Float4& left) {
    const MixedRun& pixels = mixed_.back();
    for (int waiting = simd::bits(shown); waiting != 0;) {
        const std::int32_t face = faces[std::countr_zero(static_cast<unsigned>(waiting))];
        const simd::Int4 own = shown & (faces == face);
        simd::Float4 taken = simd::select(own, left, simd::Float4{});
        if (strength != nullptr) {
            taken *= static_cast<float>(facets_.mesh(face).*strength);
        }
        runs_.push_back({face, pixels.x, pixels.y, pixels.length, mixed_pixels_, simd::sum(taken),
                         strength == nullptr});
        left -= taken;
        waiting &= ~simd::bits(own);
    }
}

void RunFinder::add_row(int y, float* depths) {
    using simd::Int4;
    const PixelSamples* const solid = layers_.solid.row(y);
    const PixelSamples* const veil = layers_.veil.row(y);
    const PixelSamples* const hidden = layers_.hidden.row(y);
    PixelSpan overlaid = layers_.veil.drawn(y);
    overlaid.add(layers_.hidden.drawn(y));
    PixelSpan span = layers_.solid.drawn(y);
    span.add(overlaid);
    // The faces that are laid over the solid ones, or kNone.
    const auto veiling = [&](int x) { return veil[x].faces | (veil[x].depths <= solid[x].depths); };
    const auto showing = [&](int x) {
        return hidden[x].faces | (hidden[x].faces == solid[x].faces);
    };
    for (int x = span.left; x < span.right;) {
        const int first = x;
        const bool may_be_overlaid = x >= overlaid.left && x < overlaid.right;
        const Int4 faces = solid[x].faces;
        const Int4 veiled = may_be_overlaid ? veiling(x) : simd::splat(kNone);
        const Int4 shown = may_be_overlaid ? showing(x) : simd::splat(kNone);
        if (may_be_overlaid) {
            for (; x < overlaid.right && !simd::any((solid[x].faces != faces) |
                                                    (veiling(x) != veiled) | (showing(x) != shown));
                 ++x) {
                depths[x] = solid[x].depths[0];
            }
        } else {
            const int end = x < overlaid.left ? std::min(overlaid.left, span.right) : span.right;
            for (; x < end && !simd::any(solid[x].faces != faces); ++x) {
                depths[x] = solid[x].depths[0];
            }
        }
        if (simd::any((faces != faces[0]) | ((veiled & shown) != kNone))) {
            mixed_.push_back({first, y, x - first});
            simd::Float4 left = simd::splat(1.0F / simd::kWidth);
            lay(shown, shown != kNone, &SceneMesh::shows_through, left);
            lay(veiled, veiled != kNone, &SceneMesh::opacity, left);
            lay(faces, faces != kNone, nullptr, left);
            mixed_.back().backdrop = simd::sum(left);
            mixed_pixels_ += x - first;
        } else if (faces[0] != kNone) {
            runs_.push_back({faces[0], first, y, x - first});
        }
    }
}

VisibleBand RunFinder::take_band(int top, int bottom, std::span<const std::int32_t> faces) {
    VisibleBand band{top, bottom, runs_, mixed_};
    for (const PixelRun& run : runs_) {
        ++places_[run.face];
    }
    std::uint32_t start = 0;
    for (const std::int32_t face : faces) {
        start += std::exchange(places_[face], start);
    }
    for (const PixelRun& run : runs_) {
        band.runs[places_[run.face]++] = run;
    }
    for (const std::int32_t face : faces) {
        places_[face] = 0;
    }
    runs_.clear();
    mixed_.clear();
    mixed_pixels_ = 0;
    return band;
}

}  // namespace

Visibility visible_faces(const Facets& facets) {
    const int width = facets.camera().width;
    const int height = facets.camera().height;
    Visibility seen{width, height};
    seen.depths.reserve(static_cast<std::size_t>(width) * height + simd::kWidth);
    RasterLayers layers{{width, kBandRows}, {width, kBandRows}, {width, kBandRows}};
    RunFinder finder(facets, layers);
    int top = 0;
    for (const std::vector<std::int32_t>& faces : faces_by_band(facets)) {
        const int bottom = std::min(top + kBandRows, height);
        draw_band(layers, top, facets, faces);
        seen.depths.resize(static_cast<std::size_t>(width) * bottom + simd::kWidth, kFarthest);
        for (int y = top; y < bottom; ++y) {
            finder.add_row(y, &seen.depths[static_cast<std::size_t>(width) * y]);
            seen.solid_spans.push_back(layers.solid.drawn(y));
        }
        seen.bands.push_back(finder.take_band(top, bottom, faces));
        top = bottom;
    }
    return seen;
}

}  // namespace haft
