#include "formats/image/png.h"

#include <gtest/gtest.h>
#include <png.h>

#include "formats/image/jpeg.h"
#include "formats/image/texture.h"
#include "geometry/image/map_error.h"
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

TEST(Png, KeepsAPicturesPixelsAsLibpngReadsThem) {
    for (const int width : {1, 2, 7, 86, 700}) {
        Image image = blank_image(width, 90, {9, 80, 200});
        for (int y = 0; y < image.height; y += 2) {
            for (int x = 3 * y; x < width; ++x) {
                const std::uint32_t bits = cell_hash(x, y, 0);
                image.at(x, y) = {static_cast<std::uint8_t>(bits), static_cast<std::uint8_t>(x + y),
                                  static_cast<std::uint8_t>(198 + (bits >> 29U))};
            }
        }
        const std::string png = encode_png(image);
        ::png_image header{.version = PNG_IMAGE_VERSION};
        std::vector<Rgb> read(image.pixels.size());
        ASSERT_NE(png_image_begin_read_from_memory(&header, png.data(), png.size()), 0);
        ASSERT_NE(png_image_finish_read(&header, nullptr, read.data(), 0, nullptr), 0);
        EXPECT_EQ(header.warning_or_error, 0U) << header.message;
        EXPECT_EQ(read, image.pixels);
    }
}

TEST(Jpeg, DecodesWhatItEncodesAndNothingThatIsCutShort) {
    Texture texture{37, 21};
    for (int at = 0; at < 37 * 21; ++at) {
        texture.texels.push_back({static_cast<std::uint8_t>(at % 37 * 6),
                                  static_cast<std::uint8_t>(at / 37 * 11), 90, 255});
    }
    const std::string jpeg = encode_jpeg(texture, 1, 1);
    // At a step of 1, only rounding is lost.
    EXPECT_LT(map_error(texture, decode_texture(jpeg, "a.jpg"), MapKind::kData), 1);
    EXPECT_TRUE(decode_jpeg(jpeg));
    for (std::size_t size = 0; size < jpeg.size() - 20; size += 7) {
        EXPECT_FALSE(decode_jpeg(jpeg.substr(0, size))) << size;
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
