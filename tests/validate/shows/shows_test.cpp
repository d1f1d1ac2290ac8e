#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "asset/pairing/pairing_hashes.h"
#include "formats/report/clip_report_reader.h"
#include "formats/report/clip_report_writer.h"
#include "geometry/mesh/loft.h"
#include "tests/support/schema.h"
#include "tests/support/workspace.h"
#include "tests/validate/scene.h"
#include "validate/baseline/acceptance.h"
#include "validate/penetration/search_memo.h"
#include "validate/pictures/pictures.h"
#include "validate/rank/severity.h"
#include "validate/shows/shown_skin.h"

namespace haft::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

constexpr int kSleeveSides = 24;
constexpr double kSleevedRadius = 0.05;

// Rings of {y, radius}, each with a corner on +x.
Mesh turned_tube(const std::vector<Vec2>& profile, Ends ends = Ends::kOpen) {
    std::vector<Ring> rings;
    for (const Vec2& at : profile) {
        Ring& ring = rings.emplace_back();
        for (int side = 0; side < kSleeveSides; ++side) {
            const double angle = 2 * kPi * side / kSleeveSides;
            ring.emplace_back(at.y * std::cos(angle), at.x, at.y * std::sin(angle));
        }
    }
    return loft(rings, ends);
}

Mesh straight_sleeve(double radius) {
    return turned_tube({{-0.1, radius}, {0.1, radius}});
}

Mesh arm_in_lengths(int lengths) {
    std::vector<Vec2> profile;
    for (int ring = 0; ring <= lengths; ++ring) {
        profile.emplace_back(0.5 * ring / lengths - 0.25, kSleevedRadius);
    }
    return turned_tube(profile, Ends::kCapped);
}

/// An arm 500 mm long on y, and a bone for what it wears.
struct SleevedArm : Scene {
    explicit SleevedArm(int lengths = 20) : arm(add_piece("arm", arm_in_lengths(lengths))) {}

    int arm;
    int cloth_bone = add_node("cloth");

    Attachment& cover(const Mesh& mesh) {
        Attachment& piece = wear(mesh, cloth_bone);
        piece.covers = true;
        return piece;
    }
};

/// A ball of radius 100 mm, and rigid pieces on it.
struct HelmetedHead : Scene {
    int head = add_piece("head", ellipsoid(Vec3(0.1), 24, 48));

    void cover(const Mesh& mesh) {
        Attachment& piece = hold({{"shell", mesh}}, head);
        piece.worn = piece.covers = true;
        piece.limits.worn_mm = kInfinity;
    }
};

Finding only_shown(const PairingResult& result) {
    EXPECT_THAT(result.undecided, IsEmpty());
    EXPECT_EQ(result.findings.size(), 1U);
    Finding finding = result.findings.empty() ? Finding() : result.findings.front();
    EXPECT_EQ(finding.kind, ContactKind::kShows);
    return finding;
}

// Out to `peak` along x and back within one segment, on the parabola 4 * peak * s * (1 - s).
Channel flick(int node, double peak) {
    constexpr double kSeconds = 1.0 / 120;
    const Vec4 speed(4 * peak / kSeconds, 0, 0, 0);
    return keyed(node, Property::kTranslation, Interpolation::kCubic, {0, kSeconds},
                 {Vec4(0), Vec4(0), speed, -speed, Vec4(0), Vec4(0)});
}

TEST(Shows, PassesASleeveWithRoomHoweverTheBodyTurns) {
    SleevedArm scene;
    scene.cover(straight_sleeve(0.0505));
    scene.add_clip({keyed(Scene::kRoot, Property::kRotation, Interpolation::kLinear, {0, 0.1},
                          {rotation_key({0, 0, 1}, 0), rotation_key({0, 0, 1}, 170)})});
    const PairingResult result = scene.check();
    EXPECT_TRUE(result.passed());
    EXPECT_TRUE(result.rest);
}

TEST(Shows, FindsALimbThatIsWhollyOutsideItsSleeve) {
    SleevedArm scene;
    scene.cover(straight_sleeve(0.045));
    const Finding found = only_shown(scene.check());
    // The corners are 5 mm apart, and the flats cos(7.5 degrees) of that.
    EXPECT_NEAR(found.depth_mm, 5, 0.05);
    const double area = kSleeveSides * 2 * 50 * std::sin(kPi / kSleeveSides) * 200;
    EXPECT_NEAR(found.area_mm2, area, 0.05 * area);  // A row of patches at each end.
    EXPECT_EQ(found.piece, "arm");
    EXPECT_TRUE(found.subject.skinned);

    scene.attachments[0].covers = false;
    EXPECT_TRUE(scene.check().passed());
}

