#include <gmock/gmock.h>

#include "tests/bake/item_shapes.h"

namespace haft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// A pommel, a grip of radius 0.02 with a ring of 0.025, a guard 0.02 thick, and a blade.
Mesh one_shell_sword(double guard_at) {
    return turned_about_x({{-0.16, 0},
                           {-0.16, 0.04},
                           {-0.12, 0.04},
                           {-0.12, 0.02},
                           {-0.06, 0.02},
                           {-0.06, 0.025},
                           {-0.05, 0.025},
                           {-0.05, 0.02},
                           {guard_at, 0.02},
                           {guard_at, 0.1},
                           {guard_at + 0.02, 0.1},
                           {guard_at + 0.02, 0.025},
                           {0.8, 0.025},
                           {0.864, 0}},
                          12);
}

constexpr double kSwordSlice = 1.024 / 512;

TEST(BakeItem, NamesPartsByTheFirstRegionThatHasThem) {
    Workbench bench;
    bench.add("Muzzle", box_mesh({-1, 0, 0}, {-0.5, 1, 1}));
    bench.add("Cube.004", box_mesh({0.5, 0, 0}, {1, 1, 1}));
    bench.add("sight", box_mesh({2, 2, 0}, {3, 3, 1}));
    bench.recipe.paint = {
        .keep_source_colors = true,
        .parts = {{"grip", {Range{.max = 0}}}, {"barrel", {Range{}, Range{.max = 1.5}}}}};
    EXPECT_THAT(names_in(bench.bake().parts),
                testing::UnorderedElementsAre("grip", "barrel", "sight"));
}

TEST(BakeItem, FramesThenSizesAboutTheHand) {
    Workbench bench;
    bench.add("bar", box_mesh({1, 2, 3}, {1.25, 3, 3.5}));
    bench.recipe.frame = {{0, 1, 0}, {1, 0, 0}, {1, 2, 3}};
    bench.recipe.size = 2;
    bench.recipe.grips = {{Grip{{{-1, 0, 0}, {1, 0, 0}, 0.25}}}};
    bench.recipe.fist = Fist{0.2, 0.1};
    bench.recipe.points["muzzle"] = {1, 0.5, 0};
    bench.recipe.bore = 0.01;
    const BakedItem item = bench.bake();

    // The item's z is the model's y cross x, which is -z.
    EXPECT_EQ(bounds(item.mesh.positions).min, Vec3(0, 0, -1));
    EXPECT_EQ(bounds(item.mesh.positions).max, Vec3(2, 0.5, 0));
    EXPECT_DOUBLE_EQ(signed_volume(item.mesh), 1);
    EXPECT_EQ(item.grips.at(0).cylinder.to, Vec3(2, 0, 0));
    EXPECT_EQ(item.grips.at(0).cylinder.radius, 0.5);
    EXPECT_EQ(item.fist.value_or(Fist{}).width, 0.4);
    EXPECT_EQ(item.points.at("muzzle"), Vec3(2, 1, 0));
    EXPECT_EQ(item.bore, 0.02);
    EXPECT_TRUE(item.changes.reframed && item.changes.resized);
    EXPECT_FALSE(item.changes.simplified || item.changes.joined || item.grip_assumed);
}

TEST(BakeItem, TakesNamedNodesWithTheirExtrasAndRefusesAMiss) {
    Workbench bench;
    bench.add("axe", box_mesh(Vec3(0), Vec3(1)));
    bench.add("sword", box_mesh(Vec3(2), Vec3(3)));
    bench.model.nodes[1].extras = R"({"damage":3})";
    bench.model.nodes.push_back({.name = "empty"});
    bench.recipe.source.nodes = {{"sw*"}};
    const BakedItem item = bench.bake();
    EXPECT_EQ(bounds(item.mesh.positions).min, Vec3(2));
    EXPECT_EQ(item.extras, R"({"damage":3})");

    bench.recipe.source.nodes = {{"swore"}};
    EXPECT_THROW(bench.bake(), InputError);
}

TEST(BakeItem, JoinsModelsAndBoxesAndMarksClosures) {
    Workbench bench;
    Workbench clasp;
    bench.add("cover", box_mesh(Vec3(0), Vec3(1)));
    clasp.add("clasp", box_mesh(Vec3(10), Vec3(11)));
    bench.rule("leather", "dark");
    bench.recipe.additions = {
        {.box = Box{Vec3(2), Vec3(3)}, .name = "pages", .tone = Name{"paper"}},
        {.model = ModelSource{}, .frame = {.origin = Vec3(5)}}};
    bench.added = {nullptr, &clasp.model};
    bench.recipe.closure = {.solid = {{"pages"}}, .sheet = {{"clasp"}, {"cape"}}};
    const BakedItem item = bench.bake();

    EXPECT_THAT(baked_part_names(item), ElementsAre("leather", "pages"));
    EXPECT_EQ(baked_part_box(item, "leather").max, Vec3(6));
    EXPECT_EQ(baked_part_box(item, "pages").min, Vec3(2));
    ASSERT_EQ(item.closures.size(), 36U);
    EXPECT_EQ(item.closures[0], Closure::kByHoles);
    EXPECT_EQ(item.closures[12], Closure::kSheet);
    EXPECT_EQ(item.closures[24], Closure::kSolid);
    EXPECT_THAT(bench.said(), HasSubstr("\"cape\""));
}

TEST(AssumedGrip, RunsFromPommelToGuardOverARingAndNeverIntoTheGuard) {
    for (const double guard_at : {0.1, 0.01, -0.005}) {
        Workbench bench;
        bench.add("sword", one_shell_sword(guard_at));
        const BakedItem item = bench.bake();
        ASSERT_TRUE(item.grip_assumed);
        const Cylinder& grip = item.grips.at(0).cylinder;
        EXPECT_NEAR(grip.from.x, -0.12, 1.01 * kSwordSlice);
        EXPECT_NEAR(grip.to.x, guard_at, 1.01 * kSwordSlice);
        EXPECT_LE(grip.to.x, guard_at + 1e-6);
        EXPECT_NEAR(grip.radius, 0.025, 1e-6);
    }
}

TEST(AssumedGrip, LeavesOutAKnuckleBowAndIsAbsentFromABlock) {
    Workbench sabre;
    sabre.add("sword", one_shell_sword(0.1));
    sabre.add("bow", box_mesh({-0.12, 0.08, -0.01}, {0.1, 0.09, 0.01}));
    EXPECT_NEAR(sabre.bake().grips.at(0).cylinder.radius, 0.025, 1e-6);

    Workbench block;
    block.add("block", box_mesh(Vec3(-1), Vec3(1)));
    EXPECT_TRUE(block.bake().grips.empty());
}

TEST(MythrilScheme, DividesAOneShellSwordWithoutTouchingItsTriangles) {
    Workbench bench;
    bench.add("sword", one_shell_sword(0.1));
    const BakedItem item = bench.bake();
    EXPECT_THAT(baked_part_names(item), ElementsAre("pommel", "grip", "guard", "blade"));
    EXPECT_EQ(item.mesh.triangles.size(), one_shell_sword(0.1).triangles.size());
    EXPECT_NEAR(baked_part_box(item, "guard").min.x, 0.1, 1e-6);
    EXPECT_NEAR(baked_part_box(item, "guard").max.x, 0.12, 1e-6);
    EXPECT_EQ(bench.said(), "");
}

}  // namespace
}  // namespace haft::test
