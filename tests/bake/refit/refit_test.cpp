#include <gtest/gtest.h>
#include <tbb/task_arena.h>

#include "tests/bake/refit/limb.h"

namespace haft::bake::limb {
namespace {

// Cloth lies between the clearance, less the 0.7 mm by which a side of the 24-gon is inside its
// corners, and the 2 mm of ease that taking in leaves, with 1 mm for the field's give.
void expect_snug(const std::vector<Vec3>& positions, double limb_radius) {
    for (const Vec3& position : positions) {
        ASSERT_GT(radius_of(position), limb_radius + kClearance - 0.0007) << position.y;
        ASSERT_LT(radius_of(position), limb_radius + kClearance + 0.003) << position.y;
    }
}

Mesh joined(Mesh one, const Mesh& other) {
    append(one, other);
    return one;
}

/// The least and the greatest ratio of a distance between two vertices from `first` on.
Vec2 stretch_range(const std::vector<Vec3>& before, const std::vector<Vec3>& after,
                   std::size_t first) {
    Vec2 range(kInfinity, 0);
    for (std::size_t one = first; one < before.size(); ++one) {
        for (std::size_t other = first; other < one; ++other) {
            const double ratio =
                glm::distance(after[one], after[other]) / glm::distance(before[one], before[other]);
            range = {std::min(range.x, ratio), std::max(range.y, ratio)};
        }
    }
    return range;
}

Clip bending() {
    const Quat bent = rotation_about({0, 0, 1}, radians(60));
    return {.name = "bend",
            .duration = 1,
            .channels = {{.node = 1,
                          .property = Property::kRotation,
                          .times = {0, 1},
                          .values = {{0, 0, 0, 1}, {bent.x, bent.y, bent.z, bent.w}}}}};
}

/// A limb of radius 0.06 with a muscle at 0.45 m, which is fullest at the second of three times.
Body flexing(double growth, const Vec3& times) {
    Body wearer = body(0.06);
    Primitive& skin = wearer.model.primitives[0];
    std::vector<Vec3>& swelling = skin.morph_targets.emplace_back();
    for (const Vec3& position : skin.mesh.positions) {
        const double rise = std::max(1 - std::abs(position.y - 0.45) / 0.1, 0.0);
        swelling.push_back(Vec3(position.x, 0, position.z) * (rise * growth / 0.06));
    }
    wearer.model.nodes[0].morph_weights = {0};
    wearer.model.clips = {{.name = "flex",
                           .duration = 1,
                           .channels = {{.node = 0,
                                         .property = Property::kWeight,
                                         .times = {times.x, times.y, times.z},
                                         .values = {Vec4(0), Vec4(1), Vec4(0)}}}}};
    return wearer;
}

TEST(Refit, LetsATubeOutOnAFatterLimb) {
    const BakedItem sleeve = garment(tube(0.05, 0.3, 0.6));

    const Mesh mesh = refitted(body(0.08), {sleeve})[0].item->mesh;

    expect_snug(mesh.positions, 0.08);
    EXPECT_EQ(mesh.uvs, sleeve.mesh.uvs);
    EXPECT_EQ(mesh.triangles, sleeve.mesh.triangles);
    EXPECT_EQ(mesh.positions[0], mesh.positions[24]);  // The two sides of the seam.
    for (std::size_t at = 0; at < mesh.positions.size(); ++at) {
        ASSERT_NEAR(mesh.positions[at].y, sleeve.mesh.positions[at].y, 0.003);
        ASSERT_GT(glm::dot(mesh.normals[at], sleeve.mesh.normals[at]), std::cos(radians(5)));
    }
}

TEST(Refit, TakesATubeInOnAThinnerLimb) {
    expect_snug(refitted(body(0.05), {garment(tube(0.08, 0.3, 0.6))})[0].item->mesh.positions,
                0.05);
}

TEST(Refit, LeavesLessRoomOnAFinger) {
    Body wearer = body(0.009);
    wearer.model.clips = {bending()};

    const Mesh mesh = refitted(wearer, {garment(tube(0.007, 0.3, 0.6))}, {0})[0].item->mesh;

    // It is a fifth as thick as the thinnest limb that has the whole clearance.
    for (const Vec3& position : mesh.positions) {
        ASSERT_NEAR(radius_of(position), 0.009 + kClearance / 5, 0.0005) << position.y;
    }
}

TEST(Refit, TakesTheSkinsWeightsNearIt) {
    const FittedGarment worn = refitted(body(0.07), {garment(tube(0.05, 0.7, 1.1))})[0];

    for (std::size_t at = 0; at < worn.item->mesh.positions.size(); ++at) {
        // The garment's own step of 1 at the elbow is smoothed with the rest, and a little stays.
        ASSERT_NEAR(weight_of(worn, at, 1), lower_weight(worn.item->mesh.positions[at].y), 0.05);
    }
}

TEST(Refit, KeepsABeltOverItsJerkin) {
    for (const double radius : {0.05, 0.11, 0.2}) {
        const auto worn = refitted(
            body(radius), {garment(tube(0.08, 0.3, 0.6)), garment(tube(0.088, 0.425, 0.475))});

        expect_snug(worn[0].item->mesh.positions, radius);
        expect_snug(worn[1].item->mesh.positions, radius + 0.008);
    }
}

TEST(Refit, KeepsTheDepthOfFolds) {
    const auto folded = [](double height) {
        return 0.055 - 0.005 * std::cos(height / 0.025 * kPi);
    };

    const Mesh mesh = refitted(body(0.08), {garment(tube(folded, 0.3, 0.6))})[0].item->mesh;

    // Rows of 25 vertices are in turn valleys and ridges, 10 mm apart.
    for (std::size_t at = 25; at < mesh.positions.size(); ++at) {
        ASSERT_NEAR(std::abs(radius_of(mesh.positions[at]) - radius_of(mesh.positions[at - 25])),
                    0.010, 0.002);
    }
}

TEST(Refit, LeavesAFlareAndACapeLoose) {
    const auto flare = [](double height) { return 0.056 + (0.6 - height) / 5; };
    const BakedItem cape = garment(tube([](double) { return 0.1; }, 1.2, 1.5, 150));

    const auto worn = refitted(body(0.05), {garment(tube(flare, 0.3, 0.6)), cape});

    // Its hem had a radius of 116 mm, and may come in by 12%, and by the slack at its top.
    EXPECT_GT(radius_of(worn[0].item->mesh.positions[0]), 0.116 * 0.88 - 0.003);
    for (const Vec3& position : worn[1].item->mesh.positions) {
        ASSERT_NEAR(radius_of(position), 0.1, 1e-4);
    }
}

TEST(Refit, KeepsABuckleRigidAndOnItsBelt) {
    Body wearer = body(0.09);
    const Mesh belt = tube(0.05, 0.8, 1.0);
    const BakedItem item =
        garment(joined(belt, box_mesh({-0.015, 0.88, 0.051}, {0.015, 0.92, 0.057})));

    const FittedGarment worn = refitted(wearer, {item})[0];

    for (const double time : {0, 1}) {
        const std::vector<Vec3> posed =
            worn_positions(wearer, worn, pose_at(wearer.model, bending(), time));
        const Vec2 range = stretch_range(item.mesh.positions, posed, belt.positions.size());
        // An even blend of two bones shrinks across their hinge, by the cosine of half the bend.
        EXPECT_GT(range.x, std::cos(radians(30) * time) - 1e-3);
        EXPECT_LT(range.y, 1 + 1e-3);
    }
    const Box buckle = bounds(std::span(worn.item->mesh.positions).subspan(belt.positions.size()));
    EXPECT_NEAR(buckle.min.z, 0.09 + kClearance + 0.001, 0.002);
}

TEST(Refit, KeepsAPlatesShape) {
    const BakedItem plate = garment(tube([](double) { return 0.055; }, 0.3, 0.45, 120));

    const Mesh mesh = refitted(body(0.07), {plate})[0].item->mesh;

    const Vec2 range = stretch_range(plate.mesh.positions, mesh.positions, 0);
    EXPECT_NEAR(range.x, range.y, 1e-4);
    for (const Vec3& position : mesh.positions) {
        ASSERT_GT(radius_of(position), 0.07);
        ASSERT_LT(radius_of(position), 0.07 + 0.015);
    }
}

TEST(Refit, LetsALimbThroughTheLidOfACuff) {
    const std::vector<Vec2> outline{{0, 0.37},    {0.025, 0.385}, {0.05, 0.4}, {0.05, 0.425},
                                    {0.05, 0.45}, {0.05, 0.475},  {0.05, 0.5}};

    const Mesh mesh = refitted(body(0.07), {garment(turned(outline))})[0].item->mesh;

    EXPECT_LT(radius_of(mesh.positions[0]), 0.03);
    expect_snug({mesh.positions.begin() + 50, mesh.positions.end()}, 0.07);
}

TEST(Refit, CarriesFromARigOfAnotherPoseSizeAndAxes) {
    // Its rig is half as large and lies along X, its elbow is bent, and its bones' axes are skew.
    const Mat4 upper = rotation_matrix({0, 0, 1}, -kPi / 2) * scale_matrix(Vec3(0.5));
    const Mat4 lower = upper * translation_matrix({0, 1.2, 0}) * rotation_matrix({1, 0, 0}, 0.8);
    const Mat4 skew = rotation_matrix({1, 2, 3}, 1);
    const std::vector<Mat4> joints{upper * skew, lower * skew * skew,
                                   lower * translation_matrix({0, 0.6, 0})};
    BakedItem cuff = garment(tube(0.05, 1.0, 1.2));
    cuff.mesh = transformed(cuff.mesh, lower * translation_matrix({0, -0.8, 0}));
    GarmentRig rig = *cuff.garment;
    for (std::size_t at = 0; at < joints.size(); ++at) {
        rig.nodes[at].rest =
            decompose(at == 0 ? joints[at] : glm::inverse(joints[at - 1]) * joints[at]);
        rig.skinning.skin.joint_from_mesh[at] = glm::inverse(joints[at]);
    }
    cuff.garment = std::make_shared<GarmentRig>(rig);

    const Mesh mesh = refitted(body(0.06), {cuff})[0].item->mesh;

    // It covered the middle third of its forearm.
    expect_snug(mesh.positions, 0.06);
    EXPECT_NEAR(bounds(mesh.positions).min.y, 1.2, 0.003);
    EXPECT_NEAR(bounds(mesh.positions).max.y, 1.5, 0.003);
}

TEST(Refit, KeepsEachOfTwoCloseLegsInItsOwnCloth) {
    // The two tubes are 4 mm apart, and each lies 20 mm deep in a limb, so they must overlap.
    Body wearer = body(0.07);
    Model& model = wearer.model;
    const Vec3 beside(0.144, 0, 0);
    for (int node = 0; node < 3; ++node) {
        model.nodes.push_back(model.nodes[node]);
        model.nodes.back().name += "2";
        model.nodes.back().parent = node == 0 ? kNone : node + 2;
    }
    model.nodes[3].rest.translation = beside;
    model.skins.push_back({{3, 4, 5}, model.skins[0].joint_from_mesh});
    model.primitives.push_back(model.primitives[0]);
    model.primitives[1].skin = 1;

    const FittedGarment worn = refitted(wearer, {garment(tube(0.05, 0.3, 0.6))})[0];

    expect_snug(worn.item->mesh.positions, 0.07);
    for (std::size_t at = 0; at < worn.item->mesh.positions.size(); ++at) {
        ASSERT_EQ(weight_of(worn, at, 0), 1) << at;
    }
}

TEST(Refit, EnlargesAHoodForAHeadThreeTimesItsSize) {
    const auto ball = [](double radius, int first_row) {
        std::vector<Vec2> outline;
        for (int row = first_row; row <= 16; ++row) {
            outline.emplace_back(radius * std::sin(row * kPi / 16),
                                 0.9 + radius * (1 - std::cos(row * kPi / 16)));
        }
        return turned(outline);
    };
    Body wearer = body_of(joined(tube(0.05, 0, 0.9), ball(0.3, 0)));

    const Mesh mesh = refitted(wearer, {garment(ball(0.1, 6))})[0].item->mesh;

    for (const Vec3& position : mesh.positions) {
        ASSERT_NEAR(glm::distance(position, {0, 1.2, 0}), 0.305, 0.005);
    }
    // Its rim is still 6/16 of a half turn from the neck.
    EXPECT_NEAR(bounds(mesh.positions).min.y, 1.2 - 0.305 * std::cos(6 * kPi / 16), 0.01);
}

TEST(Refit, MakesRoomForAMuscleThatSwellsInAClip) {
    const Body wearer = flexing(0.012, {0, 0.5, 1});
    const BakedItem sleeve = garment(tube(0.05, 0.2, 0.7));

    const Mesh still = refitted(wearer, {sleeve})[0].item->mesh;
    const Mesh moving = refitted(wearer, {sleeve}, {0})[0].item->mesh;

    expect_snug(still.positions, 0.06);
    for (std::size_t at = 250; at < 275; ++at) {  // The row at 0.45 m.
        ASSERT_GT(radius_of(moving.positions[at]), 0.072);
        ASSERT_LT(radius_of(moving.positions[at]), 0.072 + kClearance);
    }
    expect_snug({moving.positions.begin(), moving.positions.begin() + 25}, 0.06);
}

// It is over before the next of 30 frames a second.
const Vec3 kTwitch(0.5, 0.5 + 1.0 / 60, 0.5 + 2.0 / 60);

TEST(Refit, CoversAMuscleThatTwitchesBetweenFrames) {
    const auto fit = [] {
        return refitted(flexing(0.012, kTwitch), {garment(tube(0.05, 0.1, 0.8))}, {0})[0]
            .item->mesh.positions;
    };

    const std::vector<Vec3> positions = fit();

    for (std::size_t at = 350; at < 375; ++at) {  // The row at 0.45 m.
        ASSERT_GT(radius_of(positions[at]), 0.072 + 0.001);
        ASSERT_LT(radius_of(positions[at]), 0.072 + 2 * kClearance);
    }
    expect_snug({positions.begin(), positions.begin() + 25}, 0.06);
    EXPECT_EQ(positions, tbb::task_arena(1).execute(fit));
}

TEST(Refit, MakesNoLumpForSkinThatItCannotCover) {
    const auto worn = refitted(flexing(0.06, kTwitch), {garment(tube(0.05, 0.1, 0.8))}, {0});

    expect_snug(worn[0].item->mesh.positions, 0.06);
}

TEST(Refit, KeepsAStrapsTipOnItsBuckle) {
    const Mesh belt = tube(0.05, 0.3, 0.5);
    const Mesh buckle = box_mesh({-0.02, 0.38, 0.051}, {0.005, 0.42, 0.055});
    const Mesh tip = box_mesh({0, 0.39, 0.056}, {0.025, 0.41, 0.058});
    const BakedItem item = garment(joined(joined(belt, buckle), tip));

    const Mesh mesh = refitted(body(0.1), {item})[0].item->mesh;

    const Vec2 range = stretch_range(item.mesh.positions, mesh.positions, belt.positions.size());
    EXPECT_NEAR(range.x, 1, 1e-3);
    EXPECT_NEAR(range.y, 1, 1e-3);
}

TEST(Refit, GivesTheSameNumbersOnOneThread) {
    Body wearer = body(0.07);
    wearer.model.clips = {bending()};
    const auto fit = [&] { return refitted(wearer, {garment(tube(0.05, 0.75, 1.05))}, {0})[0]; };

    const FittedGarment on_all = fit();
    const FittedGarment on_one = tbb::task_arena(1).execute(fit);

    EXPECT_EQ(on_all.item->mesh.positions, on_one.item->mesh.positions);
    for (std::size_t at = 0; at < on_all.item->mesh.positions.size(); ++at) {
        ASSERT_EQ(weight_of(on_all, at, 1), weight_of(on_one, at, 1));
    }
}

}  // namespace
}  // namespace haft::bake::limb