TEST(Shows, AllowsARimToSinkButNotASleeveNorAHoleBesideIt) {
    const auto passes = [](const std::vector<Vec2>& profile, Ends ends = Ends::kOpen) {
        SleevedArm scene;
        scene.cover(turned_tube(profile, ends));
        return scene.check().passed();
    };
    EXPECT_TRUE(passes({{-0.1, 0.055}, {0.07, 0.055}, {0.1, 0.045}}));  // The last 15 mm are sunk.
    EXPECT_FALSE(passes({{-0.1, 0.055}, {-0.02, 0.055}, {0.1, 0.045}}));  // The last 60 mm are.
    // The cloth is under the skin from 21 to 15 mm before its rim.
    EXPECT_FALSE(
        passes({{-0.1, 0.054}, {0.076, 0.054}, {0.082, 0.046}, {0.088, 0.054}, {0.1, 0.054}}));
    // A lid across each end, which the limb is meant to pass through.
    EXPECT_TRUE(passes({{-0.1, 0.055}, {0.1, 0.055}}, Ends::kCapped));
}

TEST(Shows, LeavesAHandThatHangsBesideAGarmentBare) {
    // A slab is sunk in the side of the cloth, at the end of a chain of bones 300 mm long each.
    const auto passes = [](int joints) {
        SleevedArm scene;
        int bone = scene.arm;
        for (int joint = 0; joint < joints; ++joint) {
            bone = scene.add_node("joint", bone, {0, joint % 2 == 0 ? 0.3 : -0.3, 0});
        }
        scene.add_piece("hand", box_mesh({0.06, -0.3, -0.05}, {0.09, 0.3, 0.05}), bone);
        scene.wear(straight_sleeve(0.08), scene.arm).covers = true;
        return scene.check().passed();
    };
    EXPECT_TRUE(passes(2));
    EXPECT_FALSE(passes(0));
}

TEST(Shows, LetsSkinSlideOutOfAnOpening) {
    SleevedArm scene;
    scene.cover(turned_tube({{-0.1, 0.055}, {0.07, 0.055}, {0.1, 0.045}}));
    scene.add_clip({keyed(scene.cloth_bone, Property::kTranslation, Interpolation::kLinear,
                          {0, 0.1}, {Vec4(0), Vec4(0, -0.08, 0, 0)})});
    EXPECT_TRUE(scene.check().passed());
}

TEST(Shows, FindsALimbThatSwingsThroughACloakWhetherBareOrClothed) {
    // It is as wide as a cape, and hangs 300 mm off the arm, too far to cover any skin.
    const Mesh cloak{
        .positions = {{0.35, -0.2, -0.3}, {0.35, 0.2, -0.3}, {0.35, 0.2, 0.3}, {0.35, -0.2, 0.3}},
        .triangles = {{0, 1, 2}, {0, 2, 3}}};
    const auto swung = [&](double by, bool faces_in, bool is_clothed = false) {
        SleevedArm scene;
        Mesh mesh = cloak;
        for (Triangle& triangle : mesh.triangles) {
            std::swap(triangle[0], triangle[faces_in ? 1 : 0]);
        }
        scene.cover(mesh);
        if (is_clothed) {
            scene.wear(turned_tube({{-0.25, 0.052}, {0.25, 0.052}}), scene.arm);
        }
        scene.add_clip({flick(scene.cloth_bone, -by)});
        return scene.check();
    };
    EXPECT_GT(only_shown(swung(0.31, false, true)).depth_mm, 0);
    for (const bool faces_in : {false, true}) {
        EXPECT_TRUE(swung(0.299, faces_in).passed());
        const Finding found = only_shown(swung(0.31, faces_in));
        EXPECT_GT(found.depth_mm, 0);
        EXPECT_LE(found.depth_mm, 10.01);
    }
}

