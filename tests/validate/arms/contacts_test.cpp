#include "validate/contacts/contacts.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/validate/arms/figure.h"
#include "validate/penetration/check_job.h"

namespace haft::test {
namespace {

// Geometry is in single precision, a metre or two from the origin.
constexpr double kFloatMetres = 1e-5;

std::vector<validate::Contact> contacts_at_rest(const Scene& scene, double margin,
                                                std::optional<Vec3> watched = {}) {
    const std::vector<Pairing> pairings{scene.pairing()};
    const validate::SurfaceCache prepared;
    const validate::Surfaces surfaces(pairings, prepared);
    validate::ContactQuery query(validate::check_jobs(pairings[0])[0].collision_pair(surfaces));
    if (watched) {
        query.watch(*watched);
    }
    std::vector<validate::Contact> found = query.contacts(rest_pose(scene.body.model), margin);
    std::ranges::sort(found, std::greater(), &validate::Contact::depth);
    return found;
}

TEST(Contacts, GiveTheDepthTheWayOutAndTheNodesOfBothSides) {
    Figure figure;
    const int block = figure.add_block_on_rod(0.012);

    const validate::Contact deepest = contacts_at_rest(figure, 0).at(0);

    EXPECT_NEAR(deepest.depth, 0.012, kFloatMetres);
    EXPECT_NEAR(deepest.normal.x, 1, kFloatMetres);
    EXPECT_NEAR(deepest.on_item.x, -0.26, kFloatMetres);
    EXPECT_NEAR(deepest.on_other.x, -0.248, kFloatMetres);
    EXPECT_NEAR(deepest.limit, 0.004, kFloatMetres);
    EXPECT_EQ(deepest.item_node, figure.right.slot);
    EXPECT_EQ(deepest.other_nodes[0].node, block);
}

TEST(Contacts, SeeAGapWithinTheMarginAndNothingOfTheFistOnItsGrip) {
    Figure figure;
    figure.add_block_on_rod(-0.02);

    EXPECT_TRUE(contacts_at_rest(figure, 0.019).empty());
    const validate::Contact nearest = contacts_at_rest(figure, 0.021).at(0);
    EXPECT_NEAR(nearest.depth, -0.02, kFloatMetres);
    EXPECT_NEAR(nearest.normal.x, 1, kFloatMetres);
}

// A spike 0.3 m long and 0.2 m across its base has its point 8 mm into the rod, 0.5 m up it. No
// point of the rod is even 3 mm deep in the spike.
TEST(Contacts, SeeTheSkinThatIsInsideTheItemAtAWatchedPoint) {
    Figure figure;
    const Vec3 point(-0.252, 1.5, 0.35);
    const Vec3 base = point - Vec3(0.3, 0, 0);
    figure.add_piece("spike", {.positions = {point, base + Vec3(0, 0.1, 0.1),
                                             base + Vec3(0, -0.1, 0.1), base - Vec3(0, 0, 0.1)},
                               .triangles = {{0, 1, 2}, {0, 2, 3}, {0, 3, 1}, {1, 3, 2}}});

    const validate::Contact deepest = contacts_at_rest(figure, 0, Vec3(-0.002, 0.5, 0)).at(0);

    EXPECT_NEAR(deepest.depth, 0.008, kFloatMetres);
    EXPECT_NEAR(deepest.normal.x, 1, kFloatMetres);
}

Figure rod_through_sheet(double height, double edge) {
    Figure figure;
    figure.add_piece(
        "cape",
        {.positions = {{-1, height, 0.2}, {edge, height, 0.2}, {edge, height, 1}, {-1, height, 1}},
         .triangles = {{0, 1, 2}, {0, 2, 3}}});
    return figure;
}

TEST(Contacts, BackOutOfASheetOrSlideOffItWhicheverIsShorter) {
    const validate::Contact tip = contacts_at_rest(rod_through_sheet(1.77, 0.5), 0).at(0);
    EXPECT_NEAR(tip.depth, 0.03, kFloatMetres);
    EXPECT_NEAR(tip.normal.y, -1, kFloatMetres);

    // The rod's sides are 30 and 50 mm from the edge, and either may stand for the crossing.
    const validate::Contact side = contacts_at_rest(rod_through_sheet(1.5, -0.21), 0).at(0);
    EXPECT_NEAR(side.depth, 0.045, 0.015);
    EXPECT_GT(side.normal.x, 0.99);
}

}  // namespace
}  // namespace haft::test
