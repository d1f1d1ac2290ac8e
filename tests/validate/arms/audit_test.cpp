#include "validate/mend/audit.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/validate/arms/figure.h"

namespace haft::test {
namespace {

// Whether the audit objects, by that rule, to a clip of one second with channels added.
bool audit_finds(validate::Obstacle rule, Figure figure, const std::string& name,
                 const std::vector<Channel>& added, const MendLimits& limits = {}) {
    figure.play(name, 1);
    const std::vector<Pairing> pairings{figure.pairing()};
    const validate::SurfaceCache prepared;
    const validate::Surfaces surfaces(pairings, prepared);
    const Playback played = whole_clip(figure.body.model, 0);
    validate::MendTask task{pairings[0], played,   limits,
                            surfaces,    {played}, validate::find_arms(pairings[0])};
    task.intent = validate::read_intent(pairings[0], played, task.arms, {}, limits);
    validate::ArmDepth depth(task.model(),
                             surfaces.body(*pairings[0].body, pairings[0].attachments[0]),
                             task.arms, played, task.intent.ground);
    Clip keys = figure.own_keys();
    keys.channels.insert(keys.channels.end(), added.begin(), added.end());
    return std::ranges::count(validate::audit_keys(task, keys, depth), rule,
                              &validate::BrokenRule::rule) > 0;
}

TEST(MendAudit, CatchesEachRuleJustBeyondItsLimit) {
    using validate::Obstacle;
    const Figure figure;
    const auto [shoulder, elbow, wrist, slot] = figure.right;
    const Vec3 x(1, 0, 0);
    const Vec3 z(0, 0, 1);
    const auto limit_lies_between = [&](Obstacle rule, const Channel& within, const Channel& beyond,
                                        const MendLimits& limits = {}) {
        return !audit_finds(rule, figure, "Stand", {within}, limits) &&
               audit_finds(rule, figure, "Stand", {beyond}, limits);
    };
    const auto held = [](int node, const Vec3& axis, double angle) {
        return swing_of(node, axis, 1, {angle, angle});
    };

    EXPECT_TRUE(limit_lies_between(Obstacle::kTurn, held(wrist, x, 44.9), held(wrist, x, 45.1)));
    EXPECT_TRUE(limit_lies_between(Obstacle::kSpeed, swing_of(wrist, x, 0.1, {0, 35}),
                                   swing_of(wrist, x, 0.1, {0, 37})));
    EXPECT_TRUE(limit_lies_between(Obstacle::kEnds, swing_of(wrist, x, 1, {2, 9, 2}),
                                   swing_of(wrist, x, 1, {2, 9, 3})));
    // The elbow is at a right angle.
    EXPECT_TRUE(limit_lies_between(Obstacle::kElbow, held(elbow, x, 88), held(elbow, x, 92)));
    EXPECT_TRUE(limit_lies_between(Obstacle::kElbow, held(elbow, x, -59), held(elbow, x, -62)));
    EXPECT_TRUE(limit_lies_between(Obstacle::kWrist, held(wrist, x, 74), held(wrist, x, 76)));
    EXPECT_TRUE(limit_lies_between(Obstacle::kWrist, held(wrist, z, 99), held(wrist, z, 101)));
    // The elbow's inner edge is 70 mm from the trunk and 0.3 m below the shoulder.
    EXPECT_TRUE(
        limit_lies_between(Obstacle::kArmInBody, held(shoulder, z, 12), held(shoulder, z, 16)));
}

TEST(MendAudit, TakesAWristOfTwoJointsAsAWhole) {
    Figure figure;
    // With skin of its own, the slot is a second joint of the wrist.
    const int second = figure.right.slot;
    figure.add_piece("mitten", box_mesh(Vec3(-0.045), Vec3(0.045)), second);
    ASSERT_EQ(validate::find_arms(figure.pairing())[0].wrists.size(), 2);
    const auto strains = [&](double each) {
        return audit_finds(validate::Obstacle::kWrist, figure, "Stand",
                           {swing_of(figure.right.wrist, {1, 0, 0}, 1, {each, each}),
                            swing_of(second, {1, 0, 0}, 1, {each, each})});
    };

    EXPECT_FALSE(strains(37));
    EXPECT_TRUE(strains(38));
}

TEST(MendAudit, CatchesAnItemThatSinksAndAGunThatStrays) {
    Figure figure;
    figure.attachments.clear();
    Attachment& held = figure.hold_rod(figure.right, {-0.01, -1, -0.01}, {0.01, 0.8, 0.01});
    BakedItem gun = *held.item;
    gun.points["muzzle"] = {0, 0.8, 0};
    held.item = std::make_shared<BakedItem>(gun);
    const auto tipped = [&](double angle) {
        return std::vector{swing_of(figure.right.elbow, {1, 0, 0}, 1, {angle, angle})};
    };

    // Each degree lowers the fist by 6 mm.
    EXPECT_FALSE(audit_finds(validate::Obstacle::kGround, figure, "Stand", tipped(0.5)));
    EXPECT_TRUE(audit_finds(validate::Obstacle::kGround, figure, "Stand", tipped(1)));
    EXPECT_FALSE(audit_finds(validate::Obstacle::kAim, figure, "Shoot", tipped(-2.9)));
    EXPECT_TRUE(audit_finds(validate::Obstacle::kAim, figure, "Shoot", tipped(-3.1)));
}

}  // namespace
}  // namespace haft::test
