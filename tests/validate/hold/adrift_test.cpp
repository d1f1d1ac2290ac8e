#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "asset/pairing/fist_hole.h"
#include "asset/pairing/hold.h"
#include "geometry/query/mesh_gap.h"
#include "tests/validate/scene.h"
#include "validate/pictures/pictures.h"

namespace haft::test {
namespace {

constexpr double kAdriftMm = 0.1;  // With 0.2% of the gap, as docs/holds.md promises.

Channel slide_of(int node, std::vector<double> times, std::vector<Vec4> places) {
    return keyed(node, Property::kTranslation, Interpolation::kLinear, std::move(times),
                 std::move(places));
}

// A rod along x through a fist, which is a 0.1 m cube at the origin. The socket is not on the hand.
Scene rod_in_fist() {
    Scene scene;
    const int hand = scene.add_node("hand");
    scene.add_piece("fist", box_mesh(Vec3(-0.05), Vec3(0.05)), hand);
    Attachment& held = scene.hold({{"rod", box_mesh({-0.2, -0.01, -0.01}, {0.8, 0.01, 0.01})}});
    held.hand = hand;
    held.grips = {{{{-0.2, 0, 0}, {0.2, 0, 0}, 0.02}, hand}};
    held.hole = FistHole{hand, Vec3(0), 0.1};
    held.limits.hand_mm = held.limits.held_mm = kInfinity;
    return scene;
}

// A hat whose underside is `height` above a head, which is a 0.2 m cube at the origin.
Scene hat_over_head(double height) {
    Scene scene;
    scene.add_piece("head", box_mesh(Vec3(-0.1), Vec3(0.1)));
    Attachment& hat =
        scene.hold({{"hat", box_mesh({-0.05, 0.1 + height, -0.05}, {0.05, 0.15 + height, 0.05})}});
    hat.worn = true;
    hat.limits.gap_mm = 30;
    return scene;
}

Finding only_finding(const Scene& scene, Anchor anchor) {
    const PairingResult result = scene.check();
    EXPECT_EQ(result.findings.size(), 1);
    EXPECT_FALSE(result.passed());
    const Finding& finding = result.findings.at(0);
    EXPECT_EQ(finding.kind, ContactKind::kAdrift);
    EXPECT_EQ(finding.anchor, anchor);
    EXPECT_NEAR(glm::distance(finding.point, finding.anchor_point) * 1000, finding.depth_mm, 1e-6);
    return finding;
}

TEST(Adrift, SlackIsFromTheHoleToTheGripsAxisAndIsOffUnlessAskedFor) {
    Scene scene = rod_in_fist();
    Attachment& held = scene.attachments[0];
    held.bone_from_item = translation_matrix({0.1, 0.021, 0.028});
    EXPECT_TRUE(scene.check().passed());
    held.limits.slack_mm = 36;
    EXPECT_TRUE(scene.check().passed());
    held.limits.slack_mm = 34;
    EXPECT_NEAR(only_finding(scene, Anchor::kFist).depth_mm, 35, 1e-6);
    // Beyond its end a grip is not there to be held.
    held.bone_from_item = translation_matrix({0.26, 0, 0});
    EXPECT_NEAR(only_finding(scene, Anchor::kFist).depth_mm, 60, 1e-6);
}

TEST(Adrift, FindsASlipBetweenTwoFrames) {
    Scene scene = rod_in_fist();
    scene.attachments[0].limits.slack_mm = 20;
    scene.add_clip({slide_of(Scene::kSocket, {0, 0.510, 0.511, 0.512, 1},
                             {Vec4(0), Vec4(0), {0, 0.04, 0, 0}, Vec4(0), Vec4(0)})});
    const Finding finding = only_finding(scene, Anchor::kFist);
    EXPECT_NEAR(finding.depth_mm, 40, 1e-6);
    ASSERT_EQ(finding.ranges.size(), 1);
    EXPECT_NEAR(finding.ranges[0].from, 0.510, 1e-9);
    EXPECT_NEAR(finding.ranges[0].to, 0.512, 1e-9);
    EXPECT_TRUE(scene.check({.fps = 30}).passed());
}

// The keys are 5 ms apart and the same distance off, so only the arc between them is over.
TEST(Adrift, BoundsAnArcBetweenTwoKeys) {
    const auto turn = [](const Vec3& axis, double from, double to) {
        return keyed(Scene::kSocket, Property::kRotation, Interpolation::kLinear, {0, 0.005},
                     {rotation_key(axis, from), rotation_key(axis, to)});
    };
    Scene ground = rod_in_fist();
    ground.attachments[0].limits.ground_mm = 700;
    ground.add_clip({turn({0, 0, 1}, -40, -150)});
    // The far corner is hypot(0.8, 0.01) from the socket, and the fist stands on y = -0.05.
    EXPECT_NEAR(only_finding(ground, Anchor::kGround).depth_mm, 1000 * std::hypot(0.8, 0.01) - 50,
                kAdriftMm + 1.5);

    Scene slack = rod_in_fist();
    slack.body.model.nodes[Scene::kSocket].rest.translation = {0, 0.02, 0};
    slack.attachments[0].bone_from_item = translation_matrix({0, 0.02, 0});
    slack.attachments[0].limits.slack_mm = 39;
    slack.add_clip({turn({1, 0, 0}, -50, 80)});
    EXPECT_NEAR(only_finding(slack, Anchor::kFist).depth_mm, 40, kAdriftMm + 0.08);
}

TEST(Adrift, ASecondHandMustBeOnItsGripOnlyInItsClips) {
    Scene scene = rod_in_fist();
    const int left = scene.add_node("left", Scene::kRoot, {0.4, 0, 0});
    scene.add_piece("left fist", box_mesh(Vec3(-0.05), Vec3(0.05)), left);
    scene.add_clip({slide_of(left, {0, 1}, {{0.35, 0, 0, 0}, {0.55, 0, 0, 0}})});
    scene.add_clip({slide_of(left, {0, 1}, {{0.4, 0, 0, 0}, {0.4, 0.3, 0, 0}})});
    scene.attachments[0].second_hands = {{.hole = {left, Vec3(0), 0.1},
                                          .grip = {{0.3, 0, 0}, {0.6, 0, 0}, 0.02},
                                          .clips = {true, false},
                                          .limit_mm = 30}};
    EXPECT_TRUE(scene.check().passed());  // It may slide along the haft.
    scene.attachments[0].second_hands[0].clips[1] = true;
    const Finding finding = only_finding(scene, Anchor::kSecondHand);
    EXPECT_NEAR(finding.depth_mm, 300, 1e-6);
    EXPECT_EQ(finding.bone, "left");
    EXPECT_NEAR(finding.ranges.at(0).from, 0.1, 1.0 / 120 + 1e-9);
}

TEST(Adrift, AWornPieceMustStayByTheBody) {
    EXPECT_TRUE(hat_over_head(0.029).check().passed());
    EXPECT_NEAR(only_finding(hat_over_head(1.5), Anchor::kBody).depth_mm, 1500, 1e-3);
    // What is wholly sunk is 50 mm from the skin, but does not stand off it.
    Scene sunk = hat_over_head(-0.125);
    sunk.attachments[0].limits.worn_mm = kInfinity;
    EXPECT_TRUE(sunk.check().passed());

    // It slides off the head's edge, and ends 40 mm beyond it and 30 mm above.
    Scene sliding = hat_over_head(0.01);
    sliding.add_clip(
        {slide_of(Scene::kSocket, {0, 0.5, 1}, {Vec4(0), {0.14, 0, 0, 0}, {0.19, 0.02, 0, 0}})});
    const Finding finding = only_finding(sliding, Anchor::kBody);
    EXPECT_NEAR(finding.depth_mm, 50, 1e-3);
    EXPECT_GT(finding.ranges.at(0).from, 0.5);
}

TEST(Adrift, AClipInWhichTheBodySinksHasNoGround) {
    Scene scene = rod_in_fist();
    scene.attachments[0].limits.ground_mm = 50;
    scene.add_clip({slide_of(Scene::kRoot, {0, 1}, {Vec4(0), {0, -0.5, 0, 0}})});
    EXPECT_TRUE(scene.check().passed());
    scene.add_clip({slide_of(Scene::kSocket, {0, 1}, {Vec4(0), {0, -0.5, 0, 0}})});
    const Finding finding = only_finding(scene, Anchor::kGround);
    EXPECT_EQ(finding.clip, "clip1");
    EXPECT_NEAR(finding.depth_mm, 460, 1e-6);
}

TEST(Adrift, AnItemThatAClipPutsAwayIsNotMissed) {
    Scene scene = rod_in_fist();
    scene.attachments[0].limits.slack_mm = scene.attachments[0].limits.ground_mm = 20;
    scene.add_clip({keyed(Scene::kSocket, Property::kScale, Interpolation::kStep, {0, 0.5},
                          {Vec4(1), Vec4(0)}),
                    slide_of(Scene::kSocket, {0.5, 1}, {Vec4(0), {0, -1, 0, 0}})});
    EXPECT_TRUE(scene.check().passed());
}

TEST(Adrift, HasAPictureWithTheGapInRed) {
    const Scene scene = hat_over_head(0.2);
    const auto pictures = validate::draw_pictures(scene.pairing(), scene.check());
    ASSERT_EQ(pictures.size(), 2);
    const auto is_red = [](const Rgb& pixel) { return pixel[0] > 100 && pixel[0] > 2 * pixel[1]; };
    EXPECT_EQ(std::ranges::count_if(pictures[0].image.pixels, is_red), 0);
    EXPECT_GT(std::ranges::count_if(pictures[1].image.pixels, is_red), 300);
    EXPECT_NE(pictures[0].picture.caption.find("worn on socket0 at rest"), std::string::npos);
    EXPECT_NE(pictures[1].picture.caption.find("is 200.0 mm off the body"), std::string::npos);
}

TEST(MeshGap, AgreesWithDenseSamplesOfRandomTriangles) {
    std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): the same cases each run.
    const auto triangle = [&](double offset) {
        Mesh mesh{.triangles = {{0, 1, 2}}};
        const auto next = [&] { return static_cast<double>(random() % 1000) / 1000; };
        for (int corner = 0; corner < 3; ++corner) {
            const Vec3 position{next() + offset, next(), next()};
            mesh.positions.push_back(position);
        }
        return mesh;
    };
    constexpr int kSteps = 60;
    for (int trial = 0; trial < 20; ++trial) {
        const Mesh still = triangle(0);
        MeshGap gap(still, still.triangles);
        for (int pose = 0; pose < 3; ++pose) {
            const std::vector<Vec3> moved = triangle(0.3 * pose).positions;
            double least = kInfinity;
            for (int u = 0; u <= kSteps; ++u) {
                for (int v = 0; u + v <= kSteps; ++v) {
                    const Vec3 point = Mat3(moved[0], moved[1], moved[2]) *
                                       Vec3(u, v, kSteps - u - v) / (1.0 * kSteps);
                    least = std::min(
                        least,
                        squared_distance_to(
                            {still.positions[0], still.positions[1], still.positions[2]}, point));
                }
            }
            const double found = gap.nearest(moved).distance;
            EXPECT_LE(found, std::sqrt(least) + 1e-6);
            EXPECT_GE(found, std::sqrt(least) - std::sqrt(3.0) / kSteps);
        }
    }
}

Vec3 hole_in_world(const Scene& scene, int hand, const Vec3& socket_origin) {
    const Pose rest = rest_pose(scene.body.model);
    const FistHole hole =
        measure_hole(scene.body.model, {hand, hand, translation_matrix(socket_origin)}, rest)
            .value_or(FistHole{.hand = hand, .centre = Vec3(kInfinity)});
    return transform_point(rest.world_from_node[hole.hand], hole.centre);
}

TEST(FistHole, IsTheMiddleOfAMittenOrOfTheEndOfALimb) {
    for (const auto& [length, middle] : {std::pair(0.12, 0.06), std::pair(0.6, 0.55)}) {
        Scene scene;
        const int hand = scene.add_node("hand");
        scene.add_piece("skin", box_mesh({0, -0.05, -0.05}, {length, 0.05, 0.05}), hand);
        EXPECT_LT(glm::distance(hole_in_world(scene, hand, {0, 0.04, 0}), {middle, 0, 0}), 1e-9);
    }
}

TEST(FistHole, IsAtAWeaponBoneOnlyWhereThatIsInsideTheMitten) {
    for (const auto& [slot, hole] : {std::pair(0.03, 0.03), std::pair(0.08, 0.0)}) {
        Scene scene;
        const int hand = scene.add_node("hand");
        scene.add_piece("skin", box_mesh(Vec3(-0.05), Vec3(0.05)), hand);
        scene.add_node("handslot", hand, {0, 0, slot});
        EXPECT_LT(glm::distance(hole_in_world(scene, hand, Vec3(0)), {0, 0, hole}), 1e-9);
    }
}

TEST(FistHole, IsTheTunnelOfAFistThatWasModelledClosed) {
    Scene scene;
    const int hand = scene.add_node("hand");
    // A palm, and three walls about the square from y = 0.08 to 0.12 and z = -0.02 to 0.02.
    for (const Box& block :
         {Box{{-0.05, 0, -0.04}, {0.05, 0.08, 0.04}}, Box{{-0.05, 0.08, 0.02}, {0.05, 0.12, 0.04}},
          Box{{-0.05, 0.08, -0.04}, {0.05, 0.12, -0.02}},
          Box{{-0.05, 0.12, -0.04}, {0.05, 0.14, 0.04}}}) {
        scene.add_piece("skin", box_mesh(block.min, block.max), hand);
    }
    // It looks at cells of 3 mm.
    EXPECT_LT(glm::distance(hole_in_world(scene, hand, {0, 0.03, 0}), {0, 0.1, 0}), 0.003);
}

// Three fingers on x, whose three joints and pad are at the given (y, z), and a thumb.
Scene hand_with_fingers(const std::array<Vec2, 4>& places) {
    Scene scene;
    const int hand = scene.add_node("hand");
    const auto add_bone = [&](const char* name, int parent, const Vec3& offset, const Vec3& skin) {
        const int bone = scene.add_node(name, parent, offset);
        const Mesh mesh = box_mesh(skin - 0.005, skin + 0.005);
        scene.add_skin("skin", mesh, {bone}, std::vector(mesh.positions.size(), std::vector{1.0}));
        return bone;
    };
    add_bone("thumb", hand, {0.04, 0.03, 0}, {0.05, 0.06, 0.03});
    for (const double x : {-0.02, 0.0, 0.02}) {
        int bone = hand;
        Vec3 last(0);
        for (std::size_t joint = 0; joint < 3; ++joint) {
            const Vec3 at(x, places[joint]);
            bone = add_bone("finger", bone, at - last, Vec3(x, places[joint + 1]));
            last = at;
        }
    }
    return scene;
}

TEST(FistHole, IsInsideClosedFingersOrBeforeAnOpenPalmWhereverTheSocketIs) {
    const Scene closed = hand_with_fingers({{{0.1, 0}, {0.12, 0.02}, {0.1, 0.04}, {0.08, 0.02}}});
    const Scene open = hand_with_fingers({{{0.1, 0}, {0.13, 0}, {0.16, 0}, {0.18, 0}}});
    for (const Vec3& origin : {Vec3(0), Vec3(0, 0.1, -0.035)}) {
        // The bones make a square about z = 20 mm, and the palm's flesh reaches 10.2 mm past its
        // lowest corner. The largest circle is s higher, where (20 - s) / sqrt 2 = 9.8 + s. It is
        // found to a cell of a grid.
        EXPECT_LT(glm::distance(hole_in_world(closed, 2, origin), {0, 0.1, 0.02253}), 1e-3);
        // A quarter of the palm's length toward the thumb's side of it, and 15% back.
        EXPECT_LT(glm::distance(hole_in_world(open, 2, origin), {0, 0.085, 0.025}), 1e-6);
    }
}

}  // namespace
}  // namespace haft::test
