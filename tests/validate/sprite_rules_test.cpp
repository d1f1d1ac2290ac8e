#include <gtest/gtest.h>

#include "tests/validate/sprite_hold.h"
#include "validate/sprite/rules.h"

namespace haft {
namespace {

using FrameNumbers = std::vector<int>;

/// Also expects that no other rule is broken.
FrameNumbers frames_breaking(SpriteRule rule, const BakedSprite& baked) {
    const HoldResult result = validate::check_holds(baked).at(0);
    FrameNumbers frames;
    frames.reserve(result.findings.size());
    for (const SpriteFinding& finding : result.findings) {
        EXPECT_EQ(finding.rule, rule) << finding.message;
        frames.push_back(finding.frame);
    }
    return frames;
}

bool spear_passes(const BakedSprite& baked) {
    return validate::check_holds(baked).at(0).passed();
}

void expect_first_finding_says(const BakedSprite& baked, const std::string& words) {
    const std::string message = validate::check_holds(baked).at(0).findings.at(0).message;
    EXPECT_NE(message.find(words), std::string::npos) << message;
}

void set_spear_tilts(BakedSprite& baked, double first, double second, double third) {
    baked.holds[0].steps = {{radians(first)}, {radians(second)}, {radians(third)}};
}

TEST(SpriteRules, AGripOnASleeveFailsUnlessItsTileIsListed) {
    BakedSprite baked = sprite_with_spear();
    EXPECT_TRUE(spear_passes(baked));

    baked.hands[1].pixel = {3, 1};
    EXPECT_EQ(frames_breaking(SpriteRule::kGripOffHand, baked), (FrameNumbers{0, 1, 2, 3}));
    expect_first_finding_says(baked, R"("arm": [2, 1, 0])");
    const HoldResult result = validate::check_holds(baked).at(0);
    EXPECT_EQ(result.animation, "Poke");
    EXPECT_EQ(result.findings.at(0).tile, "arm");

    baked.recipe.sleeves = {{"arm"}};
    EXPECT_TRUE(spear_passes(baked));
}

TEST(SpriteRules, WithoutHandColoursAGripGoesByMarkerThenSliceThenSilhouette) {
    BakedSprite baked = sprite_with_spear();
    Tile& arm = baked.sprite.tiles[1];
    baked.recipe.hand_colors.clear();
    baked.hands[1].pixel = {6, 0};
    EXPECT_TRUE(spear_passes(baked));
    arm.pixels[6][3] = 0;
    expect_first_finding_says(baked, "on an empty pixel");
    baked.hands[1].pixel = {7, 0};
    expect_first_finding_says(baked, "outside the 7 by 3 tile");

    arm.marked_box = glm::ivec4(0, 0, 5, 3);
    baked.hands[1].pixel = {5, 1};
    expect_first_finding_says(baked, "slice");
    baked.hands[1].pixel = {4, 1};
    EXPECT_TRUE(spear_passes(baked));

    baked.recipe.marker_color = Rgb8{kTestSkin[0], kTestSkin[1], kTestSkin[2]};
    expect_first_finding_says(baked, "marker");
    baked.hands[1].pixel = {2, 1};
    EXPECT_TRUE(spear_passes(baked));
}

TEST(SpriteRules, AHandUnderItsItemFailsUnlessHiddenOrOnAMarble) {
    BakedSprite baked = sprite_with_spear();
    BakedHold& hold = baked.holds[0];
    hold.front[0].over = -1;
    hold.front[1].over = 0;
    hold.back[2].over = -2;
    EXPECT_EQ(frames_breaking(SpriteRule::kHandUnderItem, baked), (FrameNumbers{1, 3}));
    expect_first_finding_says(baked, R"("over" to 1 or more for "front")");

    hold.recipe.hand_hidden = true;
    EXPECT_TRUE(spear_passes(baked));
    hold.recipe.hand_hidden = false;
    hold.steps.clear();
    EXPECT_TRUE(spear_passes(baked));
}

TEST(SpriteRules, AWaterTileAboveTheArmPutsTheHandUnderItsItem) {
    BakedSprite below = sprite_with_spear();
    add_water_frames(below, 1);
    EXPECT_TRUE(spear_passes(below));

    BakedSprite above = sprite_with_spear();
    add_water_frames(above, 2);
    EXPECT_EQ(frames_breaking(SpriteRule::kHandUnderItem, above), (FrameNumbers{4, 5, 6, 7}));
    expect_first_finding_says(above, R"(in water; set "over" to 2)");
}

TEST(SpriteRules, AFrameAfterAThrowNeedsNoHand) {
    BakedSprite baked = sprite_with_spear();
    baked.sprite.frames[2][1].tile = 0;
    baked.holds[0].front[2].arm = kNone;
    EXPECT_TRUE(spear_passes(baked));
}

TEST(SpriteRules, TheHandOfALoneTileIsATileOnTop) {
    BakedSprite baked = sprite_with_spear();
    keep_one_tile(baked);
    EXPECT_TRUE(spear_passes(baked));
    baked.holds[0].front[2].over = 0;
    EXPECT_EQ(frames_breaking(SpriteRule::kHandUnderItem, baked), FrameNumbers{2});
}

TEST(SpriteRules, ATiltJumpFailsOnlyPastASetLimit) {
    BakedSprite baked = sprite_with_spear();
    set_spear_tilts(baked, 10, 40, 71);
    EXPECT_TRUE(spear_passes(baked));
    baked.holds[0].recipe.max_tilt_step = 30;
    EXPECT_EQ(frames_breaking(SpriteRule::kTiltJump, baked), FrameNumbers{2});
    baked.holds[0].recipe.max_tilt_step = 31;
    EXPECT_TRUE(spear_passes(baked));
}

TEST(SpriteRules, ATiltGoesTheShortWayRoundAndAcrossALoopsEnd) {
    BakedSprite baked = sprite_with_spear();
    set_spear_tilts(baked, 170, -170, -150);
    baked.holds[0].recipe.max_tilt_step = 30;
    EXPECT_TRUE(spear_passes(baked));
    baked.sprite.sequences[0].loop = true;
    EXPECT_EQ(frames_breaking(SpriteRule::kTiltJump, baked), FrameNumbers{0});
    expect_first_finding_says(baked, "jumps by 40.0 degrees");
}

// At best an item's cosine with a game view is sqrt(cos^2 e / 2 + sin^2 e), which is 0.8 at
// e = 31.9 degrees. It peaks at a tilt of atan(sqrt(2) tan e): 42.6 degrees for e = 33.
TEST(SpriteRules, AnItemEndOnOverATileFailsAboveThirtyTwoDegrees) {
    BakedSprite baked = sprite_with_spear();
    set_spear_tilts(baked, 0, 42.6, 0);
    baked.recipe.view.elevation = radians(31.5);
    EXPECT_TRUE(spear_passes(baked));
    baked.recipe.view.elevation = radians(33);
    EXPECT_EQ(frames_breaking(SpriteRule::kEndOn, baked), FrameNumbers{1});
    baked.holds[0].front[1].over = 2;
    EXPECT_TRUE(spear_passes(baked));

    set_spear_tilts(baked, 0, -42.6, 0);
    EXPECT_EQ(frames_breaking(SpriteRule::kEndOn, baked), FrameNumbers{3});
    expect_first_finding_says(baked, "away from the camera");
}

TEST(SpriteRules, ALoneTileIsUnderAnEndOnItemUnlessAllOfItIsOver) {
    BakedSprite baked = sprite_with_spear();
    keep_one_tile(baked);
    set_spear_tilts(baked, 0, 50, 0);
    baked.recipe.view.elevation = radians(40);
    EXPECT_EQ(frames_breaking(SpriteRule::kEndOn, baked), FrameNumbers{1});
    // Under all of the tile, an item has no fist over it.
    for (auto* facing : {&baked.holds[0].front, &baked.holds[0].back}) {
        for (HeldFrame& held : *facing) {
            held.fist = 0;
        }
    }
    EXPECT_TRUE(spear_passes(baked));
}

}  // namespace
}  // namespace haft
