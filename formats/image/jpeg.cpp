#include "formats/image/jpeg.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <memory>
#include <new>

#include <jpeglib.h>

#include "formats/import/limits.h"

namespace haft::formats {
namespace {

class JpegFault : public std::exception {};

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

}  // namespace

std::string encode_jpeg(const Texture& texture, double luma_step, double chroma_step) {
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
    set_jpeg_steps(jpeg, 0, luma_step);
    set_jpeg_steps(jpeg, 1, chroma_step);
    jpeg_start_compress(&jpeg, TRUE);
    for (std::size_t at = 0; at < texture.texels.size(); at += texture.width) {
        auto* row = const_cast<JSAMPLE*>(texture.texels[at].data());
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
    const std::unique_ptr<unsigned char, void (*)(void*)> buffer(bytes, std::free);
    return {reinterpret_cast<const char*>(bytes), size};
}

std::optional<Texture> decode_jpeg(std::string_view bytes) try {
    jpeg_error_mgr errors{};
    jpeg_decompress_struct jpeg{};
    jpeg.err = jpeg_std_error(&errors);
    errors.error_exit = [](j_common_ptr) { throw JpegFault(); };
    errors.emit_message = [](j_common_ptr, int level) {
        if (level < 0) {
            throw JpegFault();  // A warning, after which it would fill the rest with grey.
        }
    };
    jpeg_create_decompress(&jpeg);
    const std::unique_ptr<jpeg_decompress_struct, void (*)(j_decompress_ptr)> owner(
        &jpeg, jpeg_destroy_decompress);
    jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_read_header(&jpeg, TRUE);
    Texture texture{static_cast<int>(jpeg.image_width), static_cast<int>(jpeg.image_height)};
    if (std::max(texture.width, texture.height) > kLongestTextureSide) {
        return std::nullopt;
    }
    jpeg.out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(&jpeg);
    texture.texels.resize(static_cast<std::size_t>(texture.width) * texture.height);
    for (std::size_t at = 0; at < texture.texels.size(); at += texture.width) {
        JSAMPLE* row = texture.texels[at].data();
        jpeg_read_scanlines(&jpeg, &row, 1);
    }
    return texture;
} catch (const JpegFault&) {
    return std::nullopt;
}

}  // namespace haft::formats
