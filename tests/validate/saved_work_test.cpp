// The check skips work in two ways, and neither may change what it finds.

#include <gmock/gmock.h>

#include "tests/validate/scene.h"
#include "validate/penetration/distant_items.h"
#include "validate/penetration/search_memo.h"

namespace haft::test {
namespace {

Channel slide_along_x(int node, double to) {
    return keyed(node, Property::kTranslation, Interpolation::kLinear, {0, 1},
                 {Vec4(0), Vec4(to, 0, 0, 0)});
}

TEST(SavedWork, OnlyAnEditedClipIsSearchedAgain) {
    Scene scene;
    scene.add_piece("wall", box_mesh({1, -1, -1}, {3, 1, 1}));
    scene.hold_blade(box_mesh({0, -0.01, -0.01}, {0.5, 0.01, 0.01}));
    scene.add_clip({slide_along_x(Scene::kSocket, 0.6)});
    scene.add_clip({slide_along_x(Scene::kSocket, 0.7)});
    validate::SearchMemo memo;
    const auto check = [&] {
        const Pairing pairing = scene.pairing();
        return validate::check_clips({&pairing, 1}, {}, validate::SurfaceCache(), &memo).at(0);
    };
    ASSERT_EQ(check().findings.size(), 2);

    // A mark in the memo shows which results come from there.
    for (auto& [name, results] : memo.findings) {
        for (Finding& finding : results.findings) {
            finding.bone = "remembered";
        }
    }
    scene.body.model.clips[1].channels = {slide_along_x(Scene::kSocket, 0.8)};
    const std::vector<Finding> findings = check().findings;
    ASSERT_EQ(findings.size(), 2);
    EXPECT_NEAR(findings[0].depth_mm, 300, continuous_mm(300));
    EXPECT_NE(findings[0].bone, "remembered");
    EXPECT_NEAR(findings[1].depth_mm, 100, continuous_mm(100));
    EXPECT_EQ(findings[1].bone, "remembered");
    EXPECT_EQ(memo.findings.size(), 2);
}

TEST(SavedWork, ItemsThatMeetOnlyBetweenPosesAreStillSearched) {
    Scene scene;
    scene.add_piece("torso", box_mesh({5, 5, 5}, {6, 6, 6}));
    const Mesh block = box_mesh(Vec3(-0.05), Vec3(0.05));
    scene.hold({{"target", block}}, scene.add_node("post", Scene::kRoot, {0, 1, 0}));
    scene.hold({{"far", block}}, scene.add_node("shelf", Scene::kRoot, {0, -3, 0}));
    // In a 200th of a second it swings from one side of the target to the other, so its chord is
    // nowhere near.
    scene.hold({{"head", box_mesh({-0.01, 0.97, -0.02}, {0.01, 1.03, 0.02})}});
    scene.add_clip({keyed(Scene::kSocket, Property::kRotation, Interpolation::kLinear, {0, 0.005},
                          {rotation_key({0, 0, 1}, -80), rotation_key({0, 0, 1}, 80)})});

    const Pairing pairing = scene.pairing();
    std::vector<validate::CheckJob> jobs = validate::check_jobs(pairing);
    ASSERT_EQ(jobs.size(), 6);
    validate::remove_distant_items(jobs, validate::Surfaces({&pairing, 1}));
    EXPECT_EQ(jobs.size(), 4);

    const PairingResult result = scene.check();
    ASSERT_EQ(result.findings.size(), 1);
    // The head's leading face passes through the target's centre.
    EXPECT_NEAR(result.findings[0].depth_mm, 50, continuous_mm(50));
}

}  // namespace
}  // namespace haft::test
