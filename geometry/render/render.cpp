#include "geometry/render/render.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "geometry/image/text.h"
#include "geometry/image/texture.h"
#include "geometry/render/face_shader.h"
#include "geometry/render/occlusion.h"
#include "geometry/render/visibility.h"

namespace haft {
namespace {

constexpr int kLightLevels = 8192;
constexpr Rgb kMarkEdge{20, 22, 28};

using ScreenBytes = std::array<std::uint8_t, kLightLevels + 1>;

// By level of light.
const ScreenBytes& screen_bytes() {
    static const ScreenBytes table = [] {
        ScreenBytes bytes{};
        for (int level = 0; level <= kLightLevels; ++level) {
            bytes[level] = static_cast<std::uint8_t>(
                std::lround(255 * srgb_from_linear(1.0 * level / kLightLevels)));
        }
        return bytes;
    }();
    return table;
}

Rgb screen_color(const ScreenBytes& bytes, const Vec3f& levels) {
    const glm::ivec3 whole = glm::min(glm::ivec3(levels + 0.5F), kLightLevels);
    return {bytes[whole.r], bytes[whole.g], bytes[whole.b]};
}

/// The backdrop's levels of light, by row.
std::vector<Vec3f> backdrop_levels(const Rgb& top, const Rgb& bottom, int height) {
    const auto light = [](const Rgb& color) {
        return Vec3(decode_srgb_color(Vec4(color[0], color[1], color[2], 0) / 255.0));
    };
    const Vec3 first = light(top);
    const Vec3 last = light(bottom);
    std::vector<Vec3f> levels(height);
    for (int y = 0; y < height; ++y) {
        levels[y] = glm::mix(first, last, 1.0 * y / height) * double{kLightLevels};
    }
    return levels;
}

/// Shades a picture face by face, so that the pixels of a face can share its set-up and the lanes.
class FacePainter {
public:
    FacePainter(const Facets& facets, const Visibility& seen, std::span<const Vec3f> backdrop)
        : facets_(facets),
          seen_(seen),
          ambient_(ambient_light(seen, facets.camera().width, facets.camera().height)),
          image_{facets.camera().width, facets.camera().height} {
        image_.pixels.reserve(static_cast<std::size_t>(image_.width) * image_.height);
        for (const Vec3f& levels : backdrop) {
            image_.pixels.insert(image_.pixels.end(), image_.width, screen_color(bytes_, levels));
        }
        mixed_.reserve(seen.mixed.size());
        for (const MixedPixel& pixel : seen.mixed) {
            mixed_.push_back(backdrop[pixel.y] * pixel.backdrop);
        }
    }

    [[nodiscard]] Image painted() && {
        for (std::int32_t face = 0; face < facets_.count(); ++face) {
            // A large face goes in several batches, so that each stays in the processor's cache.
            for (std::int32_t run = seen_.last_runs[face]; run != kNone;) {
                const std::int32_t end = gather(face, run);
                shade(face);
                scatter(run, end);
                run = end;
            }
        }
        for (std::size_t at = 0; at < mixed_.size(); ++at) {
            image_.at(seen_.mixed[at].x, seen_.mixed[at].y) = screen_color(bytes_, mixed_[at]);
        }
        return std::move(image_);
    }

private:
    static constexpr int kBatchPixels = 512;

    // Takes the pixels of runs from `next` on, and returns the first run that it left.
    std::int32_t gather(std::int32_t face, std::int32_t next) {
        const bool lit = facets_.mesh(face).shading != Shading::kUnlit;
        int count = 0;
        while (next != kNone && count < kBatchPixels) {
            const PixelRun run = seen_.runs[next];
            const float* ambient =
                &ambient_[static_cast<std::size_t>(run.y) * image_.width + run.x];
            const simd::Int4 dims = simd::splat(lit && run.solid ? -1 : 0);
            const simd::Float4 y = simd::splat(static_cast<float>(run.y) + 0.5F);
            simd::Float4 x = static_cast<float>(run.x) + simd::Float4{0.5F, 1.5F, 2.5F, 3.5F};
            for (int at = 0; at < run.length; at += simd::kWidth, x += 4.0F) {
                simd::store(&x_[count + at], x);
                simd::store(&y_[count + at], y);
                simd::store(&open_[count + at],
                            simd::select(dims, simd::load(ambient + at), simd::splat(1.0F)));
            }
            count += run.length;
            next = run.earlier;
        }
        fours_ = (count + simd::kWidth - 1) / simd::kWidth;
        return next;
    }

    void shade(std::int32_t face) {
        FaceShader(facets_, face).shade(x_.data(), y_.data(), std::span(lights_).first(fours_));
        for (std::size_t four = 0; four < fours_; ++four) {
            const std::size_t at = four * simd::kWidth;
            const simd::Vec3x4 light = lights_[four] * simd::load(&open_[at]);
            const auto put = [&](int channel, simd::Float4 value) {
                const simd::Int4 levels =
                    simd::truncated(simd::saturate(value) * float{kLightLevels} + 0.5F);
                std::memcpy(&levels_[channel][at], &levels, sizeof levels);
            };
            put(0, light.x);
            put(1, light.y);
            put(2, light.z);
        }
    }

