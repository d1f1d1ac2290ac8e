#include "bake/texture/detail.h"

#include <cmath>
#include <memory>

#include <gtest/gtest.h>

#include "bake/mesh/normals.h"
#include "bake/texture/finish.h"
#include "geometry/math/transform.h"
#include "tests/bake/item_shapes.h"

namespace haft::test {
namespace {

// The unit square at height `z`, tilted by `slope` about the line x = 0.5.
Mesh detail_plate(double z, double slope = 0) {
    return gridded(1, 1, [&](const Vec2& at) { return Vec3(at, z + slope * (at.x - 0.5)); });
}

Mesh shaded_toward(Mesh mesh, const Vec3& normal) {
    mesh.normals.assign(mesh.positions.size(), glm::normalize(normal));
    mesh.colors.assign(mesh.positions.size(), Vec4(1));
    return mesh;
}

Mesh facing_down(Mesh mesh) {
    for (Triangle& triangle : mesh.triangles) {
        std::swap(triangle[1], triangle[2]);
    }
    return mesh;
}

BakedItem item_standing_for(const Mesh& original, const Mesh& simple, double deviation_mm) {
    BakedItem item{.name = "thing", .mesh = simple};
    item.parts = {{"body", 0, simple.triangles.size()}};
    item.deviation_mm = deviation_mm;
    item.original = std::make_shared<const Mesh>(original);
    return item;
}

// At a point of the first triangle, which lies in the plane z = 0, or beyond its edge.
Vec3 detail_over(const BakedItem& item, const Vec2& position) {
    const auto& [a, b, c] = item.mesh.triangles[0];
    const std::vector<Vec3>& corners = item.mesh.positions;
    return bake::SourceNormals(item).at(
        {0,
         bake::nearest_weights({corners[a], corners[b], corners[c]}, position),
         {position, 0},
         Mat3(1),
         1e-3});
}

NormalError error_after_baking(const BakedItem& item) {
    Warnings warnings;
    const bake::ItemToFinish one{std::make_shared<const BakedItem>(item),
                                 {.detail = true, .texture_size = 256}};
    return bake::bake_finish("thing", {&one, 1}, {}, warnings)[0].normal_error.value();
}

const Mesh kFlatDetailPlate = shaded_toward(detail_plate(0), {0, 0, 1});
const Vec3 kDetailLean = glm::normalize(Vec3(0.3, 0.1, 1));

TEST(Detail, TakesTheNearSideOfABladeThoughTheFarSideIsCloser) {
    Mesh blade = shaded_toward(detail_plate(0.002), kDetailLean);
    append(blade, shaded_toward(facing_down(detail_plate(0.0005)), {0, 0, -1}));
    blade.triangles.push_back({0, 4, 1});  // Makes the two sides one shell.
    const BakedItem item = item_standing_for(blade, kFlatDetailPlate, 2);
    EXPECT_LT(glm::distance(detail_over(item, {0.6, 0.3}), kDetailLean), 1e-9);
}

TEST(Detail, TakesItsOwnShellThoughANeighbourIsCloser) {
    const auto dome = [](const Vec2& at) { return Vec3(at, at == Vec2(0.5) ? 0.004 : 0); };
    const Mesh buried = shaded_toward(
        gridded(1, 1, [](const Vec2& at) { return Vec3(0.1 + 0.8 * at, -0.0001); }), {0, 0, 1});
    Mesh original = shaded_toward(gridded(2, 2, dome), kDetailLean);
    Mesh simple = kFlatDetailPlate;
    append(original, buried);
    append(simple, buried);
    EXPECT_LT(glm::distance(detail_over(item_standing_for(original, simple, 4), {0.55, 0.45}),
                            kDetailLean),
              1e-9);
}

TEST(Detail, ShowsADroppedShellOnlyWhereItLayOnTop) {
    for (const double z : {0.001, -0.001}) {
        Mesh original = kFlatDetailPlate;
        append(original,
               shaded_toward(gridded(1, 1, [&](const Vec2& at) { return Vec3(0.5 + 0.1 * at, z); }),
                             kDetailLean));
        const BakedItem item = item_standing_for(original, kFlatDetailPlate, 1);
        EXPECT_LT(
            glm::distance(detail_over(item, {0.58, 0.52}), z > 0 ? kDetailLean : Vec3(0, 0, 1)),
            1e-9);
        EXPECT_LT(glm::distance(detail_over(item, {0.8, 0.2}), Vec3(0, 0, 1)), 1e-9);
    }
}

TEST(Detail, ABorderPastTheSourcesEdgeHoldsTheEdgesNormal) {
    const BakedItem item =
        item_standing_for(shaded_toward(detail_plate(0), kDetailLean), kFlatDetailPlate, 0);
    EXPECT_LT(glm::distance(detail_over(item, {1.003, 0.5}), kDetailLean), 1e-9);
}

TEST(Detail, ASourceWithNoNormalsIsShadedByItsFaces) {
    const BakedItem item = item_standing_for(detail_plate(0, 0.1), kFlatDetailPlate, 50);
    EXPECT_LT(glm::distance(detail_over(item, {0.7, 0.2}), glm::normalize(Vec3(-0.1, 0, 1))), 1e-9);
}

// Half a step of 2/255 in each of three channels.
constexpr double kByteDegrees = 0.39;

TEST(Detail, MeasuresByAreaAndLeavesOutWhatIsHidden) {
    Mesh original = box_mesh({0, 0, 0}, {1, 1, 0.5});
    original.normals.resize(8, Vec3(0));
    original.colors.resize(8, Vec4(1));
    bake::fill_normals(original, 40);
    const Mesh simple = original;
    for (Vec3& normal : original.normals) {
        normal = normal.z > 0.9 ? Vec3(std::sin(radians(20)), 0, std::cos(radians(20))) : normal;
    }
    append(original, shaded_toward(box_mesh(Vec3(0.1), Vec3(0.4)), {1, 1, 1}));

    // The top is a quarter of the outside.
    const NormalError error = error_after_baking(item_standing_for(original, simple, 0));
    EXPECT_NEAR(error.without_map, 20.0 / 4, 0.01);
    EXPECT_LT(error.with_map, kByteDegrees);
}

TEST(Detail, AloneItGivesADarkPartNoGrain) {
    Mesh dark = transformed(kFlatDetailPlate, scale_matrix(Vec3(0.05)));
    dark.colors.assign(dark.positions.size(), Vec4(0.02, 0.02, 0.02, 1));
    EXPECT_LT(error_after_baking(item_standing_for(dark, dark, 0)).with_map, kByteDegrees);
}

TEST(Detail, AFlatPlateLightsLikeItsRipples) {
    constexpr double kSteepest = 0.2;
    constexpr double kWaves = 8 * kPi;
    Mesh ripples = gridded(128, 1, [](const Vec2& at) {
        return Vec3(at, kSteepest / kWaves * std::sin(kWaves * at.x));
    });
    for (const Vec3& position : ripples.positions) {
        ripples.normals.push_back(
            glm::normalize(Vec3(-kSteepest * std::cos(kWaves * position.x), 0, 1)));
    }
    const NormalError error = error_after_baking(item_standing_for(ripples, kFlatDetailPlate, 8));
    // The mean of |cos| is 2/pi. At this slope the angle and the area depart from that by under 1%.
    EXPECT_NEAR(error.without_map, degrees(kSteepest * 2 / kPi), 0.08);
    EXPECT_LT(error.with_map, kByteDegrees);
}

}  // namespace
}  // namespace haft::test
