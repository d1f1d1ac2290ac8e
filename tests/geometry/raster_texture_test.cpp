#include <gtest/gtest.h>

#include <memory>
#include <utility>
#include <vector>

#include "geometry/image/texture_filter.h"
#include "geometry/render/render.h"
#include "geometry/render/scene_material.h"

namespace haft {
namespace {

constexpr Rgba8 kBlackTexel{0, 0, 0, 255};
constexpr Rgba8 kWhiteTexel{255, 255, 255, 255};

std::shared_ptr<const Mipmaps> blocky_map(int width, std::vector<Rgba8> texels,
                                          TexelCoding coding = TexelCoding::kSrgb) {
    const int height = static_cast<int>(texels.size()) / width;
    return std::make_shared<const Mipmaps>(Texture{width, height, std::move(texels)},
                                           TextureMap{.nearest = true}, coding);
}

/// A square that fills the picture, with the image upright on it.
SceneMesh mapped_card(SceneMaterial material, Shading shading = Shading::kUnlit) {
    return {.mesh = {.positions = {{-0.5, -0.5, 0}, {0.5, -0.5, 0}, {0.5, 0.5, 0}, {-0.5, 0.5, 0}},
                     .triangles = {{0, 1, 2}, {0, 2, 3}},
                     .uvs = {{0, 1}, {1, 1}, {1, 0}, {0, 0}}},
            .shading = shading,
            .material = std::make_shared<const SceneMaterial>(std::move(material))};
}

Image card_picture(std::vector<SceneMesh> meshes, const Vec3& from = {0, 0, 1}) {
    return render({.meshes = std::move(meshes), .backdrop_top = {}, .backdrop_bottom = {}},
                  {.from = from, .span = 1, .width = 32, .height = 32});
}

Vec4 filtered_color(const TextureFilter& filter, const glm::vec2& uv) {
    const simd::Float4 u = simd::splat(uv.x);
    const simd::Float4 v = simd::splat(uv.y);
    simd::Vec3x4 color{};
    filter.read_colors(&u, &v, {&color, 1});
    return {color.x[0], color.y[1], color.z[2], filter.alpha(u, v)[3]};
}

TEST(RasterTexture, ShowsAnImageUprightAndTimesTheVertexColours) {
    SceneMesh card =
        mapped_card({.color = blocky_map(
                         2, {{200, 0, 0, 255}, {0, 100, 0, 255}, {0, 0, 50, 255}, kWhiteTexel})});
    const Image image = card_picture({card});
    EXPECT_EQ(image.at(8, 8), (Rgb{200, 0, 0}));
    EXPECT_EQ(image.at(24, 8), (Rgb{0, 100, 0}));
    EXPECT_EQ(image.at(8, 24), (Rgb{0, 0, 50}));

    card.mesh.colors.assign(4, Vec4(0.5, 0, 1, 1));
    EXPECT_EQ(card_picture({card}).at(24, 24), (Rgb{188, 0, 255}));  // Half the light is 188.
}

TEST(RasterTexture, AveragesTheLightOfTexelsFinerThanAPixel) {
    SceneMesh card =
        mapped_card({.color = blocky_map(2, {kBlackTexel, kWhiteTexel, kWhiteTexel, kBlackTexel})});
    for (Vec2& uv : card.mesh.uvs) {
        uv *= 101.3;
    }
    EXPECT_EQ(card_picture({card}).pixels, blank_image(32, 32, {188, 188, 188}).pixels);
}

TEST(RasterTexture, KeepsStripesThatRunAlongASlant) {
    std::vector<Rgba8> stripes(64);
    for (std::size_t at = 0; at < stripes.size(); ++at) {
        stripes[at] = at % 2 == 0 ? kWhiteTexel : kBlackTexel;
    }
    // One texel wide and four long, down the first stripe.
    const auto map = blocky_map(8, stripes);
    const TextureFilter filter(*map, {1.0 / 8, 0}, {0, 0.5});
    EXPECT_EQ(filtered_color(filter, {1.0 / 16, 0.5}), Vec4(1));
}

TEST(RasterTexture, BlendsAndWrapsTexelsAsTheBakeDoes) {
    Texture texture{5, 3};
    for (int at = 0; at < 15; ++at) {
        const auto byte = [at](int step) { return static_cast<std::uint8_t>(at * step); };
        texture.texels.push_back({byte(17), byte(101), byte(59), byte(233)});
    }
    for (const TextureWrap wrap :
         {TextureWrap::kRepeat, TextureWrap::kMirror, TextureWrap::kClamp}) {
        for (const bool nearest : {false, true}) {
            const TextureMap map{.wrap_u = wrap, .wrap_v = wrap, .nearest = nearest};
            const Mipmaps levels(texture, map, TexelCoding::kLinear);
            const TextureFilter filter(levels, {0.01, 0}, {0, 0.01});
            for (int step = 0; step < 400; ++step) {
                const Vec2 uv(0.01373 * step - 2.7013, 2.2071 - 0.01191 * step);
                const Vec4 read = filtered_color(filter, uv);
                // Two fractions and one blend are each rounded to half of one part in 256.
                EXPECT_LE(glm::length(read - sample_texture(texture, map, uv)), 2 * 1.5 / 255);
            }
        }
    }
}

TEST(RasterTexture, ShowsWhatLiesBehindAMaskOrABlend) {
    const SceneMesh wall{box_mesh({-1, -1, -0.2}, {1, 1, -0.1}), {0, 1, 0}, Shading::kUnlit};
    const auto drawn = [&](AlphaMode mode) {
        return card_picture(
            {mapped_card({.factors = {.alpha_mode = mode},
                          .color = blocky_map(2, {{255, 0, 0, 120}, {255, 0, 0, 135}})}),
             wall});
    };
    EXPECT_EQ(drawn(AlphaMode::kOpaque).at(8, 16), (Rgb{255, 0, 0}));
    EXPECT_EQ(drawn(AlphaMode::kMask).at(8, 16), (Rgb{0, 255, 0}));
    EXPECT_EQ(drawn(AlphaMode::kMask).at(24, 16), (Rgb{255, 0, 0}));
    EXPECT_EQ(drawn(AlphaMode::kBlend).at(8, 16), (Rgb{188, 188, 0}));
}

TEST(RasterTexture, LightsANormalMapAsItLightsThatNormal) {
    constexpr Rgba8 kLeftAndUp{60, 200, 210, 255};
    const Vec3 normal =
        glm::normalize(Vec3(kLeftAndUp[0], kLeftAndUp[1], kLeftAndUp[2]) / 127.5 - 1.0);
    SceneMesh bent = mapped_card({}, Shading::kMatte);
    bent.mesh.normals.assign(4, normal);
    const SceneMesh mapped =
        mapped_card({.normal = blocky_map(1, {kLeftAndUp}, TexelCoding::kLinear)}, Shading::kMatte);
    SceneMesh with_tangents = mapped;
    with_tangents.mesh.tangents.assign(4, Vec4(1, 0, 0, 1));

    for (const Vec3& from : {Vec3(0, 0, 1), Vec3(0.3, 0.2, -1)}) {
        const Rgb expected = card_picture({bent}, from).at(16, 16);
        EXPECT_EQ(card_picture({mapped}, from).at(16, 16), expected);
        EXPECT_EQ(card_picture({with_tangents}, from).at(16, 16), expected);
        EXPECT_NE(card_picture({mapped_card({}, Shading::kMatte)}, from).at(16, 16), expected);
    }
}

TEST(RasterTexture, TakesRoughnessFromGreenAndMetalFromBlue) {
    const auto drawn = [](SceneMaterial material) {
        return card_picture({mapped_card(std::move(material), Shading::kMatte)}).pixels;
    };
    const auto mapped =
        drawn({.factors = {.metallic = 1},
               .surface = blocky_map(1, {{0, 51, 255, 255}}, TexelCoding::kLinear)});
    EXPECT_EQ(mapped, drawn({.factors = {.metallic = 1, .roughness = 0.2}}));
    EXPECT_NE(mapped, drawn({.factors = {.metallic = 1, .roughness = 1}}));
    EXPECT_NE(mapped, drawn({.factors = {.metallic = 0, .roughness = 0.2}}));
}

TEST(RasterTexture, GlowsWhereTheEmissiveMapSays) {
    const Image image = card_picture({mapped_card(
        {.factors = {.base_color = {0, 0, 0, 1}, .emissive = {0.25, 0, 0}, .emissive_strength = 2},
         .emissive = blocky_map(2, {kBlackTexel, kWhiteTexel})})});
    EXPECT_EQ(image.at(8, 16), Rgb{});
    EXPECT_EQ(image.at(24, 16), (Rgb{188, 0, 0}));
}

}  // namespace
}  // namespace haft
