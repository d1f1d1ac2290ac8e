#include "formats/image/png.h"

#include <gtest/gtest.h>
#include <png.h>

#include <bit>

#include "formats/image/texture.h"
#include "geometry/math/noise.h"

namespace haft::formats {
namespace {

using namespace std::string_literals;

TEST(Png, KeepsATexturesPixelsWithOrWithoutAlpha) {
    for (const std::uint8_t alpha : {255, 40}) {
        const std::vector<Rgba8> texels{{1, 2, 3, 255},   {250, 0, 9, alpha}, {7, 7, 7, 255},
                                        {90, 80, 0, 255}, {0, 0, 0, 255},     {4, 200, 6, 255}};
        const Texture read = decode_texture(encode_rgba_png(texels, 3), "a.png");
        EXPECT_EQ(read.width, 3);
        EXPECT_EQ(read.texels, texels);
    }
}

TEST(Png, KeepsAPicturesPixelsWhateverItsRunsAndItsSpreadOfBytes) {
    for (const int width : {1, 2, 7, 86, 700}) {
        Image image = blank_image(width, 90, {0, 0, 0});
        for (int y = 1; y < image.height; ++y) {
            // Row y starts with a run of y pixels. After that, each step is half as common as the
            // last, which would give the rarest too long a code.
            for (int x = y; x < width; ++x) {
                for (int channel = 0; channel < 3; ++channel) {
                    image.at(x, y)[channel] =
                        image.at(x - 1, y)[channel] + std::countr_zero(cell_hash(x, y, channel));
                }
            }
        }
        const std::string png = encode_png(image);
        png_image header{.version = PNG_IMAGE_VERSION};
        std::vector<Rgb> read(image.pixels.size());
        ASSERT_NE(png_image_begin_read_from_memory(&header, png.data(), png.size()), 0);
        ASSERT_NE(png_image_finish_read(&header, nullptr, read.data(), 0, nullptr), 0);
        EXPECT_EQ(header.warning_or_error, 0U) << header.message;
        EXPECT_EQ(read, image.pixels);
        // Such steps hold two bits of information each.
        EXPECT_LT(png.size(), 3 * read.size() * 2.1 / 8 + 300);
    }
}

// The chunk's layout is the PNG specification's, and version 1 wrote the same bytes.
TEST(Png, PutsItsNoteInAPlainTextChunkAfterTheHeader) {
    const std::string png = encode_png(blank_image(2, 2, {1, 2, 3}), "a.png\nмеч");
    EXPECT_EQ(png.substr(33, 29), "\0\0\0\x15iTXthaft\0\0\0\0\0a.png\nмеч"s);
    EXPECT_EQ(png_note(png), "a.png\nмеч");
    EXPECT_EQ(png_note(png.substr(0, 50)), "");
    EXPECT_EQ(png_note(encode_png(blank_image(2, 2, {}))), "");
    EXPECT_EQ(png_note("no picture"), "");
}

}  // namespace
}  // namespace haft::formats
