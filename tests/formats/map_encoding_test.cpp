#include "formats/image/map_encoding.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "formats/image/material_images.h"
#include "formats/image/texture.h"

namespace haft::test {
namespace {

// Waves about a flat normal, which no lossless format packs well.
Texture rippled_map(double height, int side = 128) {
    Texture map{side, side};
    for (int at = 0; at < side * side; ++at) {
        const Vec2 point(at % side, at / side);
        const Vec2 tilt = height * glm::sin(glm::length(point - Vec2(9, 70)) * Vec2(0.31, 0.23));
        const Vec3 bytes = glm::round(glm::normalize(Vec3(tilt, 1)) * 127.5 + 127.5);
        map.texels.push_back({static_cast<std::uint8_t>(bytes.x),
                              static_cast<std::uint8_t>(bytes.y),
                              static_cast<std::uint8_t>(bytes.z), 255});
    }
    return map;
}

bool is_jpeg_file(const std::string& image) {
    return image.starts_with("\xff\xd8\xff");
}

TEST(MapError, IsOfTheWorstTenthInLevelsOrDegrees) {
    const Texture flat{64, 64, std::vector(4096, Rgba8{128, 128, 255, 255})};
    Texture other = flat;
    std::fill_n(other.texels.begin(), 64 * 16, Rgba8{138, 128, 255, 255});
    EXPECT_NEAR(map_error(flat, other, MapKind::kData), 10 / std::sqrt(3), 1e-4);
    EXPECT_NEAR(map_error(flat, other, MapKind::kNormal),
                degrees(std::atan(10.5 / 127.5) - std::atan(0.5 / 127.5)), 0.01);
    std::vector<std::uint8_t> shown(4096, 1);
    std::fill_n(shown.begin(), 64 * 16, 0);
    EXPECT_EQ(map_error(flat, other, MapKind::kColor, shown), 0);
}

TEST(MapEncoding, IsSmallerThanAPngAndWithinItsError) {
    for (const MapKind kind : {MapKind::kColor, MapKind::kNormal, MapKind::kData}) {
        for (const TextureFormat format : {TextureFormat::kJpegOrPng, TextureFormat::kWebp}) {
            const Texture map = rippled_map(0.6);
            const std::string image = formats::encode_map(map, kind, format);
            EXPECT_LT(image.size(), formats::png_image(map)->size() / 2);
            EXPECT_LE(map_error(map, formats::decode_texture(image, ""), kind),
                      formats::allowed_map_error(map, kind));
            EXPECT_TRUE(format == TextureFormat::kWebp || is_jpeg_file(image));
            if (kind != MapKind::kColor && is_jpeg_file(image)) {
                // In a baseline frame's header, the luma's sampling factors are the twelfth byte.
                EXPECT_EQ(image.at(image.find("\xff\xc0") + 11), 0x11);
            } else if (kind != MapKind::kColor) {
                EXPECT_EQ(image.substr(12, 4), "VP8L");
            }
        }
    }
    EXPECT_LT(formats::allowed_map_error(rippled_map(0.05), MapKind::kNormal), 1);
}

TEST(MapEncoding, KeepsAlphaAndIsLosslessWhereAskedOrSmaller) {
    Texture map = rippled_map(0.6);
    const auto decoded = [&](TextureFormat format) {
        return formats::decode_texture(formats::encode_map(map, MapKind::kColor, format), "");
    };
    EXPECT_EQ(decoded(TextureFormat::kPng).texels, map.texels);
    for (Rgba8& texel : map.texels) {
        texel[3] = texel[0];
    }
    const auto alpha = [](const Rgba8& texel) { return texel[3]; };
    EXPECT_EQ(decoded(TextureFormat::kJpegOrPng).texels, map.texels);
    EXPECT_TRUE(
        std::ranges::equal(decoded(TextureFormat::kWebp).texels, map.texels, {}, alpha, alpha));
    for (std::size_t at = 0; at < map.texels.size(); ++at) {
        map.texels[at] = at % 128 < 61 ? Rgba8{255, 0, 0, 255} : Rgba8{0, 0, 255, 255};
    }
    EXPECT_EQ(decoded(TextureFormat::kJpegOrPng).texels, map.texels);
}

TEST(MapEncoding, AKeptJpegAndPixelArtStayAndAHeavyPngDoesNot) {
    const Texture map = rippled_map(0.6, 256);
    const auto jpeg = std::make_shared<const std::string>(
        formats::encode_map(map, MapKind::kColor, TextureFormat::kJpegOrPng));
    const auto png = formats::png_image(map);
    Material material{.color_map = {.image = jpeg},
                      .normal_map = {.image = png},
                      .surface_map = {.image = png, .nearest = true}};
    const std::array materials{&material};
    formats::decode_images(materials);
    formats::encode_images(materials, TextureFormat::kJpegOrPng);
    EXPECT_EQ(material.color_map.image, jpeg);
    EXPECT_TRUE(is_jpeg_file(*material.normal_map.image));
    EXPECT_EQ(material.surface_map.image, png);
}

}  // namespace
}  // namespace haft::test
