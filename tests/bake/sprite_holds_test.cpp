#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "asset/sprite/projection.h"
#include "bake/sprite/bake_sprite.h"
#include "tests/support/stick_sprite.h"

namespace haft {
namespace {

constexpr Rgba8 kSpriteSkin{245, 173, 222, 255};
constexpr Rgba8 kSpriteSleeve{40, 60, 160, 255};
constexpr Rgba8 kSpriteInk{20, 20, 20, 255};
constexpr Rgba8 kSpriteMarker{0, 255, 0, 255};

Tile blank_sprite_tile(const std::string& id, int side) {
    return {id, side, side, std::vector<Rgba8>(static_cast<std::size_t>(side) * side), {}, {}};
}

using test::stroke_tile;

Vec2 along_drawn_forearm(double angle) {
    return {-std::cos(radians(angle)), -std::sin(radians(angle))};
}

/// A sprite with one animation, "Swing", that shows each frame once.
struct HoldBench {
    SpriteRecipe recipe;
    std::vector<Tile> tiles;
    std::vector<SpriteFrame> frames;
    std::optional<int> water;
    Warnings warnings;

    HoldBench() { recipe.hand_colors = {{kSpriteSkin[0], kSpriteSkin[1], kSpriteSkin[2]}}; }

    SpriteHoldRecipe& hold() {
        if (recipe.holds.empty()) {
            recipe.holds.emplace_back();
            recipe.holds[0].animation.value = "Swing";
            recipe.holds[0].item.value = "sword";
        }
        return recipe.holds[0];
    }

    BakedSprite bake() {
        Sequence sequence;
        sequence.steps.resize(water ? *water : frames.size());
        for (int frame = 0; frame < std::ssize(sequence.steps); ++frame) {
            sequence.steps[frame].frame = frame;
        }
        return bake::bake_sprite(recipe, {tiles, frames, water, {sequence}, {{"Swing", 0, 0}}},
                                 {{"sword", {Box{Vec3(-1, 0, 0), Vec3(4, 0, 0)}}}}, warnings);
    }

