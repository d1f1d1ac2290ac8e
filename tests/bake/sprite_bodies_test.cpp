#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "bake/sprite/bodies.h"
#include "formats/tables/bodies_writer.h"
#include "tests/support/schema.h"

namespace haft {
namespace {

// Adds a frame of one tile, 40 pixels square and centred on the stance point.
template <typename Inside>
void add_silhouette(BakedSprite& baked, Inside inside) {
    Tile tile{"", 40, 40};
    for (int y = 0; y < 40; ++y) {
        for (int x = 0; x < 40; ++x) {
            tile.pixels.push_back(inside(x - 19.5, y - 19.5) ? Rgba8{9, 9, 9, 255} : Rgba8{});
        }
    }
    baked.sprite.frames.push_back({{static_cast<int>(baked.sprite.tiles.size())}});
    baked.sprite.tiles.push_back(tile);
}

template <typename Inside>
FrameBody silhouette_body(Inside inside) {
    BakedSprite baked;
    add_silhouette(baked, inside);
    bake::bake_bodies(baked);
    return baked.bodies[0];
}

// Frame 0 is empty, 1 is drawn, and 2 and 3 are those in water.
BakedSprite wading_sprite() {
    BakedSprite baked;
    for (const double half_width : {0.0, 3.0, 1.0, 2.0}) {
        add_silhouette(baked, [&](double u, double v) {
            return std::max(std::abs(u), std::abs(v)) < half_width;
        });
    }
    baked.sprite.water_offset = 2;
    baked.sprite.sequences = {{"front", {{0, 4, 1, 2}, {1, 6}}}, {"back", {{1, 9}}}};
    baked.sprite.animations = {{"Walk", 0, 1}, {"Kneel", 0, 1}};
    return baked;
}

TEST(SpriteBodies, ADiscInflatesToAboutABall) {
    const FrameBody body =
        silhouette_body([](double u, double v) { return std::hypot(u - 0.5, v - 0.5) < 16.5; });
    const double ball = 4.0 / 3 * kPi * std::pow(16.5, 3) * 0.75 * 0.75 * 0.9;

    // The nearest empty pixel may be right on the rim, which takes half a pixel off the radius.
    EXPECT_NEAR(body.volume, ball, ball * (1 - std::pow(16 / 16.5, 3)));
}

TEST(SpriteBodies, LegsStayThinAndTheGapBetweenThemStaysEmpty) {
    const FrameBody body = silhouette_body([](double u, double v) {
        return v < 0 ? std::abs(u) < 8 : std::abs(u) > 1 && std::abs(u) < 4;
    });

    EXPECT_EQ(body.pixels.size(), 16 * 20 + 6 * 20);
    EXPECT_DOUBLE_EQ(std::ranges::max(body.pixels, {}, &BodyPixel::half).half, 7.5);
    for (const BodyPixel& pixel : body.pixels) {
        if (pixel.v > 1 && pixel.v < 18) {
            // A cylinder three pixels wide.
            EXPECT_NEAR(std::hypot(std::abs(pixel.u) - 2.5, pixel.half), 1.5, 1e-9);
        }
    }
}

TEST(SpriteBodies, AgreesWithTryingEveryBall) {
    std::mt19937 random(7);
    std::vector<Vec2> empty;
    const FrameBody body = silhouette_body([&](double u, double v) {
        const bool inside = std::max(std::abs(u), std::abs(v)) < 19 && random() % 40 != 0;
        if (!inside) {
            empty.emplace_back(u, v);
        }
        return inside;
    });
    std::vector<BodyPixel> balls = body.pixels;
    for (BodyPixel& ball : balls) {
        ball.half = 99;
        for (const Vec2& hole : empty) {
            ball.half = std::min(ball.half, std::hypot(hole.x - ball.u, hole.y - ball.v) - 0.5);
        }
    }

    ASSERT_EQ(body.pixels.size() + empty.size(), 1600);
    for (const BodyPixel& pixel : body.pixels) {
        double highest = 0;
        for (const BodyPixel& ball : balls) {
            const Vec2 apart(ball.u - pixel.u, ball.v - pixel.v);
            highest = std::max(highest, ball.half * ball.half - glm::dot(apart, apart));
        }
        ASSERT_NEAR(pixel.half, std::sqrt(highest), 1e-9);
    }
}

TEST(SpriteBodies, ComposesMirroredAndOverlappingTilesBottomRowFirst) {
    BakedSprite baked;
    add_silhouette(baked, [](double u, double v) { return u == 2.5 && v == 0.5; });
    baked.sprite.frames[0] = {{0, {0, -7}}, {0, {1, -2}, true}, {0, {0, -7}}};
    bake::bake_bodies(baked);

    const std::vector<BodyPixel>& pixels = baked.bodies[0].pixels;
    ASSERT_EQ(pixels.size(), 2);
    EXPECT_EQ(Vec3(pixels[0].u, pixels[0].v, pixels[0].half), Vec3(-1.5, -1.5, 0.5));
    EXPECT_EQ(Vec3(pixels[1].u, pixels[1].v, pixels[1].half), Vec3(2.5, -6.5, 0.5));
    EXPECT_DOUBLE_EQ(baked.bodies[0].volume, 2 * 0.75 * 0.75 * 0.9);
}

TEST(SpriteBodies, AWaterFrameStandsInForAPlaceholder) {
    BakedSprite baked = wading_sprite();
    baked.recipe.placeholders = {{"Kneel"}};
    bake::bake_bodies(baked);

    EXPECT_EQ(baked.animation_bodies[0].steps[0].frame, 2);
    EXPECT_EQ(baked.animation_bodies[0].steps[1].frame, 1);
    EXPECT_EQ(baked.animation_bodies[1].steps[1].frame, 3);
}

TEST(SpriteBodies, RiseBelongsToTheAnimationThatItNames) {
    BakedSprite baked = wading_sprite();
    baked.recipe.rise["Kneel"].value = 4;
    bake::bake_bodies(baked);
    EXPECT_EQ(baked.animation_bodies[0].rise, 0);
    EXPECT_EQ(baked.animation_bodies[1].rise, 4);

    baked.recipe.rise["Knel"].value = 4;
    EXPECT_THROW(bake::bake_bodies(baked), InputError);
}

TEST(SpriteBodies, TheFileFitsItsSchemaAndHoldsThePlatforms) {
    BakedSprite baked = wading_sprite();
    baked.recipe.platforms = {{1, 2, 3.5, 4, 5}};
    bake::bake_bodies(baked);
    const std::string text = formats::bodies_json(baked);

    EXPECT_EQ(test::schema_faults("bodies", text), "");
    EXPECT_NE(text.find(R"("halfX":3.5)"), std::string::npos);
    EXPECT_NE(text.find(R"("count":36)"), std::string::npos);
}

}  // namespace
}  // namespace haft
