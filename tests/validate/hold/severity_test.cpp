#include "validate/rank/severity.h"

#include <gtest/gtest.h>

#include "geometry/animation/frame_rate.h"
#include "tests/validate/scene.h"
#include "validate/pictures/pictures.h"

namespace haft::test {
namespace {

// A blade's tip is `depth` inside a leg, which is 2 m tall and 0.2 m thick.
Scene blade_in_leg(double depth) {
    Scene scene;
    scene.add_piece("leg", box_mesh({-0.1, -1, -0.1}, {0.1, 1, 0.1}));
    scene.hold_blade(box_mesh({0.1 - depth, -0.005, -0.005}, {0.2, 0.005, 0.005}));
    return scene;
}

PairingResult ranked(const Scene& scene) {
    PairingResult result = scene.check();
    validate::rank_findings(scene.pairing(), std::nullopt, result);
    EXPECT_FALSE(result.passed());
    return result;
}

TEST(Severity, GoesByDepthAgainstSizeAndByWhatHidesIt) {
    EXPECT_EQ(ranked(blade_in_leg(0.08)).findings.at(0).severity, Severity::kGlaring);
    EXPECT_EQ(ranked(blade_in_leg(0.025)).findings.at(0).severity, Severity::kVisible);
    EXPECT_EQ(ranked(blade_in_leg(0.005)).findings.at(0).severity, Severity::kHidden);

    Scene robed = blade_in_leg(0.08);
    robed.add_piece("robe", box_mesh({-0.4, -1, -0.4}, {0.4, 1, 0.4}));
    robed.body.closures = {Closure::kByHoles, Closure::kSheet};
    EXPECT_EQ(ranked(robed).findings.at(0).severity, Severity::kHidden);
}

TEST(Severity, PutsWhatLastsBeforeADeeperFlickerAndGivesItsFrame) {
    Scene scene = blade_in_leg(-0.01);
    const auto push = [&](std::vector<double> times, double depth) {
        const Vec4 in(-0.01 - depth, 0, 0, 0);
        scene.add_clip({keyed(Scene::kSocket, Property::kTranslation, Interpolation::kLinear,
                              std::move(times), {Vec4(0), Vec4(0), in, Vec4(0), Vec4(0)})});
    };
    push({0, 0.499, 0.5, 0.501, 1}, 0.09);
    push({0, 1.0 / 24, 13.0 / 24, 23.0 / 24, 1}, 0.07);
    const PairingResult result = ranked(scene);
    ASSERT_EQ(result.findings.size(), 2);
    EXPECT_EQ(result.findings[0].clip, "clip1");
    EXPECT_EQ(result.findings[0].severity, Severity::kGlaring);
    EXPECT_EQ(result.findings[0].frame, 13);
    EXPECT_EQ(result.findings[1].severity, Severity::kHidden);
}

TEST(Severity, IsRememberedOnlyWhileItsClipIsTheSame) {
    Scene scene = blade_in_leg(0.08);
    const int robe = scene.add_node("robe", Scene::kRoot, Vec3(0));
    const auto hold_robe_at = [&](double x) {
        return keyed(robe, Property::kTranslation, Interpolation::kLinear, {0, 1},
                     {Vec4(x, 0, 0, 0), Vec4(x, 0, 0, 0)});
    };
    scene.add_clip({hold_robe_at(0)});
    const PairingResult found = scene.check();
    validate::Severities known;
    const auto severity = [&] {
        PairingResult result = found;
        validate::rank_findings(scene.pairing(), std::nullopt, result, &known);
        return result.findings.at(0).severity;
    };
    ASSERT_EQ(severity(), Severity::kGlaring);

    // A mark shows that it is consulted. The finding itself is the same after the edit.
    ASSERT_EQ(known.size(), 1);
    known.begin()->second = Severity::kHidden;
    EXPECT_EQ(severity(), Severity::kHidden);
    scene.body.model.clips[0].channels = {hold_robe_at(5)};
    EXPECT_EQ(severity(), Severity::kGlaring);
    EXPECT_EQ(known.size(), 1);
}

TEST(FrameRate, IsThatOfTheKeys) {
    const auto rate_of = [](double rate, int frames, int step) {
        Channel channel;
        for (int frame = 0; frame <= frames; frame += step) {
            channel.times.push_back(static_cast<float>(frame / rate));
        }
        return frame_rate({.channels = {channel}});
    };
    for (const double rate : {24.0, 25.0, 30.0, 50.0, 60.0, 120.0}) {
        EXPECT_EQ(rate_of(rate, 40, 1), rate);
    }
    EXPECT_EQ(rate_of(24, 70, 7), 24);
    EXPECT_EQ(rate_of(24, 0, 1), 30);
}

TEST(GripPicture, IsInAClipOfItsOwnPairing) {
    Scene scene;
    const int hand = scene.add_node("hand");
    scene.add_piece("fist", box_mesh(Vec3(-0.05), Vec3(0.05)), hand);
    scene.hold_blade(box_mesh({-0.1, -0.01, -0.01}, {0.5, 0.01, 0.01})).hand = hand;
    for (const double away : {0.0, 0.03}) {
        scene.add_clip(
            {keyed(hand, Property::kTranslation, Interpolation::kLinear, {0}, {{away, 0, 0, 0}})});
    }
    Pairing pairing = scene.pairing();
    pairing.clips = {1};
    EXPECT_NE(validate::draw_pictures(pairing, {}).at(0).picture.caption.find("clip1"),
              std::string::npos);
}

TEST(GripPicture, ShowsTheHandBehindAShield) {
    Scene scene;
    const int hand = scene.add_node("hand");
    scene.add_piece("fist", box_mesh(Vec3(-0.05), Vec3(0.05)), hand);
    scene.body.model.materials = {{.base_color = {0, 1, 0, 1}}};
    scene.body.model.primitives[0].material = 0;
    scene.hold_blade(box_mesh({-0.4, -0.4, 0.06}, {0.4, 0.4, 0.07})).hand = hand;
    const Image image = validate::draw_pictures(scene.pairing(), {}).at(0).image;
    // The middle of the first view, which faces the shield.
    const Rgb& pixel = image.pixels.at(160 * static_cast<std::size_t>(image.width) + 160);
    EXPECT_GT(pixel[1], pixel[0] + 30);
}

}  // namespace
}  // namespace haft::test
