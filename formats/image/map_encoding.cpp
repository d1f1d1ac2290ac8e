#include "formats/image/map_encoding.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <new>

#include <webp/encode.h>

#include "formats/image/jpeg.h"
#include "formats/image/png.h"
#include "formats/image/texture.h"

namespace haft::formats {
namespace {

// These limits were set by comparing close views in three.js.
constexpr double kColorErrorLevels = 4.5;
constexpr double kDataErrorLevels = 6;
constexpr double kNormalErrorDegrees = 2;
// Faint relief, such as veins, would drown in that. Eight bits alone cost about 0.3 degrees.
constexpr double kNormalErrorOfRelief = 0.25;
constexpr double kLeastNormalErrorDegrees = 0.9;

constexpr int kJpegTries = 5;
constexpr int kLongestWebpSide = WEBP_MAX_DIMENSION;

double error_of_image(const Texture& texture, MapKind kind, const std::string& image) {
    return map_error(texture, decode_texture(image, "baked"), kind);
}

// Empty where no JPEG will do.
std::string jpeg_within(const Texture& texture, MapKind kind, double limit) {
    if (std::ranges::any_of(texture.texels, [](const Rgba8& texel) { return texel[3] < 255; })) {
        return {};
    }
    // The error grows about as the step does. Most maps pass at this one.
    double step = limit * (kind == MapKind::kColor ? 2.75 : (kind == MapKind::kData ? 2.2 : 3.2));
    for (int attempt = 0; attempt < kJpegTries; ++attempt) {
        std::string image = encode_jpeg(texture, step, kind == MapKind::kColor ? 1.5 * step : step);
        const double error = error_of_image(texture, kind, image);
        if (error <= limit) {
            return image;
        }
        step *= 0.92 * limit / error;
    }
    return {};
}

std::string webp_image(const Texture& texture, bool lossless, float quality, bool quick = false) {
    WebPConfig config;
    WebPPicture picture;
    if (WebPConfigInit(&config) == 0 || WebPPictureInit(&picture) == 0) {
        return {};
    }
    config.lossless = lossless ? 1 : 0;
    config.quality = quality;
    config.method = quick ? 1 : 3;
    config.exact = 1;  // Filtering reads the colour under a clear texel.
    config.use_sharp_yuv = quick ? 0 : 1;
    config.sns_strength = 0;
    std::string image;
    picture.use_argb = 1;
    picture.width = texture.width;
    picture.height = texture.height;
    picture.custom_ptr = &image;
    picture.writer = [](const std::uint8_t* bytes, std::size_t count, const WebPPicture* from) {
        static_cast<std::string*>(from->custom_ptr)
            ->append(reinterpret_cast<const char*>(bytes), count);
        return 1;
    };
    const std::unique_ptr<WebPPicture, void (*)(WebPPicture*)> owner(&picture, WebPPictureFree);
    const bool done =
        WebPPictureImportRGBA(&picture, texture.texels.front().data(), 4 * texture.width) != 0 &&
        WebPEncode(&config, &picture) != 0;
    return done ? image : "";
}

std::string lossy_webp_within(const Texture& texture, double limit) {
    for (const float quality : {85.0F, 93.0F}) {
        std::string image = webp_image(texture, false, quality);
        if (image.empty() || error_of_image(texture, MapKind::kColor, image) <= limit) {
            return image;
        }
    }
    return {};
}

// An empty image is none.
void keep_smaller_image(std::string& best, std::string other) {
    if (!other.empty() && (best.empty() || other.size() <= best.size())) {
        best = std::move(other);
    }
}

}  // namespace

double allowed_map_error(const Texture& texture, MapKind kind) {
    if (kind != MapKind::kNormal) {
        return kind == MapKind::kColor ? kColorErrorLevels : kDataErrorLevels;
    }
    const Texture flat{texture.width, texture.height,
                       std::vector(texture.texels.size(), Rgba8{128, 128, 255, 255})};
    return std::clamp(kNormalErrorOfRelief * map_error(texture, flat, kind),
                      kLeastNormalErrorDegrees, kNormalErrorDegrees);
}

std::string quick_webp(const Texture& texture, bool lossless) {
    std::string image = webp_image(texture, lossless, lossless ? 25 : 85, true);
    if (image.empty()) {
        throw std::bad_alloc();
    }
    return image;
}

std::string encode_map(const Texture& texture, MapKind kind, TextureFormat format) {
    if (format == TextureFormat::kPng) {
        return encode_rgba_png(texture.texels, texture.width);
    }
    const double limit = allowed_map_error(texture, kind);
    const bool webp = format == TextureFormat::kWebp &&
                      std::max(texture.width, texture.height) <= kLongestWebpSide;
    std::string best = jpeg_within(texture, kind, limit);
    // Lossy WebP always halves chroma, which would mix the channels of any other map.
    if (webp && kind == MapKind::kColor) {
        keep_smaller_image(best, lossy_webp_within(texture, limit));
    }
    // Lossless WebP is slow, so it is tried only where a PNG comes near.
    const std::size_t most = best.empty() ? SIZE_MAX : best.size() * (webp ? 2 : 1);
    std::string png = encode_rgba_png(texture.texels, texture.width, most);
    if (webp && !png.empty()) {
        keep_smaller_image(png, webp_image(texture, true, 25));
    }
    keep_smaller_image(best, std::move(png));
    return best;
}

}  // namespace haft::formats
