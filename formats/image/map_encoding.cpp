#include "formats/image/map_encoding.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <new>

#include <jpeglib.h>
#include <webp/encode.h>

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

// The usual tables drop fine detail, which a player who comes close would miss. These spend alike
// on all frequencies but the lowest, whose errors would show as blocks.
void set_jpeg_steps(jpeg_compress_struct& jpeg, int table, double step) {
    std::array<unsigned int, DCTSIZE2> steps{};
    for (int at = 0; at < DCTSIZE2; ++at) {
        const int frequency = at / DCTSIZE + at % DCTSIZE;
        steps[at] = std::lround(step * std::min(1.0, 0.35 + 0.16 * frequency));
    }
    jpeg_add_quant_table(&jpeg, table, steps.data(), 100, TRUE);
}

// Baseline, with no chroma subsampling.
std::string jpeg_at_step(const Texture& texture, MapKind kind, double step) {
    jpeg_error_mgr errors{};
    jpeg_compress_struct jpeg{};
    jpeg.err = jpeg_std_error(&errors);
    errors.error_exit = [](j_common_ptr) { throw std::bad_alloc(); };  // Nothing else can fail.
    jpeg_create_compress(&jpeg);
    const std::unique_ptr<jpeg_compress_struct, void (*)(j_compress_ptr)> owner(
        &jpeg, jpeg_destroy_compress);
    unsigned char* bytes = nullptr;
    unsigned long size = 0;
    jpeg_mem_dest(&jpeg, &bytes, &size);
    jpeg.image_width = texture.width;
    jpeg.image_height = texture.height;
    jpeg.input_components = 4;
    jpeg.in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(&jpeg);
    jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1;
    jpeg.optimize_coding = TRUE;
    set_jpeg_steps(jpeg, 0, step);
    set_jpeg_steps(jpeg, 1, kind == MapKind::kColor ? 1.5 * step : step);
    jpeg_start_compress(&jpeg, TRUE);
    for (std::size_t at = 0; at < texture.texels.size(); at += texture.width) {
        auto* row = const_cast<JSAMPLE*>(texture.texels[at].data());
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
    const std::unique_ptr<unsigned char, void (*)(void*)> buffer(bytes, std::free);
    return {reinterpret_cast<const char*>(bytes), size};
}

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
        std::string image = jpeg_at_step(texture, kind, step);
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
