#include <gmock/gmock.h>

#include "bake/seat/helmet.h"
#include "bake/seat/pauldron.h"
#include "tests/support/box_rig.h"
#include "tests/support/gear_shapes.h"

namespace haft::bake {
namespace {

using testing::AllOf;
using testing::Ge;
using testing::Le;

// The rig's head is a cube from y = 1.6 to 1.8. With no eyes modelled, its brow is 61% of the way
// up.
constexpr double kCubesBrow = 1.722;

Wearer wearer_of(const Model& body) {
    const Flesh flesh = flesh_of(body);
    return measure_wearer(body, flesh, guess_anatomy(body, flesh));
}

Head head_of(const test::BoxRig& rig = test::box_rig("hand_r", "hand_l")) {
    return wearer_of(rig.model).head.value_or(Head{});
}

/// From the shape's own coordinates to the world, when its file has it moved by `filed`.
Mat4 seated_helmet(const Mesh& shape, const Head& head, const Mat4& filed = Mat4(1)) {
    const Hollow helmet(transformed(shape, filed));
    return head.world_from_own * seat_helmet(helmet, helmet_axes(helmet), head) * filed;
}

/// 2.5% is left clear, and the rest allows for a cap's facets and the steps of the search.
auto is_snug_on(double least) {
    return AllOf(Ge(least), Le(1.05 * least));
}

TEST(SeatHelmet, StandsABoxRoundACubeWhateverItsAxesOriginAndUnits) {
    const Head head = head_of();
    for (const Mat4& filed : {Mat4(1), rotation_matrix({1, 0, 0}, kPi / 2),
                              rotation_matrix({0, 1, 0}, kPi), test::askew()}) {
        const Mat4 seat = seated_helmet(test::box_helmet(), head, filed);
        const double scale = axis_scales(seat).x;
        EXPECT_THAT(scale, is_snug_on(0.1));
        EXPECT_GT(seat[1].y / scale, std::cos(radians(2)));
        EXPECT_GT(seat[2].z / scale, std::cos(radians(2)));
        EXPECT_LT(glm::distance(Vec3(seat[3]), {0, kCubesBrow, 0}), 0.005);
    }
}

TEST(SeatHelmet, MakesARoundCapJustLargeEnoughForACubesCorners) {
    const Mat4 seat = seated_helmet(test::round_cap(), head_of());
    double farthest = 0;
    for (const Vec3& corner : box_mesh({-0.1, 1.8, -0.1}, {0.1, 1.8, 0.1}).positions) {
        farthest = std::max(farthest, glm::distance(corner, Vec3(seat[3])));
    }
    EXPECT_THAT(axis_scales(seat).x, is_snug_on(farthest));
    EXPECT_THAT(seat[3].y, AllOf(Ge(kCubesBrow - 0.002), Le(1.78)));
}

TEST(SeatHelmet, PutsItsBrowOverModelledEyes) {
    test::BoxRig rig = test::box_rig("hand_r", "hand_l");
    for (const double side : {-0.05, 0.05}) {  // The head's joint is at y = 1.55.
        rig.hang("bead", "top", box_mesh({side - 0.02, 0.16, 0.08}, {side + 0.02, 0.21, 0.101}));
    }
    EXPECT_NEAR(seated_helmet(test::box_helmet(), head_of(rig))[3].y, 1.76, 0.003);
}

TEST(SeatHelmet, DoesNotSwellForAHatOrALongEar) {
    test::BoxRig rig = test::box_rig("hand_r", "hand_l");
    rig.hang("sombrero", "top", box_mesh({-0.3, 0.22, -0.3}, {0.3, 0.35, 0.3}));
    rig.hang("lug", "top", box_mesh({0.04, 0.2, -0.01}, {0.06, 0.5, 0.01}));
    const Head head = head_of(rig);
    EXPECT_THAT(head.hats, testing::ElementsAre("sombrero"));
    EXPECT_THAT(axis_scales(seated_helmet(test::box_helmet(), head)).x, is_snug_on(0.1));
}

TEST(SeatHelmet, TakesTheHeadsOwnBoneThoughItsTipHasMoreSkin) {
    test::BoxRig rig = test::box_rig("hand_r", "hand_l");
    const int head = index_named(rig.model.nodes, "top");
    rig.model.nodes[head].name = "head";
    rig.bone("head_tip", head, {0, 1.8, 0}, {0, 1.76, 0}, Vec3(0.11));
    EXPECT_EQ(head_of(rig).bone, head);
}

TEST(HelmetFault, NamesWhatIsWrongAndPassesWhatIsOnlyTilted) {
    const Head head = head_of();
    const Hollow helmet(test::box_helmet());
    const auto fault = [&](const Vec3& axis, double turn, double scale, double rise) {
        return helmet_fault(helmet, head,
                            translation_matrix({0, 0.022 + rise, 0}) *
                                rotation_matrix(axis, radians(turn)) * scale_matrix(Vec3(scale)),
                            true);
    };
    const Vec3 up(0, 1, 0);
    EXPECT_EQ(fault(up, 0, 0.105, 0), HelmetFault::kNone);
    EXPECT_EQ(fault({0, 0, 1}, 15, 0.13, 0), HelmetFault::kNone);
    EXPECT_EQ(fault(up, 90, 0.105, 0), HelmetFault::kSideways);
    EXPECT_EQ(fault(up, 180, 0.105, 0), HelmetFault::kBackward);
    EXPECT_EQ(fault({0, 0, 1}, 90, 0.13, 0), HelmetFault::kTipped);
    EXPECT_EQ(fault(up, 0, 0.09, 0), HelmetFault::kBuried);
    EXPECT_EQ(fault(up, 0, 0.105, -0.04), HelmetFault::kBuried);
    EXPECT_EQ(fault(up, 0, 0.105, 0.4), HelmetFault::kOff);
}

TEST(SeatPauldron, LiesOnEachShoulderWithItsNarrowEndOutward) {
    const Wearer wearer = wearer_of(test::box_rig("hand_r", "hand_l").model);
    for (const Mat4& filed : {Mat4(1), test::askew()}) {
        const Pauldron plate = measure_pauldron(transformed(test::arched_plate(), filed));
        EXPECT_TRUE(is_arched(plate));
        for (const int side : {0, 1}) {
            const Mat4 seat = seat_pauldron(plate, wearer, side) * filed;
            EXPECT_GT(glm::normalize(seat[0]).x * (2 * side - 1), std::cos(radians(35)));
            EXPECT_GT(glm::normalize(seat[1]).y, std::cos(radians(35)));
            // The arm's joint is at x = 0.2, its top is at y = 1.43, and it is 0.06 thick.
            double gap = kInfinity;
            const Mesh worn = transformed(test::arched_plate(), seat);
            for (const Vec3& point : worn.positions) {
                const Vec2 outside(std::abs(point.z) - 0.03, point.y - 1.43);
                gap = std::min(gap, std::max(outside.x, outside.y));
            }
            EXPECT_NEAR(gap, 0.002, 0.003);
            EXPECT_NEAR(bounds(worn.positions).centre().x * (2 * side - 1), 0.21, 0.03);
            EXPECT_THAT(bounds(worn.positions).size().z, AllOf(Ge(0.06), Le(0.12)));
        }
    }
    EXPECT_FALSE(is_arched(measure_pauldron(box_mesh({-1, 0, -1}, {1, 0.5, 1}))));
}

}  // namespace
}  // namespace haft::bake
