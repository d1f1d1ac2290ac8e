#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "geometry/mesh/loft.h"
#include "tests/validate/arms/figure.h"
#include "validate/contacts/contacts.h"
#include "validate/fit/touches.h"
#include "validate/penetration/check_job.h"
#include "validate/pictures/buried.h"
#include "validate/pictures/staging.h"
#include "validate/rank/severity.h"

namespace haft::test {
namespace {

// A move is searched for until a step gains under 0.2%, and the geometry is in single precision.
constexpr double kClothMoveMm = 0.3;
constexpr int kHem = 2;

// A square in the plane x = 0.5, with its lower corners first and last.
Mesh cloth_square() {
    return {.positions = {{0.5, -1, -1}, {0.5, 1, -1}, {0.5, 1, 1}, {0.5, -1, 1}},
            .triangles = {{0, 1, 2}, {0, 2, 3}}};
}

// 40 mm wide along y and 4 mm thick.
Mesh sword_to(double tip) {
    return box_mesh({0, -0.02, -0.002}, {tip, 0.02, 0.002});
}

// About the y axis, with a corner at each end of x and of z.
Mesh skirt_mesh(double radius, double half_height) {
    std::vector<Ring> rings(2);
    for (int side = 0; side < 24; ++side) {
        const Vec3 out(radius * std::cos(side * kPi / 12), 0, radius * std::sin(side * kPi / 12));
        rings[0].push_back(out - Vec3(0, half_height, 0));
        rings[1].push_back(out + Vec3(0, half_height, 0));
    }
    return loft(rings, Ends::kOpen);
}

// The body itself is far from all that happens.
Scene wearer() {
    Scene scene;
    scene.add_node("hem");
    scene.add_piece("trunk", box_mesh(Vec3(5), Vec3(6)));
    return scene;
}

// The cloth's upper edge follows the hem, which jerks 0.1 m toward the sword at 11 ms.
Scene cloth_jerked_onto_sword(double unit = 1) {
    Scene scene = wearer();
    scene.hold_blade(sword_to(0.49));
    scene.wear({{"cloth", cloth_square()}}, {Scene::kRoot, kHem}, {{1, 0}, {0, 1}, {0, 1}, {1, 0}},
               unit);
    scene.add_clip({keyed(kHem, Property::kTranslation, Interpolation::kLinear, {0, 0.011, 0.022},
                          {Vec4(0), Vec4(-0.1, 0, 0, 0), Vec4(0)})});
    return scene;
}

Scene sword_through_cloth(double tip) {
    Scene scene = wearer();
    scene.hold_blade(sword_to(tip));
    scene.wear(cloth_square(), kHem);
    return scene;
}

Finding sole_finding(const Scene& scene, const validate::CheckSettings& settings = {}) {
    const PairingResult result = scene.check(settings);
    EXPECT_TRUE(result.undecided.empty());
    EXPECT_EQ(result.findings.size(), 1);
    return result.findings.at(0);
}

TEST(HeldAgainstGarments, FindsClothThatIsOnTheBladeForAnInstantInAnyUnits) {
    for (const double unit : {1.0, 0.01, 100.0}) {
        const Scene scene = cloth_jerked_onto_sword(unit);
        EXPECT_TRUE(scene.check({.fps = 30}).passed());

        const Finding found = sole_finding(scene);

        EXPECT_EQ(found.kind, ContactKind::kThrough);
        EXPECT_EQ(found.item, "item0");
        EXPECT_EQ(found.piece, "item1");
        EXPECT_EQ(found.subject.other, (AttachmentId{"socket1", "item1"}));
        EXPECT_NEAR(found.time, 0.011, 1e-9);
        // At the blade's upper edge the cloth has come 51 mm, and it leans by 1 in 20.
        EXPECT_NEAR(found.depth_mm, 41 / std::hypot(1, 0.05), kClothMoveMm);
    }
}

TEST(HeldAgainstGarments, NamesTheGarmentAndItsBoneInWhateverOrderTheyCome) {
    Scene scene = sword_through_cloth(0.52);
    std::ranges::reverse(scene.attachments);

    const Finding found = sole_finding(scene, {.by_bone = true});

    EXPECT_EQ(found.item, "item0");
    EXPECT_EQ(found.bone, "hem");
    EXPECT_EQ(found.subject.region, kHem);
    EXPECT_NEAR(found.depth_mm, 20, kClothMoveMm);
    EXPECT_TRUE(sword_through_cloth(0.5035).check().passed());
}

TEST(HeldAgainstGarments, IsNotLeftOutAsDistantByTheBoneThatCarriesIt) {
    Scene scene = cloth_jerked_onto_sword();
    for (const double z : {2.0, 3.0}) {
        scene.hold_blade(box_mesh({0, 0, z}, {0.1, 0.1, z + 0.1}));
    }

    EXPECT_EQ(sole_finding(scene).piece, "item1");
}

TEST(HeldAgainstGarments, HasADepthInAClosedPart) {
    Scene scene = wearer();
    scene.hold_blade(sword_to(0.52));
    scene.wear(box_mesh({0.5, -0.1, -0.1}, {0.7, 0.1, 0.1}), kHem);

    const Finding found = sole_finding(scene, {.fps = 30});

    EXPECT_EQ(found.kind, ContactKind::kGear);
    EXPECT_NEAR(found.depth_mm, 20, kSampledMm);
}

TEST(HeldAgainstGarments, FailsUnderASkirtThatItNeverCrosses) {
    Scene scene = wearer();
    scene.hold_blade(box_mesh({0.1, -0.1, -0.01}, {0.11, 0.1, 0.01}));
    scene.wear(skirt_mesh(0.2, 0.3), kHem);

    const Finding found = sole_finding(scene);

    EXPECT_EQ(found.kind, ContactKind::kThrough);
    // Out along x is 100 mm. The directions that are tried may miss that one by a few degrees.
    EXPECT_GT(found.depth_mm, 98);
    EXPECT_LT(found.depth_mm, 135);
}

TEST(HeldAgainstGarments, MayEnterAWideOpeningButNotASnugOne) {
    // The caps of a tube are its radius over its length, as a fraction of its area.
    const auto entering = [](double half_length) {
        Scene scene = wearer();
        scene.hold_blade(box_mesh({0.03, 0, -0.001}, {0.032, 1, 0.001}));
        scene.wear(skirt_mesh(0.05, half_length), kHem);
        return scene;
    };

    EXPECT_TRUE(entering(0.2).check().passed());
    const Finding found = sole_finding(entering(0.3), {.fps = 30});
    EXPECT_EQ(found.kind, ContactKind::kGear);
    EXPECT_NEAR(found.depth_mm, 20 * std::cos(kPi / 24), kSampledMm);
}

TEST(HeldAgainstGarments, AGloveIsAHand) {
    const auto gloved = [](int bone, double half_length, double hand_mm) {
        Scene scene = wearer();
        Attachment& held =
            scene.hold_blade(box_mesh({-half_length, -0.01, -0.01}, {half_length, 0.01, 0.01}));
        held.hand = kHem;
        held.limits.hand_mm = hand_mm;
        held.grips = {{{{-0.08, 0, 0}, {0.08, 0, 0}, 0.02}, kHem}};
        scene.wear(skirt_mesh(0.05, 0.1), bone);
        scene.wear(transformed(cloth_square(), translation_matrix({-0.3, 0, 0})), bone);
        return scene.check();
    };

    // The haft goes through the glove within its grip, and its end 6 mm through a cuff beyond that.
    EXPECT_TRUE(gloved(kHem, 0.19, 4).passed());
    EXPECT_FALSE(gloved(Scene::kRoot, 0.19, 4).passed());
    EXPECT_TRUE(gloved(kHem, 0.206, 7).passed());
    const PairingResult tight = gloved(kHem, 0.206, 5);
    ASSERT_EQ(tight.findings.size(), 1);
    EXPECT_EQ(tight.findings[0].limit_mm, 5);
    EXPECT_NEAR(tight.findings[0].depth_mm, 6, kClothMoveMm);
}

TEST(HeldAgainstGarments, ATouchMayNameTheBoneTheGarmentOrTheItem) {
    for (const double max_mm : {9.0, 11.0}) {
        const Touch touch{.parts = {true}, .max_mm = max_mm};
        std::vector<Scene> scenes(3, sword_through_cloth(0.52));
        scenes[0].attachments[0].touches.emplace_back(touch).bone = kHem;
        scenes[1].attachments[0].item_touches.emplace_back(touch).item = "item1";
        scenes[2].attachments[1].item_touches.emplace_back(touch).item = "item0";
        for (const Scene& scene : scenes) {
            EXPECT_EQ(scene.check().passed(), 2 * max_mm > 20);
        }
    }
    Scene elsewhere = sword_through_cloth(0.52);
    elsewhere.attachments[0].touches = {{.bone = Scene::kSocket, .parts = {true}}};
    EXPECT_FALSE(elsewhere.check().passed());
}

TEST(HeldAgainstGarments, OnlyThePartThatIsListedAsASheetMayBePassedThrough) {
    Scene scene = wearer();
    scene.hold_blade(sword_to(0.52));
    Attachment& garment =
        scene.wear({{"cloak", transformed(cloth_square(), translation_matrix({-0.2, 0, 0}))},
                    {"shirt", cloth_square()}},
                   {kHem}, std::vector(8, std::vector{1.0}));
    EXPECT_NEAR(scene.depth_mm(), 220, 5 * kClothMoveMm);

    BakedItem item = *garment.item;
    item.closures = {Closure::kSheet, Closure::kSheet, Closure::kByHoles, Closure::kByHoles};
    garment.item = std::make_shared<const BakedItem>(item);

    const Finding found = sole_finding(scene);
    EXPECT_NEAR(found.depth_mm, 20, kClothMoveMm);
    EXPECT_EQ(found.bone, "hem");
}

TEST(HeldAgainstGarments, GearMayOverlapClothAndGarmentsAreNotSearchedInTheBody) {
    Scene scene = sword_through_cloth(0.7);
    scene.attachments[0].worn = true;
    scene.wear(skirt_mesh(0.6, 0.3), kHem);
    const Pairing pairing = scene.pairing();

    EXPECT_TRUE(scene.check().passed());
    const std::vector<validate::CheckJob> jobs = validate::check_jobs(pairing);
    EXPECT_EQ(jobs.size(), 3);
    for (const validate::CheckJob& job : jobs) {
        EXPECT_EQ(job.attachment, pairing.attachments.data());
    }
}

TEST(HeldAgainstGarments, AMountedItemMayRestOnOne) {
    Scene scene = wearer();
    scene.hold_blade(sword_to(0.49)).limits.gap_mm = 30;
    scene.wear(cloth_square(), kHem);
    EXPECT_TRUE(scene.check().passed());

    scene.add_clip({keyed(kHem, Property::kTranslation, Interpolation::kLinear, {0, 0.011, 0.022},
                          {Vec4(0), Vec4(0.05, 0, 0, 0), Vec4(0)})});

    const Finding found = sole_finding(scene);
    EXPECT_EQ(found.anchor, Anchor::kBody);
    EXPECT_NEAR(found.depth_mm, 60, 0.2);
}

TEST(HeldAgainstGarments, OneTouchIsOfferedForAllItsBones) {
    Scene scene = wearer();
    scene.hold_blade(sword_to(0.521));
    scene.wear({{"cloth", cloth_square()}}, {Scene::kRoot, kHem}, {{1, 0}, {0, 1}, {0, 1}, {1, 0}});

    const std::vector<TouchOffer> offers = validate::offer_touches(scene.pairing(), scene.check());

    ASSERT_EQ(offers.size(), 1);
    EXPECT_EQ(offers[0].other, "item1");
    EXPECT_EQ(offers[0].bone, "");
    EXPECT_EQ(offers[0].max_mm, 11) << "a touch allows a move of twice as much";
}

TEST(HeldAgainstGarments, IsDrawnPosedWithItsCrossingMarked) {
    Scene scene = cloth_jerked_onto_sword(0.01);
    // A finish has the same triangles, on vertices of its own.
    BakedItem item = *scene.attachments[1].item;
    Finish finish{.looks = {{}}};
    for (const std::uint32_t vertex : {3, 2, 0, 2, 1, 0}) {
        finish.mesh.positions.push_back(item.mesh.positions[vertex]);
    }
    finish.mesh.triangles = {{5, 4, 3}, {2, 1, 0}};
    item.finish = std::make_shared<const Finish>(finish);
    scene.attachments[1].item = std::make_shared<const BakedItem>(item);
    const Pairing pairing = scene.pairing();
    const Pose pose = pose_at(scene.body.model, scene.body.model.clips[0], 0.011);
    const validate::SurfaceCache prepared;

    const Mesh drawn = validate::pairing_scene(pairing, prepared, pose).meshes.back().mesh;
    const Mesh marked = validate::buried_surface(pairing, prepared, sole_finding(scene));

    ASSERT_EQ(drawn.positions.size(), 6);
    for (const Vec3& point : drawn.positions) {
        EXPECT_NEAR(point.x, point.y > 0 ? 0.4 : 0.5, 1e-9);
    }
    ASSERT_FALSE(marked.triangles.empty());
    EXPECT_LT(glm::distance(bounds(marked.positions).centre(), Vec3(0.45, 0, 0)), kMillimetre);
}

// Level, and 30 mm under the tip of the figure's rod. Its edge is 20 mm beyond the rod's axis.
Mesh brim_over_rod() {
    return {
        .positions = {{-0.27, 1.77, 0.1}, {0.2, 1.77, 0.1}, {0.2, 1.77, 0.6}, {-0.27, 1.77, 0.6}},
        .triangles = {{0, 1, 2}, {0, 2, 3}}};
}

TEST(HeldAgainstGarments, ContactsGiveTheWayOutAndTheGarmentsBone) {
    Figure figure;
    figure.wear(transformed(brim_over_rod(), translation_matrix({-0.2, 0, 0})), figure.chest);
    const std::vector<Pairing> pairings{figure.pairing()};
    const validate::Surfaces surfaces(pairings);
    validate::ContactQuery query(validate::check_jobs(pairings[0]).at(1).collision_pair(surfaces));

    const std::vector<validate::Contact> found = query.contacts(rest_pose(figure.body.model), 0);

    ASSERT_EQ(found.size(), 1);
    EXPECT_NEAR(found[0].depth, 0.03, 1e-5);
    EXPECT_NEAR(found[0].normal.y, -1, 1e-5);
    EXPECT_EQ(found[0].other_nodes[0].node, figure.chest);
}

TEST(HeldAgainstGarments, AMendTurnsTheArmOutOfOne) {
    Figure figure;
    figure.wear(brim_over_rod(), figure.chest);
    figure.play("Stand", 0.2);

    EXPECT_TRUE(figure.mend().keys);
}

TEST(HeldAgainstGarments, ASleeveIsOnTheArmThatHolds) {
    for (const bool is_sleeve : {true, false}) {
        Figure figure;
        figure.wear(brim_over_rod(), is_sleeve ? figure.right.elbow : figure.chest);
        PairingResult result = figure.check();

        validate::rank_findings(figure.pairing(), std::nullopt, result);

        EXPECT_EQ(result.findings.at(0).subject.on_holding_arm, is_sleeve);
    }
}

}  // namespace
}  // namespace haft::test
