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
                              {.obstacle = validate::Obstacle::kTurn}, surfaces, prepared)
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

}  // namespace
}  // namespace haft::test
