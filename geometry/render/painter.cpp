#include "geometry/render/painter.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>

#include "geometry/image/texture.h"
#include "geometry/render/face_shader.h"
#include "geometry/render/occlusion.h"

namespace haft {
namespace {

constexpr int kLightLevels = 8192;
constexpr int kBatchPixels = 512;  // A larger face is shaded in several batches.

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

/// Shades face by face, so that the pixels of a face share its set-up and fill the lanes.
class BandPainter {
public:
    BandPainter(const Facets& facets, const Visibility& seen, Image& image)
        : facets_(facets), seen_(seen), image_(image) {}

    /// Adds the band's rows to the image.
    void paint(const VisibleBand& band, std::span<const Vec3f> backdrop) {
        for (int y = band.top; y < band.bottom; ++y) {
            image_.pixels.insert(image_.pixels.end(), image_.width,
                                 screen_color(screen_bytes(), backdrop[y]));
        }
        if (band.runs.empty()) {
            return;
        }
        ambient_ = ambient_light(seen_, band);
        mixed_.clear();
        for (const MixedRun& run : band.mixed) {
            for (int at = 0; at < run.length; ++at) {
                mixed_.push_back(backdrop[run.y] * run.backdrop);
            }
        }
        for (std::span<const PixelRun> left = band.runs; !left.empty();) {
            const std::span<const PixelRun> batch = gather(left, band.top);
            shade(batch.front().face);
            scatter(batch);
            left = left.subspan(batch.size());
        }
        const ScreenBytes& bytes = screen_bytes();
        const Vec3f* levels = mixed_.data();
        for (const MixedRun& run : band.mixed) {
            for (Rgb& pixel : std::span(&image_.at(run.x, run.y), run.length)) {
                pixel = screen_color(bytes, *levels++);
            }
        }
    }

private:
    // Takes the pixels of the first face's runs, and returns the runs that it took.
    std::span<const PixelRun> gather(std::span<const PixelRun> runs, int top) {
        const std::int32_t face = runs.front().face;
        const bool lit = facets_.mesh(face).shading != Shading::kUnlit;
        std::size_t taken = 0;
        int count = 0;
        for (; taken < runs.size() && runs[taken].face == face && count < kBatchPixels; ++taken) {
            const PixelRun run = runs[taken];
            const float* ambient =
                &ambient_[static_cast<std::size_t>(run.y - top) * image_.width + run.x];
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
        }
        fours_ = (count + simd::kWidth - 1) / simd::kWidth;
        return runs.first(taken);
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

    void scatter(std::span<const PixelRun> runs) {
        // Locals, since a store of bytes makes the compiler read every member again.
        const ScreenBytes& bytes = screen_bytes();
        const std::int32_t* const red = levels_[0].data();
        const std::int32_t* const green = levels_[1].data();
        const std::int32_t* const blue = levels_[2].data();
        int at = 0;
        for (const PixelRun& run : runs) {
            const int end = at + run.length;
            if (run.mixed != kNone) {
                for (Vec3f* sum = &mixed_[run.mixed]; at < end; ++at) {
                    *sum++ += Vec3f(red[at], green[at], blue[at]) * run.share;
                }
            } else {
                for (Rgb* pixel = &image_.at(run.x, run.y); at < end; ++at) {
                    *pixel++ = {bytes[red[at]], bytes[green[at]], bytes[blue[at]]};
                }
            }
        }
    }

    template <class Value>
    [[nodiscard]] std::vector<Value> batch_of() const {
        return std::vector<Value>(kBatchPixels + image_.width + simd::kWidth);
    }

    const Facets& facets_;
    const Visibility& seen_;
    Image& image_;
    std::vector<float> ambient_;
    std::vector<Vec3f> mixed_;  // The levels of light of the band's mixed pixels.

    // The pixels of one batch.
    std::size_t fours_ = 0;
    std::vector<float> x_ = batch_of<float>();
    std::vector<float> y_ = batch_of<float>();
    std::vector<float> open_ = batch_of<float>();
    std::vector<simd::Vec3x4> lights_ = std::vector<simd::Vec3x4>(x_.size() / simd::kWidth);
    std::array<std::vector<std::int32_t>, 3> levels_{
        batch_of<std::int32_t>(), batch_of<std::int32_t>(), batch_of<std::int32_t>()};
};

}  // namespace

Image painted_faces(const Facets& facets, const Visibility& seen, const Rgb& top,
                    const Rgb& bottom) {
    const std::vector<Vec3f> backdrop = backdrop_levels(top, bottom, seen.height);
    Image image{seen.width, seen.height};
    image.pixels.reserve(static_cast<std::size_t>(image.width) * image.height);
    BandPainter painter(facets, seen, image);
    for (const VisibleBand& band : seen.bands) {
        painter.paint(band, backdrop);
    }
    return image;
}

}  // namespace haft