TEST(Shows, GoesByTheOutermostLayer) {
    SleevedArm lined;
    lined.cover(
        turned_tube({{-0.1, 0.045}, {0.1, 0.045}, {0.1, 0.053}, {-0.1, 0.053}}, Ends::kJoined));
    EXPECT_TRUE(lined.check().passed());

    // The coat need not cover anything, and stands too far off to hide skin but by lines of sight.
    SleevedArm coated;
    coated.cover(straight_sleeve(0.045));
    coated.wear(turned_tube({{-0.24, 0.07}, {0.24, 0.07}}), coated.cloth_bone);
    EXPECT_TRUE(coated.check().passed());

    // Its end passes the sleeve's at 0.07 s.
    coated.attachments.pop_back();
    const int coat_bone = coated.add_node("coat");
    coated.wear(turned_tube({{-0.24, 0.052}, {0.24, 0.052}}), coat_bone);
    coated.add_clip({keyed(coat_bone, Property::kTranslation, Interpolation::kLinear, {0, 0.15},
                           {Vec4(0), Vec4(0, 0.3, 0, 0)})});
    const Finding found = only_shown(coated.check());
    ASSERT_EQ(found.ranges.size(), 1U);
    EXPECT_NEAR(found.ranges[0].from, 0.07 + 0.025 / 2, 2.0 / 120);  // With the hem's 25 mm.
}

TEST(Shows, LeavesOutACreaseThatCannotBeSeen) {
    SleevedArm scene;
    scene.cover(shifted(straight_sleeve(0.055), {-0.006, 0, 0}));
    // Their corners on +x are 1 mm apart.
    EXPECT_NEAR(only_shown(scene.check()).depth_mm, 1, 0.05);

    // The trunk is 1 mm from that side of the arm, and folds round it.
    scene.add_piece("trunk", joined(box_mesh({0.051, -0.2, -0.08}, {0.1, 0.2, 0.08}),
                                    joined(box_mesh({-0.02, -0.2, 0.06}, {0.06, 0.2, 0.09}),
                                           box_mesh({-0.02, -0.2, -0.09}, {0.06, 0.2, -0.06}))));
    const PairingResult result = scene.check();
    EXPECT_TRUE(std::ranges::none_of(result.findings,
                                     [](const Finding& one) { return one.piece == "arm"; }));
}

TEST(Shows, FindsANarrowRidgeAlongTrianglesThatOutrunTheSleeve) {
    SleevedArm scene(1);
    scene.cover(shifted(straight_sleeve(0.06), {-0.0103, 0, 0}));
    EXPECT_NEAR(only_shown(scene.check()).depth_mm, 0.3, 0.02);
}

TEST(Shows, MeasuresAHeadOutsideItsHelmet) {
    // The balls' flats are within 0.5 mm and 1% of true spheres.
    HelmetedHead buried;
    buried.cover(ellipsoid(Vec3(0.08), 24, 48));
    const Finding all = only_shown(buried.check());
    EXPECT_NEAR(all.depth_mm, 20, 0.5);
    EXPECT_NEAR(all.area_mm2, 4 * kPi * 100 * 100, 0.01 * all.area_mm2);

    // By the law of cosines, the head is outside where its angle from +x has a cosine over 0.2667.
    HelmetedHead askew;
    askew.cover(shifted(ellipsoid(Vec3(0.105), 24, 48), {-0.015, 0, 0}));
    const Finding cap = only_shown(askew.check());
    EXPECT_NEAR(cap.depth_mm, 10, 0.5);
    EXPECT_NEAR(cap.area_mm2, 2 * kPi * 100 * 100 * (1 - 0.2667), 0.02 * cap.area_mm2);

    const Pairing pairing = askew.pairing();
    const validate::SkinInView once =
        validate::skin_shown_through(pairing, {}, 0, rest_pose(pairing.body->model));
    EXPECT_NEAR(once.depth_mm, 10, 0.5);
    EXPECT_DOUBLE_EQ(once.area_mm2, cap.area_mm2);
}

TEST(Shows, TellsAFaceInItsOpeningFromAnEarOrHairThroughTheSide) {
    const auto in_hood = [](const std::string& name, const Mesh& more) {
        HelmetedHead scene;
        scene.add_piece(name, more, scene.head);
        scene.cover(part_where(ellipsoid(Vec3(0.11), 24, 48),
                               [](const Vec3& centre) { return centre.z < 0.07; }));
        return scene.check();
    };
    EXPECT_TRUE(in_hood("nose", box_mesh({-0.01, -0.01, 0.09}, {0.01, 0.01, 0.14})).passed());

    // Each ends 30 mm outside the hood, and its corners are 0.4 mm further.
    const Mesh ear = box_mesh({0.09, -0.01, -0.002}, {0.14, 0.01, 0.002});
    EXPECT_NEAR(only_shown(in_hood("ear", ear)).depth_mm, 30.4, 0.5);
    const Mesh card{{{0.09, -0.01, 0}, {0.14, -0.01, 0}, {0.14, 0.01, 0}, {0.09, 0.01, 0}},
                    {{0, 1, 2}, {0, 2, 3}}};
    const Finding hair = only_shown(in_hood("hair", card));
    EXPECT_EQ(hair.piece, "hair");
    EXPECT_NEAR(hair.depth_mm, 30.4, 0.5);
}

