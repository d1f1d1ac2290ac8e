#include "validate/mend/arms.h"

#include <gmock/gmock.h>

#include "tests/validate/arms/figure.h"

namespace haft::test {
namespace {

using testing::ElementsAre;

// A trunk with two arms straight out, whose bones are `lengths` long. Each has skin.
struct ChainedArms : Scene {
    explicit ChainedArms(const std::vector<double>& lengths) {
        const int chest = add_node("a", kRoot, {0, 1.3, 0});
        add_piece("trunk", box_mesh({-0.15, -1.3, -0.1}, {0.15, 0.4, 0.1}), chest);
        for (const double side : {-1.0, 1.0}) {
            std::vector<int>& chain = side < 0 ? right : left;
            double offset = 0.05;
            for (const double length : lengths) {
                chain.push_back(
                    add_node("b", chain.empty() ? chest : chain.back(), {side * offset, 0, 0}));
                add_piece("skin",
                          box_mesh({std::min(side * length, 0.0), -0.04, -0.04},
                                   {std::max(side * length, 0.0), 0.04, 0.04}),
                          chain.back());
                offset = length;
            }
        }
        const int slot = add_node("c", right.back(), {-0.7 * lengths.back(), 0, 0});
        hold({{"rod", box_mesh(Vec3(-0.01), Vec3(0.01))}}, slot).hand = right.back();
    }

    std::vector<int> right;
    std::vector<int> left;
};

TEST(Arms, AreFoundByShapePastCollarBonesAndTwistBones) {
    const ChainedArms rig({0.14, 0.15, 0.15, 0.14, 0.14, 0.12});

    const std::vector<validate::Arm> arms = validate::find_arms(rig.pairing());

    ASSERT_EQ(arms.size(), 2);
    EXPECT_THAT(arms[0].joints(), ElementsAre(rig.right[1], rig.right[3], rig.right[5]));
    EXPECT_THAT(arms[1].joints(), ElementsAre(rig.left[1], rig.left[3], rig.left[5]));
    EXPECT_TRUE(arms[0].holds);
    EXPECT_FALSE(arms[1].holds);
}

TEST(Arms, MayHaveOneBoneOrNoWristOrTwoWrists) {
    const ChainedArms one({0.5});
    EXPECT_THAT(validate::find_arms(one.pairing()).at(0).joints(), ElementsAre(one.right[0]));

    const ChainedArms two({0.28, 0.38});
    const validate::Arm handless = validate::find_arms(two.pairing()).at(0);
    EXPECT_EQ(handless.elbow, two.right[1]);
    EXPECT_TRUE(handless.wrists.empty());

    const ChainedArms four({0.25, 0.26, 0.07, 0.15});
    EXPECT_THAT(validate::find_arms(four.pairing()).at(0).wrists,
                ElementsAre(four.right[2], four.right[3]));
}

TEST(Arms, KeepTheirWristWhereTheRecipeCallsTheForearmTheHand) {
    ChainedArms rig({0.28, 0.26, 0.16});
    rig.attachments[0].hand = rig.right[1];

    EXPECT_EQ(validate::find_arms(rig.pairing()).at(0).joints(), rig.right);
}

}  // namespace
}  // namespace haft::test
