#include <gtest/gtest.h>

#include <cmath>
#include <utility>

#include "geometry/image/text.h"
#include "geometry/render/render.h"

namespace haft {
namespace {

// A metre is 64 pixels.
const Camera raster_camera{.span = 1, .width = 64, .height = 64};

RasterScene on_black(std::vector<SceneMesh> meshes) {
    return {.meshes = std::move(meshes), .backdrop_top = {}, .backdrop_bottom = {}};
}

SceneMesh unlit_slab(double z, const Vec3& color) {
    return {box_mesh({-0.3, -0.3, z - 0.01}, {0.3, 0.3, z}), color, Shading::kUnlit};
}

TEST(Raster, CoversATrianglesAreaWithSmoothEdges) {
    const Mesh triangle{{{-0.4, -0.3, 0}, {0.4, -0.2, 0}, {0, 0.35, 0}}, {{0, 1, 2}}};
    const Image image = render(on_black({{triangle, Vec3(1), Shading::kUnlit}}), raster_camera);
    double light = 0;
    int partial = 0;
    for (const Rgb& pixel : image.pixels) {
        light += pixel[0] == 0 ? 0 : std::pow((pixel[0] / 255.0 + 0.055) / 1.055, 2.4);
        partial += pixel[0] > 0 && pixel[0] < 255 ? 1 : 0;
    }
    // Half the cross product of two sides. The edges' errors of a quarter pixel mostly cancel.
    EXPECT_NEAR(light, (0.8 * 0.65 - 0.1 * 0.4) / 2 * 64 * 64, 5);
    EXPECT_GT(partial, 80);
}

TEST(Raster, ShowsTheNearerMeshInEitherOrder) {
    const SceneMesh near = unlit_slab(0.2, {1, 0, 0});
    const SceneMesh far = unlit_slab(0.1, {0, 1, 0});
    EXPECT_EQ(render(on_black({near, far}), raster_camera).at(32, 32), (Rgb{255, 0, 0}));
    EXPECT_EQ(render(on_black({far, near}), raster_camera).at(32, 32), (Rgb{255, 0, 0}));
}

TEST(Raster, ShowsTheBackOfAFaceWhereverItIsNearest) {
    // It leans out through the slab's front, at y = 0, and passes its sides, at 19.2 pixels.
    Mesh leaning{{{-0.45, -0.25, -0.25}, {0.45, -0.25, -0.25}, {0, 0.25, 0.25}}, {{0, 1, 2}}};
    const auto drawn = [&] {
        return render(on_black({unlit_slab(0, {1, 0, 0}), {leaning, {0, 1, 0}, Shading::kUnlit}}),
                      raster_camera);
    };
    const Image front = drawn();
    EXPECT_EQ(front.at(32, 30), (Rgb{0, 255, 0}));
    EXPECT_EQ(front.at(32, 33), (Rgb{255, 0, 0}));
    EXPECT_EQ(front.at(54, 46), (Rgb{0, 255, 0}));
    // The same in small faces that are turned away.
    for (int split = 0; split < 5; ++split) {
        for (const auto& [a, b, c] : std::exchange(leaning.triangles, {})) {
            std::vector<Vec3>& at = leaning.positions;
            const auto ab = static_cast<std::uint32_t>(at.size());
            at.insert(at.end(),
                      {(at[a] + at[b]) / 2.0, (at[b] + at[c]) / 2.0, (at[c] + at[a]) / 2.0});
            leaning.triangles.insert(
                leaning.triangles.end(),
                {{a, ab + 2, ab}, {b, ab, ab + 1}, {c, ab + 1, ab + 2}, {ab, ab + 2, ab + 1}});
        }
    }
    EXPECT_EQ(drawn().pixels, front.pixels);
}

TEST(Raster, BlendsWhatIsSeeThroughOrShowsThrough) {
    constexpr Rgb kHalfOfEach{188, 188, 0};  // Half the light, in sRGB.
    RasterScene scene = on_black({unlit_slab(0.2, {1, 0, 0}), unlit_slab(0.1, {0, 1, 0})});
    scene.meshes[0].opacity = 0.5;
    EXPECT_EQ(render(scene, raster_camera).at(32, 32), kHalfOfEach);
    scene.meshes[0].opacity = 1;
    scene.meshes[1].shows_through = 0.5;
    EXPECT_EQ(render(scene, raster_camera).at(32, 32), kHalfOfEach);
}

TEST(Raster, CutsOutEachSampleOfAFanOnce) {
    // Half-clear faces that share their edges and fill the middle 38.4 pixels.
    SceneMesh fan{.mesh = {{{0.013, -0.021, 0}}}, .opacity = 0.5};
    for (const Vec2& corner : {Vec2(-1, -1), Vec2(1, -1), Vec2(1, 1), Vec2(-1, 1)}) {
        const auto at = static_cast<std::uint32_t>(fan.mesh.positions.size());
        fan.mesh.positions.emplace_back(0.3 * corner, 0);
        fan.mesh.triangles.push_back({0, at, at % 4 + 1});
    }
    const Cutout cutout = render_cutout({.meshes = {fan}}, raster_camera);
    const auto samples_in = [](int pixel) { return pixel == 12 || pixel == 51 ? 1 : 4; };
    for (int x = 0; x < 64; ++x) {
        for (int y = 13; y <= 50; ++y) {
            EXPECT_EQ(cutout.cover[64 * y + x], x < 12 || x > 51 ? 0 : 0.125 * samples_in(x));
        }
    }
}

TEST(Raster, RingsThePixelWhereAPointProjects) {
    RasterScene scene = on_black({});
    scene.marks = {{.point = {0.25, 0.125, 3}, .color = {0, 0, 255}, .radius = 5.5}};
    EXPECT_EQ(project(raster_camera, scene.marks[0].point), Vec3(48, 24, 3));
    const Image image = render(scene, raster_camera);
    EXPECT_EQ(image.at(53, 24), (Rgb{0, 0, 255}));
    EXPECT_EQ(image.at(48, 18), (Rgb{0, 0, 255}));
    EXPECT_EQ(image.at(48, 24), Rgb{});
}

TEST(Raster, LeavesOutTrianglesThatAreNotFinite) {
    SceneMesh broken = unlit_slab(0, Vec3(1));
    broken.mesh.positions.assign(8, Vec3(std::nan("")));
    EXPECT_EQ(render(on_black({broken}), raster_camera).pixels, blank_image(64, 64, {}).pixels);
}

Image lettered(const std::string& text, double size = 12) {
    Image image = blank_image(64, 64, {});
    draw_text(image, text, {2, 50}, {.size = size, .color = {255, 255, 255}});
    return image;
}

TEST(Raster, ShowsAccentsAndCyrillic) {
    const std::vector<std::string> letters{"e", "é", "è", "Ł", "L", "Ж", "Щ", "?", "剣", " "};
    for (std::size_t one = 0; one < letters.size(); ++one) {
        for (std::size_t other = 0; other < one; ++other) {
            EXPECT_NE(lettered(letters[one]).pixels, lettered(letters[other]).pixels) << one;
        }
    }
    EXPECT_EQ(lettered("e\u0301").pixels, lettered("é").pixels);
    EXPECT_EQ(lettered("a\nb\xff").pixels, lettered("a b\ufffd").pixels);
}

TEST(Raster, MakesACapitalAsTallAsTheTextsSize) {
    const Image image = lettered("H", 30);
    for (int y = 0; y < image.height; ++y) {
        const bool inked = std::any_of(&image.at(0, y), &image.at(63, y),
                                       [](const Rgb& pixel) { return pixel[0] > 127; });
        EXPECT_EQ(inked, y >= 20 && y < 50) << y;
    }
}

TEST(Raster, FitsAnyNameByCuttingBetweenCharacters) {
    EXPECT_EQ(fitted_text("épée Łż меч", 12, 1000), "épée Łż меч");
    EXPECT_EQ(fitted_text("ЖЖЖЖЖЖЖЖ", 12, text_width("ЖЖ...ЖЖ", 12) + 1), "ЖЖ...ЖЖ");
    EXPECT_LE(text_width(fitted_text(std::string(500, 'W'), 12, 200), 12), 200);
    for (char letter = '!'; letter <= '~'; ++letter) {
        Image image = blank_image(24, 24, {});
        draw_text(image, std::string(1, letter), {2, 17});
        EXPECT_NE(image.pixels, blank_image(24, 24, {}).pixels) << letter;
    }
}

}  // namespace
}  // namespace haft
