#include <gtest/gtest.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "asset/pairing/playing.h"
#include "geometry/animation/pose.h"
#include "tests/validate/arms/figure.h"
#include "validate/mend/intent.h"

namespace haft::test {
namespace {

using validate::ArmMend;
using validate::Obstacle;

constexpr double kFloatDegrees = 1e-4;
constexpr Vec3 kRodTip(0, 0.8, 0);

// A block comes 25 mm into the rod at 1 s of 2, and is clear of it until 0.9 s and after 1.1 s.
Figure brief_knock(std::vector<Channel> channels = {}) {
    Figure figure;
    const int block = figure.add_block_on_rod(0.025);
    const Vec4 in(figure.body.model.nodes[block].rest.translation, 0);
    const Vec4 out = in - Vec4(0.25, 0, 0, 0);
    channels.push_back(
        keyed(block, Property::kTranslation, Interpolation::kLinear, {0, 1, 2}, {out, in, out}));
    figure.play("Knock", 2, std::move(channels));
    return figure;
}

double fastest_change(const Figure& figure, const ArmMend& mend, int node) {
    double fastest = 0;
    for (int step = 0; step < 120; ++step) {
        fastest = std::max(fastest, 60 * std::abs(figure.turn_at(mend, node, (step + 1) / 60.0) -
                                                  figure.turn_at(mend, node, step / 60.0)));
    }
    return fastest;
}

TEST(MendArms, TurnsAWristAloneByTheLeastAndEasesInAndOut) {
    const Figure figure = brief_knock();

    const ArmMend mend = figure.mend();

    ASSERT_TRUE(mend.keys);
    ASSERT_EQ(mend.turns.size(), 1);
    EXPECT_EQ(mend.turns[0].node, figure.right.wrist);
    // The block's lower edge is 0.59 m from the wrist. It takes 21 mm to pass, and 25 to be clear.
    EXPECT_GT(mend.turns[0].degrees, degrees(0.0205 / 0.6));
    EXPECT_LT(mend.turns[0].degrees, degrees(0.026 / 0.58));
    const auto turn = [&](double time) { return figure.turn_at(mend, figure.right.wrist, time); };
    EXPECT_NEAR(turn(1), mend.turns[0].degrees, 0.05);
    for (const double side : {-1.0, 1.0}) {
        EXPECT_LT(turn(1 + side), kFloatDegrees);
        EXPECT_LT(turn(1 + 0.7 * side), 0.05 * turn(1));
        EXPECT_GT(turn(1 + 0.2 * side), 0.2 * turn(1));
    }
}

TEST(MendArms, WritesFloatsAndTheSameOnAnyNumberOfThreads) {
    const Figure figure = brief_knock();

    const ArmMend on_many = figure.mend();
    const ArmMend on_one = tbb::task_arena(1).execute([&] { return figure.mend(); });

    ASSERT_TRUE(on_many.keys && on_one.keys);
    const Channel& many = on_many.keys->channels.back();
    const Channel& one = on_one.keys->channels.back();
    EXPECT_EQ(many.node, figure.right.wrist);
    EXPECT_EQ(many.times, one.times);
    EXPECT_EQ(many.values, one.values);
    for (std::size_t key = 0; key < many.times.size(); ++key) {
        EXPECT_EQ(many.times[key], static_cast<float>(many.times[key]));
        EXPECT_EQ(many.values[key], glm::normalize(Vec4(glm::vec4(many.values[key]))));
    }
}

TEST(MendArms, KeepsToTheLimitsOnTurnAndSpeedOrGivesUp) {
    const Figure figure = brief_knock();

    const ArmMend slow = figure.mend({.max_speed = 3});
    ASSERT_TRUE(slow.keys);
    EXPECT_LE(fastest_change(figure, slow, figure.right.wrist), 3);

    // Three joints at 0.3 degrees move the rod by under 15 mm.
    const ArmMend stiff = figure.mend({.max_turn = 0.3});
    EXPECT_FALSE(stiff.keys);
    EXPECT_EQ(stiff.obstacle, Obstacle::kTurn);
    EXPECT_EQ(stiff.left.size(), 1);
}

TEST(MendArms, FollowsStepAndCubicKeysAndLeavesAHelperBoneAlone) {
    const FigureArm arm = Figure().right;
    for (const Interpolation kind : {Interpolation::kStep, Interpolation::kCubic}) {
        Channel wrist = swing_of(arm.wrist, {1, 0, 0}, 2, {-20, 0, 2, 25});
        wrist.interpolation = kind;
        if (kind == Interpolation::kCubic) {
            for (const Vec4& value : std::exchange(wrist.values, {})) {
                wrist.values.insert(wrist.values.end(), {Vec4(0), value, Vec4(0)});
            }
        }
        const Figure figure = brief_knock({wrist, swing_of(arm.slot, {0, 1, 0}, 2, {-9, 9})});

        const ArmMend mend = figure.mend();

        ASSERT_TRUE(mend.keys);
        EXPECT_EQ(mend.keys->channels[1].values, figure.own_keys().channels[1].values);
        for (int step = 0; step <= 97; ++step) {
            EXPECT_LT(figure.turn_at(mend, arm.wrist, 2 * step / 97.0), step < 10 ? 0.2 : 3.5);
        }
    }
}

TEST(MendArms, IsTheSameOnARigInCentimetresOrInAMirror) {
    const double plain = brief_knock().mend().turns.at(0).degrees;
    Figure figure = brief_knock();
    for (Node& node : figure.body.model.nodes) {
        node.rest.translation *= 100;
    }
    for (Primitive& primitive : figure.body.model.primitives) {
        primitive.mesh = transformed(primitive.mesh, scale_matrix(Vec3(100)));
    }
    for (Vec4& value : figure.body.model.clips[0].channels[0].values) {
        value *= 100;
    }
    figure.attachments[0].bone_from_item = scale_matrix(Vec3(100));
    figure.body.model.nodes[Figure::kRoot].rest.scale = {-0.01, 0.01, 0.01};

    EXPECT_NEAR(figure.mend().turns.at(0).degrees, plain, 0.05);
}

TEST(MendArms, TakesARodOutOfTheVeryMiddleOfAHeadAndKeepsToOneSide) {
    Figure figure;
    figure.add_block({-0.25, 1.6, 0.35}, 0.08);
    figure.play("Sway", 1, {swing_of(figure.right.wrist, {0, 0, 1}, 1, {-4, 4})});

    const ArmMend mend = figure.mend();

    ASSERT_TRUE(mend.keys);
    // To any one side it takes 90 mm at 0.52 m up, which is 10 degrees, and at most 4 for the sway.
    EXPECT_LT(std::ranges::max(mend.turns, {}, &validate::JointTurn::degrees).degrees, 15);
}

TEST(MendArms, CarriesAnItemSteadilyInAWalkThatStillLoops) {
    Figure figure = brief_knock();
    figure.body.model.clips[0].name = "Walk";

    const ArmMend mend = figure.mend();

    ASSERT_TRUE(mend.keys);
    const int wrist = figure.right.wrist;
    EXPECT_GT(figure.turn_at(mend, wrist, 0), 0.85 * figure.turn_at(mend, wrist, 1));
    EXPECT_EQ(figure.place_in(*mend.keys, 0, wrist, kRodTip),
              figure.place_in(*mend.keys, 2, wrist, kRodTip));
}

TEST(MendArms, MovesAnEndThatPenetratesAndKeepsOneThatIsClear) {
    Figure figure;
    figure.add_block_on_rod(0.025);
    figure.play("Rise", 1, {swing_of(figure.right.wrist, {0, 0, 1}, 1, {0, -8})});

    const ArmMend mend = figure.mend();

    ASSERT_TRUE(mend.keys);
    EXPECT_GT(figure.turn_at(mend, figure.right.wrist, 0), 1.9);
    EXPECT_LT(figure.turn_at(mend, figure.right.wrist, 1), kFloatDegrees);
}

TEST(MendArms, LandsAStrikeWhereItDid) {
    Figure figure;
    figure.add_block_on_rod(0.04);
    // The tip is fastest at 0.5 s, as it passes the block.
    figure.play(
        "Attack", 1,
        {swing_of(figure.right.wrist, {1, 0, 0}, 1, {-40, -40, -35, -20, 0, 20, 35, 40, 40})});
    const auto shift = [&](const ArmMend& mend) {
        return glm::distance(figure.place_in(*mend.keys, 0.5, figure.right.slot, kRodTip),
                             figure.place_in(figure.own_keys(), 0.5, figure.right.slot, kRodTip));
    };

    // A wrist alone would move the tip by 36 mm times 0.8 / 0.59, which is 49 mm.
    const ArmMend mend = figure.mend({.max_strike_shift = 0.025});
    ASSERT_TRUE(mend.keys);
    EXPECT_LE(shift(mend), 0.025 * 1.79);

    // The tip is itself 10 mm over the block, and the rod is straight.
    EXPECT_FALSE(figure.mend({.max_strike_shift = 0.002}).keys);
}

// Keys are 1/30 s apart. The rod is level and fastest at the fifth, and still from the sixth.
TEST(MendArms, TakesAChopToLandWhereItStopsDead) {
    const auto last_landing = [](const std::vector<double>& angles) {
        Figure figure;
        figure.play("Chop", 0.3, {swing_of(figure.right.wrist, {1, 0, 0}, 0.3, angles)});
        const Pairing pairing = figure.pairing();
        const std::vector<int> bones{figure.right.slot};
        const validate::ClipIntent intent = validate::read_intent(
            pairing, whole_clip(pairing, 0), validate::find_arms(pairing, bones), {}, {});
        double last = 0;
        for (const validate::Landmark& mark : intent.landmarks) {
            last = mark.tolerance < kInfinity ? std::max(last, mark.time) : last;
        }
        return last;
    };
    // It lands at the sixth, and may not bounce for 0.1 s.
    EXPECT_NEAR(last_landing({0, 0, 10, 45, 90, 125, 125, 125, 125, 125}), 9 / 30.0, 1e-6);
    // One that follows through is free after its fastest.
    EXPECT_LT(last_landing({0, 0, 10, 45, 90, 125, 145, 160, 172, 182}), 4.5 / 30);
}

// The blade's edge is 0.3 m before its haft and 30 mm into a block, so a roll of 6 degrees about
// the haft would clear it and leave the tip where it is.
TEST(MendArms, KeepsTheEdgeOfAStrikeFromRolling) {
    Figure figure;
    figure.attachments.clear();
    Attachment& axe = figure.hold({{"haft", box_mesh({-0.1, -0.01, -0.01}, {0.8, 0.01, 0.01})},
                                   {"edge", box_mesh({0.1, 0.01, -0.01}, {0.2, 0.3, 0.01})}},
                                  figure.right.slot);
    axe.hand = figure.right.wrist;
    axe.grips = {{{{-0.1, 0, 0}, {0.1, 0, 0}, 0.1}, figure.right.wrist}};
    axe.bone_from_item = Mat4(Mat3({0, 1, 0}, {0, 0, 1}, {1, 0, 0}));
    figure.add_block({-0.28, 1.15, 0.66}, 0.05);
    figure.play(
        "Attack", 1,
        {swing_of(figure.right.wrist, {1, 0, 0}, 1, {-40, -40, -35, -20, 0, 20, 35, 40, 40})});

    const ArmMend mend = figure.mend();

    ASSERT_TRUE(mend.keys);
    const Vec3 flat = figure.place_in(*mend.keys, 0.5, figure.right.slot, {1, 0, 0}) -
                      figure.place_in(*mend.keys, 0.5, figure.right.slot);
    EXPECT_LT(degrees(std::acos(flat.x)), 2.5);
}

// The wind-up is faster than the thrust. The rod then goes 0.25 m along itself, and dwells there.
TEST(MendArms, HoldsAThrustWhereItLandsAndAlongItsLine) {
    Figure figure;
    const Vec4 back(figure.body.model.nodes[figure.right.shoulder].rest.translation, 0);
    const Vec4 out = back + Vec4(0, 0.25, 0, 0);
    figure.play("Stab", 1,
                {keyed(figure.right.shoulder, Property::kTranslation, Interpolation::kLinear,
                       {0, 0.1, 0.2, 0.3, 1}, {back - Vec4(0.45, 0, 0, 0), back, back, out, out})});
    const Pairing pairing = figure.pairing();
    const validate::ClipIntent intent = validate::read_intent(pairing, whole_clip(pairing, 0),
                                                              validate::find_arms(pairing), {}, {});

    std::vector<validate::Landmark> held = intent.landmarks;
    std::erase_if(held, [](const validate::Landmark& mark) { return mark.line == Vec3(0); });
    ASSERT_EQ(held.size(), 22);  // Each frame from 0.3 s to the end.
    EXPECT_NEAR(held.front().time, 0.3, 1e-6);
    EXPECT_LT(held.front().tolerance, 0.11);
    EXPECT_GT(held.back().line.y, 0.999);
}

// A wrist alone would tip the rod by 6 degrees, and move its tip by 84 mm, as it dwells.
TEST(MendArms, KeepsTheBladeOfAThrustFromTipping) {
    Figure figure;
    figure.add_block_on_rod(0.066);
    const Vec4 out(figure.body.model.nodes[figure.right.shoulder].rest.translation, 0);
    figure.play("Stab", 1,
                {keyed(figure.right.shoulder, Property::kTranslation, Interpolation::kLinear,
                       {0, 0.2, 1}, {out - Vec4(0, 0.22, 0, 0), out, out})});

    const ArmMend mend = figure.mend();

    ASSERT_TRUE(mend.keys);
    const Vec3 rod = figure.place_in(*mend.keys, 0.8, figure.right.slot, {0, 1, 0}) -
                     figure.place_in(*mend.keys, 0.8, figure.right.slot);
    EXPECT_GT(rod.y, std::cos(radians(3)));
}

TEST(MendArms, MovesAGunAsideAndKeepsItsAim) {
    Figure figure;
    BakedItem gun = *figure.attachments[0].item;
    gun.points["muzzle"] = kRodTip;
    figure.attachments[0].item = std::make_shared<BakedItem>(gun);
    figure.add_block_on_rod(0.06);  // A wrist alone would need over 5 degrees.
    figure.play("Aim", 0.2);

    const ArmMend mend = figure.mend();

    ASSERT_TRUE(mend.keys);
    const Vec3 barrel = figure.place_in(*mend.keys, 0.1, figure.right.slot, {0, 1, 0}) -
                        figure.place_in(*mend.keys, 0.1, figure.right.slot);
    EXPECT_GT(barrel.y, std::cos(radians(3)));
}

TEST(MendArms, BendsAWristNoFurtherThanItsRange) {
    Figure figure;
    figure.add_block_on_rod(0.06);
    figure.play("Stand", 0.2);

    const ArmMend mend = figure.mend({.max_wrist_bend = 2, .max_wrist_twist = 2});

    ASSERT_TRUE(mend.keys);
    EXPECT_LE(figure.turn_at(mend, figure.right.wrist, 0.1), std::hypot(2, 2));
    EXPECT_GT(figure.turn_at(mend, figure.right.shoulder, 0.1), 1);
}

TEST(MendArms, GoesRoundTheOtherHandsItem) {
    Figure figure;
    figure.add_block_on_rod(0.025);
    // A plate just inside the rod's tip, where the shortest way out would take it.
    figure.hold_rod(figure.left, {-0.485, 0.74, -0.1}, {-0.4, 0.85, 0.1});
    figure.play("Stand", 0.2);

    EXPECT_TRUE(figure.mend().keys);
}

TEST(MendArms, KeepsAnItemOutOfTheGroundAndLiftsOneThatIsTooDeep) {
    for (const double length : {1.0, 1.06}) {
        Figure figure;
        figure.attachments.clear();
        figure.hold_rod(figure.right, {-0.01, -length, -0.01}, {0.01, 0.8, 0.01}).limits.ground_mm =
            20;
        // Tipping the rod forward, out of this, would also lower it.
        figure.add_block({-0.25, 1.69, 0.29}, 0.1);
        figure.play("Stand", 0.2);

        const ArmMend mend = figure.mend();

        ASSERT_TRUE(mend.keys);
        EXPECT_GT(figure.place_in(*mend.keys, 0.1, figure.right.slot, {0, -length, 0}).y,
                  length == 1 ? -0.004 : -0.02);
    }
}

TEST(MendArms, BlamesALimitAndNotTheGroundForAnItemThatStaysInIt) {
    Figure figure;
    figure.attachments.clear();
    figure.hold_rod(figure.right, {-0.01, -1.25, -0.01}, {0.01, 0.1, 0.01}).limits.ground_mm = 20;
    figure.play("Stand", 0.2);

    // Its tip is 250 mm under, and a degree at each of three joints moves it by under 70 mm.
    EXPECT_EQ(figure.mend({.max_turn = 1}).obstacle, Obstacle::kTurn);
}

// A rod points from the fist to 0.25 m under the ground, and the wrist is stiff.
TEST(MendArms, LiftsAHandOnlyWhileTheBodyIsUp) {
    for (const bool lies : {false, true}) {
        Figure figure;
        figure.attachments.clear();
        figure.hold_rod(figure.right, {-0.01, -1.25, -0.01}, {0.01, 0.1, 0.01}).limits.ground_mm =
            20;
        const int head = figure.add_node("head", Figure::kRoot, {0, 1.6, 0});
        figure.body.model.skins.push_back(
            {.joints = {Figure::kRoot, head}, .joint_from_mesh = {Mat4(1), Mat4(1)}});
        const Vec4 place(0, lies ? 0.2 : 1.6, 0, 0);
        figure.play("Still", 0.2,
                    {keyed(head, Property::kTranslation, Interpolation::kLinear, {0, 0.2},
                           {place, place})});

        const ArmMend mend =
            figure.mend({.max_turn = 15, .max_wrist_bend = 1, .max_wrist_twist = 1});

        EXPECT_EQ(mend.keys == nullptr, lies);
    }
}

TEST(MendArms, KeepsTheArmOutOfTheBody) {
    Figure figure;
    // One block is in the rod just above the fist, and another lies along the inside of the
    // forearm.
    figure.add_block({-0.29, 1.1, 0.35}, 0.05);
    figure.add_block({-0.125, 1, 0.17}, 0.1);
    figure.play("Stand", 0.2);

    const ArmMend mend = figure.mend({.max_wrist_bend = 3, .max_wrist_twist = 3});

    ASSERT_TRUE(mend.keys);
    for (const double y : {-0.025, 0.025}) {
        EXPECT_LT(figure.place_in(*mend.keys, 0.1, figure.right.elbow, {0.025, y, 0.26}).x, -0.22);
    }
}

// Both arms are turned in, so that the left fist is `apart` in front of the rod, above the right.
Figure two_handed(double apart) {
    Figure figure;
    std::vector<Node>& nodes = figure.body.model.nodes;
    const double inward = std::asin(0.25 / 0.35);
    nodes[figure.right.shoulder].rest.rotation = rotation_about({0, 1, 0}, inward);
    nodes[figure.left.shoulder].rest.rotation = rotation_about({0, 1, 0}, -inward);
    nodes[figure.left.shoulder].rest.translation += Vec3(0, 0.15, apart);
    figure.attachments[0].grips.push_back({{{0, 0.09, 0}, {0, 0.25, 0}, 0.03}, figure.left.wrist});
    return figure;
}

TEST(MendArms, MovesTwoHandsTogether) {
    Figure figure = two_handed(0);
    figure.add_block({0, 1.7, 0.245}, 0.1);
    figure.play("Stand", 0.2);

    const ArmMend mend = figure.mend();

    ASSERT_TRUE(mend.keys);
    const Vec3 on_rod = figure.place_in(*mend.keys, 0.1, figure.right.slot, {0, 0.15, 0});
    EXPECT_LT(glm::distance(figure.place_in(*mend.keys, 0.1, figure.left.slot), on_rod), 0.01);
    EXPECT_GT(glm::distance(figure.place_in(figure.own_keys(), 0.1, figure.left.slot), on_rod),
              0.015);
}

TEST(MendArms, TellsOfAHandThatIsTakenOffAnItemWithNoGripForIt) {
    Figure figure = two_handed(0);
    figure.play("Stand", 0.2);
    Clip moved = figure.own_keys();
    const Vec4 away(
        figure.body.model.nodes[figure.left.shoulder].rest.translation + Vec3(0, 0, 0.1), 0);
    moved.channels.push_back(keyed(figure.left.shoulder, Property::kTranslation,
                                   Interpolation::kLinear, {0, 0.2}, {away, away}));
    EXPECT_TRUE(validate::lost_hands(figure.pairing(), 0, moved).empty());

    figure.attachments[0].grips.pop_back();
    const Pairing pairing = figure.pairing();
    EXPECT_TRUE(validate::lost_hands(pairing, 0, figure.own_keys()).empty());
    const std::vector<validate::LostHand> lost = validate::lost_hands(pairing, 0, moved);
    ASSERT_EQ(lost.size(), 1);
    EXPECT_EQ(lost[0].fist, figure.left.wrist);
    EXPECT_NEAR(lost[0].metres, 0.1, 1e-6);
}

TEST(MendArms, BringsASecondHandToItsGrip) {
    Figure figure = two_handed(0.12);
    Attachment& held = figure.attachments[0];
    held.second_hands.push_back({.hole = {figure.left.wrist, {0, 0, 0.07}, 0.08},
                                 .grip = held.grips[1].cylinder,
                                 .clips = {true},
                                 .limit_mm = 20});
    figure.play("Stand", 0.2);

    const ArmMend mend = figure.mend();

    ASSERT_TRUE(mend.keys);
    const Pose pose = pose_at(figure.body.model, *mend.keys, 0.1);
    const Vec3 hole = transform_point(glm::inverse(pose.world_from_node[figure.right.slot]),
                                      figure.place_in(*mend.keys, 0.1, figure.left.slot));
    EXPECT_LT(std::hypot(hole.x, hole.z), 0.01);
}

TEST(MendArms, TakesAnEmptyArmRoundAnItemOnTheHip) {
    Figure figure;
    figure.attachments.clear();
    figure.hold({{"scabbard", box_mesh({0.16, -0.6, 0.1}, {0.24, -0.2, 0.2})}}, figure.chest);
    figure.play("Stand", 0.2);

    const ArmMend mend = figure.mend();

    ASSERT_TRUE(mend.keys);
    EXPECT_EQ(mend.turns.at(0).node, figure.left.shoulder);
}

TEST(MendArms, SaysAtOnceWhatNoArmCanChange) {
    Figure seated;
    seated.attachments[0].grips.clear();
    seated.play("Stand", 0.2);
    EXPECT_EQ(seated.mend().obstacle, Obstacle::kInHand);

    Figure mounted;
    mounted.hold({{"quiver", box_mesh({-0.05, 0, -0.2}, {0.05, 0.3, -0.05})}}, mounted.chest);
    mounted.play("Stand", 0.2);
    const ArmMend mend = mounted.mend();
    EXPECT_EQ(mend.obstacle, Obstacle::kNoArm);
    EXPECT_EQ(mend.left.at(0).part, "quiver");
}

}  // namespace
}  // namespace haft::test
