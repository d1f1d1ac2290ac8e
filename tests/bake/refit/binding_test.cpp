#include <gtest/gtest.h>

#include "tests/bake/refit/limb.h"

namespace haft::bake::limb {
namespace {

constexpr int kUpper = 0;
constexpr int kLower = 1;

FittedGarment bound(const Body& wearer, const BakedItem& item, const BoneNames& names = {}) {
    const std::vector<GarmentToFit> pieces{{std::make_shared<BakedItem>(item), false}};
    return fit_garments(wearer, pieces, names, {}).front();
}

BakedItem weightless(Mesh mesh) {
    return {.mesh = std::move(mesh), .garment = std::make_shared<GarmentRig>()};
}

void expect_same_places(const std::vector<Vec3>& found, const std::vector<Vec3>& expected) {
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t at = 0; at < found.size(); ++at) {
        ASSERT_LT(glm::distance(found[at], expected[at]), 1e-6) << at;  // Floats' rounding.
    }
}

TEST(GarmentBinding, KeepsTheShapeAndBindsByMappedNames) {
    Body wearer = body(0.08);
    wearer.model.nodes[kLower].name = "shin";
    const BakedItem sleeve = garment(tube(0.05, 0.7, 1.1));

    const FittedGarment mapped = bound(wearer, sleeve, {{"lower", "shin"}});
    const FittedGarment unmapped = bound(wearer, sleeve);

    EXPECT_EQ(mapped.item->mesh.positions, sleeve.mesh.positions);
    for (std::size_t at = 0; at < sleeve.mesh.positions.size(); ++at) {
        ASSERT_EQ(weight_of(mapped, at, sleeve.mesh.positions[at].y < 0.9 ? kUpper : kLower), 1);
        ASSERT_EQ(weight_of(unmapped, at, kUpper), 1);
    }
}

TEST(GarmentBinding, LandsInABindSpaceOfCentimetresWithZUp) {
    Body wearer = body(0.04);
    const Mat4 bind_from_world = rotation_matrix({1, 0, 0}, kPi / 2) * scale_matrix(Vec3(100));
    Mesh& skin = wearer.model.primitives[0].mesh;
    skin = transformed(skin, bind_from_world);
    for (Mat4& joint_from_mesh : wearer.model.skins[0].joint_from_mesh) {
        joint_from_mesh *= glm::inverse(bind_from_world);
    }
    const BakedItem sleeve = garment(tube(0.05, 0.7, 1.1));

    const FittedGarment worn = bound(wearer, sleeve);

    expect_same_places(worn_positions(wearer, worn, rest_pose(wearer.model)),
                       sleeve.mesh.positions);
    // The first normal was +Z, which a quarter turn about X takes to -Y.
    EXPECT_NEAR(worn.item->mesh.normals[0].y, -1, 1e-6);
}

TEST(GarmentBinding, GivesAGarmentWithNoWeightsTheSkins) {
    const BakedItem sleeve = weightless(tube(0.055, 0.7, 1.1));

    const FittedGarment worn = bound(body(0.05), sleeve);

    for (std::size_t at = 0; at < sleeve.mesh.positions.size(); ++at) {
        // Smoothing rounds the two corners of the ramp.
        ASSERT_NEAR(weight_of(worn, at, kLower), lower_weight(sleeve.mesh.positions[at].y), 0.02);
        ASSERT_EQ(weight_of(worn, at, kLower) + weight_of(worn, at, kUpper), 1);
    }
}

TEST(GarmentBinding, InpaintsALooseSkirtFromItsWaist) {
    // It touches the limb where "lower" has all the weight, and hangs beside that of "upper".
    std::vector<Vec2> outline;
    for (int row = 0; row <= 20; ++row) {
        outline.emplace_back(0.2, 0.5 + 0.03 * row);
    }
    outline.insert(outline.end(), {{0.12, 1.15}, {0.055, 1.2}, {0.055, 1.225}, {0.055, 1.25}});
    const BakedItem skirt = weightless(turned(outline));

    const FittedGarment worn = bound(body(0.05), skirt);

    // A harmonic function that is 1 on its only fixed border is 1 all over.
    for (std::size_t at = 0; at < skirt.mesh.positions.size(); ++at) {
        ASSERT_NEAR(weight_of(worn, at, kLower), 1, 0.01) << at;
    }
}

TEST(GarmentBinding, LeavesAGarmentWithNoWeightsWhereItIsOnABodyThatRestsBent) {
    Body wearer = body(0.05);
    wearer.model.nodes[kLower].rest.rotation = rotation_about({0, 0, 1}, radians(40));
    const Pose rest = rest_pose(wearer.model);
    const BakedItem cuff =
        weightless(transformed(tube(0.055, 0.3, 0.5), rest.world_from_node[kLower]));

    const FittedGarment worn = bound(wearer, cuff);

    expect_same_places(worn_positions(wearer, worn, rest), cuff.mesh.positions);
    expect_same_places(worn.item->mesh.positions, tube(0.055, 1.2, 1.4).positions);
}

TEST(GarmentBinding, MakesASkinForABodyOfRigidParts) {
    Body wearer = body(0.05);
    wearer.model.skins.clear();
    wearer.model.primitives = {{.node = kUpper, .mesh = tube(0.05, 0, 0.9)},
                               {.node = kLower, .mesh = tube(0.05, 0, 0.9)}};
    const BakedItem cuff = weightless(tube(0.055, 1.2, 1.4));

    const FittedGarment worn = bound(wearer, cuff);

    EXPECT_EQ(worn.skinning->skin.joints, std::vector{kLower});
    expect_same_places(worn_positions(wearer, worn, rest_pose(wearer.model)), cuff.mesh.positions);
}

}  // namespace
}  // namespace haft::bake::limb
