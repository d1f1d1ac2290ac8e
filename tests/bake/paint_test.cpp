#include <gmock/gmock.h>

#include "tests/bake/item_shapes.h"

namespace haft::test {
namespace {

TEST(Paint, EachKindOfConditionPicksItsShell) {
    const std::vector<PaintCondition> conditions{
        {.span = {Range{}, Range{0.6, 0.6}, Range{}}},
        {.least = {Range{2, kInfinity}, Range{}, Range{}}},
        {.greatest = {Range{}, Range{}, Range{-kInfinity, 0.5}}},
        {.triangles = {13, 48}},
        {.rank = {2, 2}},
        {.nodes = {{"sm*"}}},
        {.materials = {{"small_mat*"}}}};
    for (const PaintCondition& when : conditions) {
        Workbench bench;
        bench.add("big", box_mesh(Vec3(0), Vec3(1)));
        bench.add("small", quartered(box_mesh({2, 0, 0}, {2.5, 0.6, 0.5}), 1));
        bench.rule("picked", "dark", when);
        bench.rule("rest", "plate");
        const BakedItem item = bench.bake();
        EXPECT_EQ(baked_part_box(item, "picked").min.x, 2);
        EXPECT_EQ(baked_part_box(item, "rest").max.x, 1);
        EXPECT_EQ(bench.said(), "");
    }
}

TEST(Paint, AStretchLeavesAStraightBorderAndNoCrack) {
    Workbench bench;
    bench.add("bar", quartered(box_mesh(Vec3(0), {1, 0.1, 0.1}), 3));
    bench.rule("tip", "#ff0000", {.stretch = Range{0.3, kInfinity}});
    bench.rule("rest", "#0000ff");
    bench.recipe.simplify.max_triangles = 60;
    const BakedItem item = bench.bake();
    EXPECT_LE(item.mesh.triangles.size(), 60U);
    EXPECT_TRUE(is_one_closed_shell(item.mesh));
    EXPECT_EQ(baked_part_box(item, "tip").min.x, double{0.3F});
    EXPECT_EQ(baked_part_box(item, "rest").max.x, double{0.3F});
    for (std::size_t at = 0; at < item.mesh.triangles.size(); ++at) {
        for (const std::uint32_t vertex : item.mesh.triangles[at]) {
            EXPECT_EQ(item.mesh.colors[vertex],
                      at < item.parts[0].triangles ? Vec4(1, 0, 0, 1) : Vec4(0, 0, 1, 1));
        }
    }
}

TEST(Paint, ConvertsHexOnceAndASourcesColoursNever) {
    Workbench bench;
    Mesh box = box_mesh(Vec3(0), Vec3(1));
    box.colors.assign(8, Vec4(0.5, 0.5, 0.5, 1));
    bench.add("box", box, {0.8, 0.8, 0.8, 1});
    bench.rule("all", "#808080");
    EXPECT_NEAR(bench.bake().mesh.colors[0].r, 0.216, 0.5 / 255);
    bench.palette.store_srgb = true;
    EXPECT_EQ(bench.bake().mesh.colors[0].r, 128 / 255.0);
    bench.palette.store_srgb = false;
    bench.recipe.paint = {.keep_source_colors = true};
    EXPECT_EQ(bench.bake().mesh.colors[0].r, 102 / 255.0);
}

TEST(Paint, ReportsMergedTonesIdleRulesBareShellsAndUnknownTones) {
    Workbench bench;
    bench.add("box", box_mesh(Vec3(0), Vec3(1)));
    bench.rule("a", "#080808", {.rank = {5, 5}});
    bench.rule("b", "#101010", {.nodes = {{"bax"}}});
    EXPECT_THAT(baked_part_names(bench.bake()), testing::ElementsAre("unpainted"));
    for (const char* words : {"#080808 and #101010 are stored as one colour", "takes nothing",
                              "no node matches \"bax\"", "1 shell(s)"}) {
        EXPECT_THAT(bench.said(), testing::HasSubstr(words));
    }
    bench.rule("c", "plaet");
    EXPECT_THROW(bench.bake(), InputError);
}

}  // namespace
}  // namespace haft::test