    std::string error() {
        try {
            bake();
        } catch (const InputError& fault) {
            return fault.message();
        }
        return "";
    }
};

/// Tiles 5 wide whose grips are their middles: a far arm, a torso and a near arm.
HoldBench bench_with_two_arms() {
    HoldBench bench;
    for (const char* id : {"far", "torso", "near"}) {
        bench.tiles.push_back(blank_sprite_tile(id, 5));
        stroke_tile(bench.tiles.back(), {2, 2}, {2, 2}, 2, kSpriteSleeve);
    }
    bench.recipe.grips["far"].value = {{2, 2}, -20};
    bench.recipe.grips["near"].value = {{2, 2}, 90};
    bench.frames = {{{0, {-6, -12}}, {1, {0, -10}}, {2, {2, -10}}}};
    bench.hold();
    return bench;
}

TEST(SpriteHands, FindsDrawnForearmsToEightDegrees) {
    for (const double radius : {1.5, 2.3, 4.0}) {
        for (const bool bare : {false, true}) {
            for (int angle = -175; angle < 180; angle += 10) {
                const Vec2 hand(24, 24);
                const Vec2 elbow = hand - along_drawn_forearm(angle) * (radius * 5);
                HoldBench bench;
                bench.tiles = {blank_sprite_tile("arm", 49), blank_sprite_tile("torso", 9)};
                stroke_tile(bench.tiles[0], elbow, hand, radius * 0.75,
                            bare ? kSpriteSkin : kSpriteSleeve);
                stroke_tile(bench.tiles[0], hand, hand, radius, kSpriteSkin);
                stroke_tile(bench.tiles[1], {4, 4}, {4, 4}, 4, kSpriteSleeve);
                bench.frames = {{{1, elbow - hand}, {0, {0, 0}}}};

                const TileGrip grip = bench.bake().hands.at(0);
                SCOPED_TRACE(testing::Message() << radius << ' ' << bare << ' ' << angle);
                EXPECT_LE(glm::distance(grip.pixel, hand), 1.5);
                EXPECT_NEAR(std::remainder(grip.forearm_degrees - angle, 360), 0, 8);
            }
        }
    }
}

TEST(SpriteHands, FollowsTheForearmOfAWholeFigurePastItsFaceAndElbow) {
    for (int angle = -60; angle <= 80; angle += 10) {
        const Vec2 elbow(22, 28);
        const Vec2 hand = glm::round(elbow + along_drawn_forearm(angle) * 10.0);
        HoldBench bench;
        Tile& tile = bench.tiles.emplace_back(blank_sprite_tile("0", 48));
        stroke_tile(tile, {33, 24}, {33, 42}, 5, kSpriteSleeve);
        stroke_tile(tile, {33, 13}, {33, 13}, 6, kSpriteSkin);
        stroke_tile(tile, {31, 12}, {31, 12}, 0.5, kSpriteInk);
        stroke_tile(tile, {30, 23}, elbow, 1.6, kSpriteSleeve);
        stroke_tile(tile, hand - along_drawn_forearm(angle) * 10.0, hand, 1.6, kSpriteSleeve);
        stroke_tile(tile, hand, hand, 2.3, kSpriteSkin);
        bench.frames = {{{0, {0, -24}}}};

        const TileGrip grip = bench.bake().hands.at(0);
        EXPECT_EQ(grip.pixel, hand) << angle;
        EXPECT_NEAR(grip.forearm_degrees, angle, 8);
        EXPECT_TRUE(bench.warnings.empty());
    }
}

TEST(SpriteHands, WarnsOfTwoFistsUntilOneIsMarkedOrWritten) {
    HoldBench bench;
    Tile& tile = bench.tiles.emplace_back(blank_sprite_tile("0", 24));
    stroke_tile(tile, {4, 8}, {20, 8}, 1, kSpriteSleeve);
    stroke_tile(tile, {12, 8}, {12, 22}, 1, kSpriteSleeve);
    stroke_tile(tile, {4, 8}, {4, 8}, 1.5, kSpriteSkin);
    stroke_tile(tile, {20, 8}, {20, 8}, 1.5, kSpriteSkin);
    stroke_tile(tile, {20, 8}, {20, 8}, 0.5, kSpriteMarker);
    bench.frames = {{{0, {0, -12}}}};
    EXPECT_EQ(bench.bake().hands.at(0).pixel, Vec2(4, 8));
    ASSERT_EQ(bench.warnings.size(), 1U);
    EXPECT_THAT(bench.warnings[0].message, testing::HasSubstr("ambiguous"));

    bench.recipe.marker_color = Rgb8{0, 255, 0};
    const TileGrip marked = bench.bake().hands.at(0);
    EXPECT_EQ(marked.pixel, Vec2(20, 8));
    EXPECT_NEAR(std::abs(marked.forearm_degrees), 180, 8);
    tile.marked_hand = Vec2(12, 22);
    EXPECT_NEAR(bench.bake().hands.at(0).forearm_degrees, -90, 8);
    bench.recipe.grips["0"].value = {{1, 2}, 33};
    EXPECT_EQ(bench.bake().hands.at(0).pixel, Vec2(1, 2));
    EXPECT_EQ(bench.warnings.size(), 1U);
}

TEST(SpriteHands, TakesAFistWithKnucklesButNeitherAFaceNorANeck) {
    HoldBench bench;
    for (const char* id : {"arm", "torso", "head"}) {
        bench.tiles.push_back(blank_sprite_tile(id, 24));
    }
    stroke_tile(bench.tiles[0], {6, 12}, {22, 12}, 2, kSpriteSleeve);
    stroke_tile(bench.tiles[0], {6, 12}, {6, 12}, 4, kSpriteSkin);
    stroke_tile(bench.tiles[0], {4, 12}, {4, 12}, 0.5, kSpriteInk);
    stroke_tile(bench.tiles[1], {12, 8}, {12, 16}, 6, kSpriteSleeve);
    stroke_tile(bench.tiles[1], {12, 4}, {12, 4}, 1.5, kSpriteSkin);
    stroke_tile(bench.tiles[2], {12, 12}, {12, 12}, 4, kSpriteSkin);
    stroke_tile(bench.tiles[2], {10, 12}, {10, 12}, 0.5, kSpriteInk);
    bench.frames = {{{0, {-10, -14}}, {1, {0, -10}}, {2, {0, -22}}}};

    const BakedSprite baked = bench.bake();
    EXPECT_EQ(baked.hands.size(), 1U);
    EXPECT_EQ(baked.hands.at(0).pixel, Vec2(6, 12));
}

TEST(SpriteHolds, TiltComesFromItsNumberThenTwoHandsThenTheForearm) {
    HoldBench bench = bench_with_two_arms();
    EXPECT_NEAR(degrees(bench.bake().holds[0].steps[0].tilt), 1.17, 0.005);
    bench.frames[0][0].mirrored = true;
    EXPECT_LT(std::cos(bench.bake().holds[0].steps[0].tilt), 0);

    // From the near hand to the far one's rest is 8 forward and 4 up.
    bench.hold().front = Arm::kLast;
    bench.hold().two = true;
    bench.recipe.rests["far"].value = {2, 0};
    const double elevation = std::atan2(0.3, std::sqrt(0.5));
    EXPECT_NEAR(bench.bake().holds[0].steps[0].tilt,
                std::atan2((4 + 8 * std::sin(elevation)) / std::cos(elevation), 8 * std::sqrt(2)),
                1e-9);
    bench.hold().tilt.frames[0].value = 72;
    EXPECT_DOUBLE_EQ(bench.bake().holds[0].steps[0].tilt, radians(72));
}

TEST(SpriteHolds, AnAcrossItemRunsAlongItsDrawnLineOnScreen) {
    const SpriteView view;
    const ItemOrientation turn{across_tilt(8, 5, view), 0, true};
    const Vec3 front = on_screen(item_axes(turn)[0], camera_step(false, false), view);
    const Vec3 mirrored = on_screen(item_axes(turn, true)[0], camera_step(false, true), view);
    EXPECT_LT(front.x, 0);
    EXPECT_NEAR(front.y / front.x, 5.0 / 8, 1e-9);
    EXPECT_NEAR(mirrored.y / mirrored.x, -5.0 / 8, 1e-9);
}

TEST(SpriteHolds, ALevelItemIsEndOnAlongTheFacingAndReachesItsScaledLength) {
    HoldBench bench = bench_with_two_arms();
    bench.recipe.item_scale = 4.5;
    bench.hold().tilt.all = 0;
    bench.hold().slide.all = 1;
    const BakedHold hold = bench.bake().holds[0];
    EXPECT_THAT(hold.steps[0].end_on, testing::ElementsAre(0, 0, 0, -1, 0, 0, 0, 1));
    EXPECT_DOUBLE_EQ(hold.steps[0].slide, 4.5);
    EXPECT_NEAR(hold.reach.max.x, 6 * 0.75 * std::sqrt(2) + 5 * 4.5, 1e-9);
}

TEST(SpriteHolds, AllIsTheMostTilesOfAnyFrameWaterIncluded) {
    HoldBench bench = bench_with_two_arms();
    bench.frames.push_back(bench.frames[0]);
    bench.frames[1].insert(bench.frames[1].begin() + 1, {1, {0, 0}});
    bench.water = 1;
    bench.hold().front = Arm::kLast;
    bench.hold().over_back = kEveryTileOver;
    const BakedHold hold = bench.bake().holds[0];
    EXPECT_EQ(hold.front[0].over, 1);
    EXPECT_EQ(hold.back[0].over, 4);
}

TEST(SpriteHolds, AMarbleLiesOnOneHandOrBetweenTwo) {
    HoldBench bench = bench_with_two_arms();
    bench.frames.push_back(bench.frames[0]);
    bench.hold().marble = true;
    bench.hold().both_hands = {{1, Where{}}};
    const BakedHold hold = bench.bake().holds[0];
    EXPECT_EQ(hold.front[0].hand, Vec2(-6, -12));
    EXPECT_EQ(hold.front[0].over, -1);
    EXPECT_EQ(hold.front[1].hand, Vec2(-2, -11));
    EXPECT_EQ(hold.front[1].over, -99);
}

TEST(SpriteHolds, UnknownNamesAreErrorsThatSayWhatIsKnown) {
    HoldBench bench = bench_with_two_arms();
    bench.hold().item.value = "sward";
    EXPECT_THAT(bench.error(), testing::HasSubstr("did you mean \"sword\""));
    bench.hold().tilt.frames[7].value = 0;
    EXPECT_THAT(bench.error(), testing::HasSubstr("no frame 7; use one of 0"));
    bench.hold().tilt.named = {{{"F3"}, 0}};
    EXPECT_THAT(bench.error(), testing::HasSubstr("no frame is named \"F3\""));
    bench.hold().animation.value = "Swng";
    EXPECT_THAT(bench.error(), testing::HasSubstr("did you mean \"Swing\""));
    bench.recipe.rests["neer"].value = {0, 0};
    EXPECT_THAT(bench.error(), testing::HasSubstr("did you mean \"near\""));
}

}  // namespace
}  // namespace haft
