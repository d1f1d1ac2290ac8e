#include "validate/mend/advice.h"

#include <gtest/gtest.h>

#include "tests/validate/arms/figure.h"
#include "validate/mend/one_clip.h"

namespace haft::test {
namespace {

MendAdvice advice_for_standing(Figure figure) {
    figure.play("Stand", 0.2);
    const std::vector<Pairing> pairings{validate::in_one_clip(figure.pairing(), 0)};
    const validate::SurfaceCache prepared;
    const validate::Surfaces surfaces(pairings, prepared);
    return validate::diagnose(pairings[0], validate::check_one_clip(pairings[0], surfaces),
                              {.obstacle = validate::Obstacle::kTurn}, {}, surfaces, prepared)
        .advice;
}

TEST(MendAdvising, OffersATouchForAStockInItsOwnForearmAndNoneForARodInABlock) {
    Figure stocked;
    stocked.attachments.clear();
    stocked.hold_rod(stocked.right, {-0.01, -0.01, -0.25}, {0.01, 0.01, 0.1});
    const MendAdvice advice = advice_for_standing(stocked);
    EXPECT_EQ(advice.cause, MendCause::kMeantContact);
    EXPECT_FALSE(advice.touches.empty());

    Figure blocked;
    blocked.add_block_on_rod(0.025);
    EXPECT_TRUE(advice_for_standing(blocked).touches.empty());
}

// The rod is in a block from the start, which a wrist can mend. From 0.6 s it slides out of the
// fist, and is over its 30 mm of slack at 0.66 s.
TEST(MendAdvising, OffersWhatCanBeMendedBeforeADrop) {
    Figure figure;
    figure.add_block_on_rod(0.025);
    Attachment& rod = figure.attachments[0];
    rod.hole = FistHole{figure.right.wrist, {0, 0, 0.07}, 0.08};
    rod.limits.slack_mm = 30;
    rod.limits.hand_mm = 100;
    const Vec4 held(0, 0, 0.07, 0);
    figure.play("Drop", 1,
                {keyed(figure.right.slot, Property::kTranslation, Interpolation::kLinear,
                       {0, 0.6, 1}, {held, held, held + Vec4(0, 0, 0.2, 0)})});
    const std::vector<Pairing> pairings{validate::in_one_clip(figure.pairing(), 0)};
    const validate::SurfaceCache prepared;
    const validate::Surfaces surfaces(pairings, prepared);

    const MendAdvice advice =
        validate::diagnose(pairings[0], validate::check_one_clip(pairings[0], surfaces),
                           figure.mend(), {}, surfaces, prepared)
            .advice;

    ASSERT_EQ(advice.keep.size(), 1);
    EXPECT_EQ(advice.keep[0].from, -kInfinity);
    EXPECT_NEAR(advice.keep[0].to, 0.635, 0.015);
}

}  // namespace
}  // namespace haft::test