    void scatter(std::int32_t next, std::int32_t end) {
        // Locals, since a store of bytes makes the compiler read every member again.
        const ScreenBytes& bytes = bytes_;
        const std::int32_t* const red = levels_[0].data();
        const std::int32_t* const green = levels_[1].data();
        const std::int32_t* const blue = levels_[2].data();
        for (int at = 0; next != end;) {
            const PixelRun run = seen_.runs[next];
            if (run.mixed != kNone) {
                mixed_[run.mixed] += Vec3f(red[at], green[at], blue[at]) * run.share;
                ++at;
            } else {
                Rgb* pixel = &image_.at(run.x, run.y);
                for (const int last = at + run.length; at < last; ++at) {
                    *pixel++ = {bytes[red[at]], bytes[green[at]], bytes[blue[at]]};
                }
            }
            next = run.earlier;
        }
    }

    template <class Value>
    [[nodiscard]] std::vector<Value> batch_of() const {
        return std::vector<Value>(kBatchPixels + image_.width + simd::kWidth);
    }

    const Facets& facets_;
    const Visibility& seen_;
    const ScreenBytes& bytes_ = screen_bytes();
    std::vector<float> ambient_;
    Image image_;
    std::vector<Vec3f> mixed_;  // The levels of light of the mixed pixels.

    // The pixels of one batch.
    std::size_t fours_ = 0;
    std::vector<float> x_ = batch_of<float>();
    std::vector<float> y_ = batch_of<float>();
    std::vector<float> open_ = batch_of<float>();
    std::vector<simd::Vec3x4> lights_ = std::vector<simd::Vec3x4>(x_.size() / simd::kWidth);
    std::array<std::vector<std::int32_t>, 3> levels_{
        batch_of<std::int32_t>(), batch_of<std::int32_t>(), batch_of<std::int32_t>()};
};

// Hidden stretches are drawn thin.
void draw_scene_line(Image& image, const SceneLine& line, const Camera& camera,
                     std::span<const float> depths) {
    const Vec3 from = project(camera, line.from);
    const Vec3 to = project(camera, line.to);
    const double length = glm::length(Vec2(to - from));
    if (!std::isfinite(length)) {
        return;
    }
    const int steps = static_cast<int>(std::min(length / 3, 2000.0)) + 1;
    const auto point_at = [&](double step) { return glm::mix(from, to, step / steps); };
    const auto is_hidden = [&](int step) {
        const Vec3 at = point_at(step + 0.5);
        return at.x >= 0 && at.y >= 0 && at.x < image.width && at.y < image.height &&
               depths[static_cast<std::size_t>(at.y) * image.width + static_cast<int>(at.x)] >
                   at.z * camera.height / camera.span + 2;
    };
    for (int first = 0, end = 1; first < steps; ++end) {
        if (end == steps || is_hidden(end) != is_hidden(first)) {
            draw_stroke(image, {Vec2(point_at(first)), Vec2(point_at(end))},
                        line.width * (is_hidden(first) ? 0.3 : 1), line.color);
            first = end;
        }
    }
}

void draw_scene_mark(Image& image, const SceneMark& mark, const Camera& camera) {
    const Vec2 centre(project(camera, mark.point));
    const TextStyle style{.color = mark.color, .halo = true};
    const double width = text_width(mark.label, style.size);
    double left = centre.x - width / 2;
    if (mark.radius > 0) {
        draw_ring(image, centre, mark.radius, 4, kMarkEdge);
        draw_ring(image, centre, mark.radius, 2, mark.color);
        const double gap = mark.radius + 5;
        left = centre.x + gap + width < image.width ? centre.x + gap : centre.x - gap - width;
    }
    draw_text(image, mark.label, {left, centre.y + style.size / 2}, style);
}

}  // namespace

Image render(const RasterScene& scene, const Camera& camera) {
    const Facets facets(scene, camera);
    const Visibility seen = visible_faces(facets);
    Image image =
        FacePainter(facets, seen,
                    backdrop_levels(scene.backdrop_top, scene.backdrop_bottom, camera.height))
            .painted();
    for (const SceneLine& line : scene.lines) {
        draw_scene_line(image, line, camera, seen.depths);
    }
    for (const SceneMark& mark : scene.marks) {
        draw_scene_mark(image, mark, camera);
    }
    return image;
}

Cutout render_cutout(const RasterScene& scene, const Camera& camera) {
    const Facets facets(scene, camera);
    const Visibility seen = visible_faces(facets);
    Cutout cutout{FacePainter(facets, seen, std::vector(camera.height, Vec3f(0))).painted()};
    cutout.cover.resize(cutout.on_black.pixels.size());
    for (const PixelRun& run : seen.runs) {
        float* cover = &cutout.cover[static_cast<std::size_t>(run.y) * camera.width + run.x];
        std::fill_n(cover, run.length, *cover + run.share);
    }
    return cutout;
}

}  // namespace haft
