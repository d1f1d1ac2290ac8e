#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "bake/mesh/cut.h"
#include "bake/paint/tones.h"
#include "bake/texture/atlas_size.h"
#include "bake/texture/finish.h"
#include "bake/texture/map_sizes.h"
#include "geometry/query/triangle_tree.h"
#include "tests/bake/item_shapes.h"

namespace haft::test {
namespace {

const Vec4 kSourceWood(0.25, 0.09, 0.03, 1);
const Vec4 kSourceSteel(0.3, 0.3, 0.32, 1);
const Vec4 kSourceGold(0.8, 0.6, 0.1, 1);

// The name of the tone on the surface nearest to a point.
std::string tone_near(const BakedItem& item, const Vec3& point) {
    const TriangleTree tree(item.mesh.positions, item.mesh.triangles);
    const Vec4 color =
        item.mesh.colors[item.mesh.triangles[tree.given_number(tree.nearest(point).triangle)][0]];
    for (const auto& [name, bytes] : Palette{}.tones) {
        if (glm::distance(bake::stored_tone({name, {}}, {}), color) < 1e-6) {
            return name;
        }
    }
    return "";
}

// One mesh and one material, with its colours on the vertices, as a palette atlas leaves them.
Workbench palette_model(std::initializer_list<std::pair<Box, Vec4>> boxes) {
    Mesh whole;
    for (const auto& [box, color] : boxes) {
        Mesh mesh = box_mesh(box.min, box.max);
        for (const Vec3& position : mesh.positions) {
            mesh.colors.emplace_back(Vec3(color) * (position.y == box.max.y ? 1 : 0.7), 1);
        }
        append(whole, mesh);
    }
    Workbench bench;
    bench.add("model", whole);
    return bench;
}

Workbench wooden_shield() {
    return palette_model({{{{-0.3, -0.4, 0.04}, {0.3, 0.4, 0.06}}, kSourceSteel},
                          {{{-0.26, -0.36, 0.05}, {0.26, 0.36, 0.07}}, kSourceWood},
                          {{{-0.08, -0.015, -0.015}, {0.08, 0.015, 0.045}}, kSourceWood}});
}

Workbench open_book() {
    return palette_model({{{{-0.2, -0.3, 0.02}, {0.2, 0.3, 0.03}}, {0.4, 0.01, 0.1, 1}},
                          {{{-0.19, -0.29, 0.025}, {0.19, 0.29, 0.06}}, {0.8, 0.78, 0.7, 1}},
                          {{{-0.02, -0.1, 0.01}, {0.02, 0.1, 0.021}}, kSourceWood}});
}

Workbench bearded_axe() {
    return palette_model({{{{-0.15, -0.02, -0.02}, {0.6, 0.02, 0.02}}, kSourceWood},
                          {{{0.5, -0.04, -0.03}, {0.62, 0.2, 0.03}}, kSourceSteel},
                          {{{0.3, 0.12, -0.005}, {0.51, 0.2, 0.005}}, kSourceSteel},
                          {{{-0.22, -0.04, -0.04}, {-0.15, 0.04, 0.04}}, kSourceGold}});
}

TEST(Mythril, AShieldHasAPlateFieldARimAndADarkHandle) {
    const BakedItem item = wooden_shield().bake();
    EXPECT_EQ(tone_near(item, {0, 0, 1}), "plate");
    EXPECT_EQ(tone_near(item, {1, 0, 0.05}), "second");
    EXPECT_EQ(tone_near(item, {0, 0, -1}), "dark");
}

TEST(Mythril, ABookHasPagesACoverAndADarkStrap) {
    const BakedItem item = open_book().bake();
    EXPECT_EQ(tone_near(item, {0, 0, 1}), "paper");
    EXPECT_EQ(tone_near(item, {0.15, 0.2, 0}), "plate");
    EXPECT_EQ(tone_near(item, {0, 0, -1}), "dark");
}

TEST(Mythril, AnAxesBeardIsPlateThoughItLiesBesideTheHaft) {
    const BakedItem item = bearded_axe().bake();
    EXPECT_EQ(tone_near(item, {0.33, 0.16, 0.01}), "plate");
    EXPECT_EQ(tone_near(item, {0, 0, 0.03}), "dark");
    EXPECT_EQ(tone_near(item, {-1, 0, 0}), "second");

    Workbench named = bearded_axe();
    named.recipe.paint.parts = {{"axe"}};
    EXPECT_THAT(baked_part_names(named.bake()), testing::ElementsAre("axe"));
    EXPECT_EQ(tone_near(named.bake(), {0, 0, 0.03}), "dark");
}

TEST(Mythril, AGunTakesItsTonesFromMaterialsOrElseFromItsShape) {
    for (const bool named : {true, false}) {
        Workbench bench;
        bench.add(named ? "Steel" : "a", box_mesh({0.06, -0.05, -0.02}, {0.11, 0.4, 0.02}));
        bench.add(named ? "Wood" : "b", box_mesh({-0.06, -0.02, -0.015}, {0.059, 0.02, 0.015}));
        bench.add(named ? "Steel" : "c", box_mesh({0.111, 0.1, -0.015}, {0.14, 0.2, 0.015}));
        const BakedItem item = bench.bake();
        EXPECT_EQ(tone_near(item, {0.08, 1, 0}), "plate") << named;
        EXPECT_EQ(tone_near(item, {0, 0, 0.02}), "dark") << named;
        EXPECT_EQ(tone_near(item, {1, 0.15, 0}), "second") << named;
    }
}

TEST(Mythril, FacesAreFoundOnShieldsAndBooksAlone) {
    const auto found = [](Workbench bench) {
        bench.recipe.finish = {.veins = VeinsRecipe{}, .finds_faces = true, .by_default = true};
        const FinishRecipe finish =
            bake::item_to_finish(std::make_shared<BakedItem>(bench.bake()), bench.recipe, {})
                .recipe;
        EXPECT_NE(finish.veins.has_value(), finish.faces.has_value());
        return finish.faces ? std::optional(finish.faces->kind) : std::nullopt;
    };
    EXPECT_EQ(found(wooden_shield()), FacesKind::kShield);
    EXPECT_EQ(found(open_book()), FacesKind::kBook);
    EXPECT_EQ(found(bearded_axe()), std::nullopt);
}

TEST(MapSizes, TextureSizeBindsFacesAndPatternsSizeTheRest) {
    const auto shield = std::make_shared<BakedItem>(wooden_shield().bake());
    Warnings warnings;
    const std::vector<bake::ItemToFinish> items{
        {shield, {.faces = FacesRecipe{}, .texture_size = 128}}};
    const Material material = bake::bake_finish("", items, {}, warnings)[0].looks[0].material;
    for (const TextureMap* map :
         {&material.color_map, &material.normal_map, &material.surface_map}) {
        EXPECT_EQ(Vec2(map->texture->width, map->texture->height), Vec2(128));
    }
    const auto size_for = [&](double spacing) {
        return bake::atlas_size(
            std::vector<bake::ItemToFinish>{{shield, {.veins = VeinsRecipe{.spacing = spacing}}}});
    };
    EXPECT_EQ(size_for(0.1), 512);
    EXPECT_EQ(size_for(0.001), 1024);
}

TEST(MapSizes, AFlatMapBecomesAFactorAndASmoothOneShrinks) {
    Texture flat{128, 128};
    Texture ramp = flat;
    Texture stripes = flat;
    for (int at = 0; at < 128 * 128; ++at) {
        flat.texels.push_back({0, 51, 255, 255});
        ramp.texels.push_back({static_cast<std::uint8_t>(at % 128), 0, 0, 255});
        stripes.texels.push_back({static_cast<std::uint8_t>(at % 2 * 40), 0, 0, 255});
    }
    Material material{.metallic = 0.5,
                      .color_map = {.texture = std::make_shared<Texture>(ramp)},
                      .surface_map = {.texture = std::make_shared<Texture>(flat)},
                      .emissive_map = {.texture = std::make_shared<Texture>(stripes)}};
    bake::fold_flat_maps(material);
    bake::halve_if_unseen(material, &Material::color_map, {});
    bake::halve_if_unseen(material, &Material::emissive_map, {});
    EXPECT_EQ(material.surface_map.texture, nullptr);
    EXPECT_EQ(Vec2(material.roughness, material.metallic), Vec2(0.2, 0.5));
    EXPECT_EQ(material.color_map.texture->width, 32);
    EXPECT_EQ(material.emissive_map.texture->width, 128);
    bake::limit_map_sizes(material, 64);
    EXPECT_EQ(material.emissive_map.texture->width, 64);
}

TEST(Cut, ManyPlanesGiveTrianglesInProportionAndNoCrack) {
    Mesh mesh = box_mesh(Vec3(0), {1, 0.1, 0.1});
    mesh.normals.resize(8);
    mesh.colors.resize(8);
    std::vector<bake::CuttingPlane> planes;
    for (int at = 1; at < 500; ++at) {
        planes.push_back({at / 500.0, {true}});
    }
    const auto parents = bake::cut_at_planes(mesh, std::vector<int>(12), planes);
    // Each of the eight long triangles becomes 499 quads and a tip.
    EXPECT_EQ(mesh.triangles.size(), 8 * 999 + 4);
    EXPECT_EQ(parents.size(), mesh.triangles.size() - 12);
    EXPECT_TRUE(is_one_closed_shell(mesh));
    EXPECT_NEAR(signed_volume(mesh), 0.01, 1e-12);
}

TEST(Lod, MeetsItsBudgetAndMeasuresHowFarItStrays) {
    Workbench bench;
    std::vector<Vec2> outline;
    for (int step = 0; step <= 16; ++step) {
        outline.emplace_back(-std::cos(kPi * step / 16),
                             step % 16 == 0 ? 0 : std::sin(kPi * step / 16));
    }
    bench.add("ball", turned_about_x(outline, 24));
    const BakedItem item = bench.bake();
    const ItemLod lod = bake::item_lod(item, 60, {}, bench.warnings);
    EXPECT_LE(lod.item.mesh.triangles.size(), 60U);
    EXPECT_TRUE(is_one_closed_shell(lod.item.mesh));
    EXPECT_EQ(bench.said(), "");
    const TriangleTree tree(lod.item.mesh.positions, lod.item.mesh.triangles);
    double farthest_mm = 0;
    for (const Vec3& point : quartered(item.mesh, 2).positions) {
        farthest_mm =
            std::max(farthest_mm, std::sqrt(tree.nearest(point).squared_distance) / kMillimetre);
    }
    // Samples can only fall short of it, here by less than a tenth.
    EXPECT_THAT(lod.deviation_mm,
                testing::AllOf(testing::Ge(farthest_mm), testing::Le(1.1 * farthest_mm)));
}

}  // namespace
}  // namespace haft::test