TEST(Shows, FindsABareNoseThatTurnsThroughItsHood) {
    const auto turned_by = [](double angle) {
        HelmetedHead scene;
        scene.add_piece("nose", shifted(ellipsoid(Vec3(0.015), 8, 16), {0, 0, 0.1}), scene.head);
        const int neck = scene.add_node("neck");
        scene
            .wear(part_where(ellipsoid(Vec3(0.11), 24, 48),
                             [](const Vec3& centre) { return centre.z < 0.09; }),
                  neck)
            .covers = true;
        scene.add_clip({keyed(neck, Property::kRotation, Interpolation::kLinear, {0, 0.2},
                              {rotation_key({0, 1, 0}, 0), rotation_key({0, 1, 0}, angle)})});
        return scene.check();
    };
    // The rim is 35 degrees round, and the nose's tip is 5 mm outside the hood.
    EXPECT_TRUE(turned_by(35).passed());
    const Finding found = only_shown(turned_by(50));
    EXPECT_EQ(found.piece, "nose");
    EXPECT_NEAR(found.depth_mm, 5, 0.5);
}

TEST(Shows, FindsAHoleBesideALooseRim) {
    const auto with_bump_at = [](double height) {
        SleevedArm scene(100);
        for (Vec3& position : scene.body.model.primitives[0].mesh.positions) {
            position.x += glm::distance(position, {0.05, height, 0}) < 0.001 ? 0.025 : 0;
        }
        scene.cover(straight_sleeve(0.07));
        return scene.check();
    };
    EXPECT_NEAR(only_shown(with_bump_at(0.085)).depth_mm, 5, 0.1);
    EXPECT_TRUE(with_bump_at(0.1).passed());  // There it only makes a notch in the rim.
}

TEST(Shows, FindsSkinThatShowsOnlyBetweenTwoFrames) {
    const auto flicked = [](double peak) {
        SleevedArm scene;
        scene.cover(straight_sleeve(0.055));
        scene.add_clip({flick(scene.cloth_bone, peak)});
        return scene;
    };
    const Finding found = only_shown(flicked(0.012).check());
    EXPECT_NEAR(found.depth_mm, 7, 0.1);
    EXPECT_NEAR(found.time, 0.5 / 120, 0.1 / 120);
    EXPECT_TRUE(flicked(0.012).check({.fps = 120}).passed());
    EXPECT_NEAR(only_shown(flicked(0.012).check({.fps = 240})).depth_mm, 7, 0.1);

    // Leaving with a speed v and stopping dead, it is furthest, by 4 / 27 of v times the step, a
    // third of the way through, where no halving falls. A pass rules out 0.25 mm.
    SleevedArm lopsided = flicked(0);
    lopsided.body.model.clips[0].channels[0].values[2].x = 0.00526 * 27 / 4 * 120;
    EXPECT_NEAR(only_shown(lopsided.check()).time, 1.0 / 360, 0.1 / 120);
    EXPECT_TRUE(flicked(0.0049).check().passed());

    const PairingResult tired = flicked(0.012).check({.max_steps = 1});
    EXPECT_THAT(tired.findings, IsEmpty());
    EXPECT_FALSE(tired.undecided.empty());
}

TEST(Shows, FollowsAMorphAndAJump) {
    SleevedArm swelling;
    swelling.cover(straight_sleeve(0.055));
    Primitive& skin = swelling.body.model.primitives[0];
    skin.morph_targets.emplace_back();
    for (const Vec3& position : skin.mesh.positions) {
        skin.morph_targets[0].emplace_back(0.2 * position.x, 0, 0.2 * position.z);
    }
    swelling.body.model.nodes[swelling.arm].morph_weights = {0};
    for (const Interpolation interpolation : {Interpolation::kLinear, Interpolation::kStep}) {
        swelling.body.model.clips.clear();
        swelling.add_clip(
            {keyed(swelling.arm, Property::kWeight, interpolation, {0, 0.1}, {Vec4(0), Vec4(1)})});
        const Finding found = only_shown(swelling.check());
        EXPECT_NEAR(found.depth_mm, 5, continuous_mm(5));
        EXPECT_NEAR(found.ranges.at(0).from, interpolation == Interpolation::kStep ? 0.1 : 0.05,
                    1.01 / 120);
    }
}

TEST(Shows, HoldsALimitAndTouchesAtEveryInstant) {
    SleevedArm scene;
    scene.cover(straight_sleeve(0.045)).limits.shows_mm = 8;
    EXPECT_TRUE(scene.check().passed());
    scene.add_clip({flick(scene.cloth_bone, 0.004)});
    const Finding found = only_shown(scene.check());
    EXPECT_NEAR(found.depth_mm, 9, 0.1);
    EXPECT_EQ(found.limit_mm, 8);

    scene.attachments[0].touches = {
        {.bone = scene.arm, .parts = {true}, .clips = {true}, .max_mm = 9.5}};
    EXPECT_TRUE(scene.check().passed());
    scene.attachments[0].touches[0].clips = {false};
    EXPECT_FALSE(scene.check().passed());
    scene.attachments[0].limits.shows_mm = kInfinity;
    EXPECT_TRUE(scene.check().passed());
}

TEST(Shows, SearchesOnlyWhatTheMemoLacks) {
    SleevedArm scene;
    scene.cover(straight_sleeve(0.055));
    scene.add_clip({flick(scene.cloth_bone, 0.012)});
    validate::SearchMemo memo;
    const auto check = [&] {
        return validate::check_clips(std::vector{scene.pairing()}, {}, validate::SurfaceCache(),
                                     &memo)
            .front();
    };
    EXPECT_FALSE(check().passed());
    for (auto& [name, results] : memo.shows) {
        results.findings.clear();
    }
    EXPECT_TRUE(check().passed());
    scene.body.model.clips[0].channels = {flick(scene.cloth_bone, 0.013)};
    EXPECT_NEAR(only_shown(check()).depth_mm, 8, 0.1);
}

TEST(Shows, OffersTouchesAndNoRefitForAGarmentThatHasOne) {
    SleevedArm scene;
    Attachment& sleeve = scene.cover(straight_sleeve(0.045));
    BakedItem item = *sleeve.item;
    item.changes.refitted = true;
    sleeve.item = std::make_shared<const BakedItem>(item);
    const ClipReport report{.pairings = {scene.check()}};

    const formats::RunVerdict verdict = formats::run_verdict(report, std::nullopt);
    const std::string remedy = formats::causes_of(verdict).at(0).remedy;

    EXPECT_THAT(remedy, HasSubstr(R"("touches": [{"bone": "arm", "max_mm": 7}])"));
    EXPECT_THAT(remedy, testing::Not(HasSubstr("refit")));
}

TEST(Shows, IsReportedDrawnAndAcceptedByABaseline) {
    SleevedArm scene;
    scene.cover(straight_sleeve(0.045));
    const Pairing pairing = scene.pairing();
    ClipReport report{.pairings = {scene.check({.by_bone = true})}};
    validate::rank_findings(pairing, std::nullopt, report.pairings[0]);
    EXPECT_EQ(only_shown(report.pairings[0]).severity, Severity::kGlaring);

    const formats::RunVerdict verdict = formats::run_verdict(report, std::nullopt);
    const formats::Cause cause = formats::causes_of(verdict).at(0);
    EXPECT_THAT(cause.text, HasSubstr("arm shows 5.0 mm through item0's cloth over 6"));
    EXPECT_THAT(cause.remedy, HasSubstr(R"("refit": true on item0)"));

    const std::string text = formats::clip_report_json(report, hash_pairings({&pairing, 1}));
    EXPECT_EQ(schema_faults("clip-report", text), "");
    const TempDir folder;
    std::ofstream(folder / "report.json") << text;
    const formats::StoredReport stored = formats::read_clip_report(folder / "report.json");
    EXPECT_NEAR(only_shown(stored.report.pairings.at(0)).area_mm2,
                report.pairings[0].findings[0].area_mm2, 0.05);
    EXPECT_EQ(formats::clip_report_json(stored.report, stored.hashes, stored.run), text);

    const Image picture = validate::draw_pictures(pairing, report.pairings[0]).back().image;
    EXPECT_GT(std::ranges::count_if(picture.pixels,
                                    [](const Rgb& one) { return one[0] > 140 && one[1] < 70; }),
              20'000);

    const BodiesOfPairings bodies{{pairing.name, "body"}};
    const Baseline baseline = validate::updated_baseline({}, bodies, report);
    validate::apply_baseline(baseline, bodies, report);
    EXPECT_TRUE(report.passed());
    SleevedArm tighter;
    tighter.cover(straight_sleeve(0.04));
    ClipReport worse{.pairings = {tighter.check({.by_bone = true})}};
    validate::apply_baseline(baseline, bodies, worse);
    EXPECT_EQ(only_shown(worse.pairings[0]).objection, Objection::kDeeper);
}

}  // namespace
}  // namespace haft::test
