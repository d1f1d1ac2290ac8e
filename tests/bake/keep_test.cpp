#include <gmock/gmock.h>

#include <glm/matrix.hpp>

#include "bake/grip/make_room.h"
#include "bake/simplify/collapse.h"
#include "bake/texture/atlas_size.h"
#include "bake/texture/finish.h"
#include "bake/texture/kept.h"
#include "bake/texture/tangents.h"
#include "bake/texture/texels.h"
#include "formats/image/texture.h"
#include "pipeline/item_images.h"
#include "tests/bake/item_shapes.h"

namespace haft::test {
namespace {

using testing::HasSubstr;

// A grid of `cells` by `cells` over the unit square, placed in space and in the image.
template <typename Place, typename Uv>
Mesh mapped_grid(std::uint32_t cells, Place position, Uv uv) {
    Mesh mesh;
    for (std::uint32_t row = 0; row <= cells; ++row) {
        for (std::uint32_t column = 0; column <= cells; ++column) {
            const Vec2 at = Vec2(column, row) / static_cast<double>(cells);
            const auto corner = static_cast<std::uint32_t>(mesh.positions.size());
            mesh.positions.push_back(position(at));
            mesh.uvs.push_back(uv(at));
            if (row < cells && column < cells) {
                mesh.triangles.push_back({corner, corner + 1, corner + cells + 2});
                mesh.triangles.push_back({corner, corner + cells + 2, corner + cells + 1});
            }
        }
    }
    return mesh;
}

// A metre square that faces +z, with its left edge at `left` and the image upright on it.
Mesh upright_picture(double left, bool mirrored = false) {
    return mapped_grid(
        1, [=](Vec2 at) { return Vec3(left + at.x, at.y, 0); },
        [=](Vec2 at) { return Vec2(mirrored ? 1 - at.x : at.x, 1 - at.y); });
}

TextureMap hard_map(int width, std::vector<Rgba8> texels) {
    const int height = static_cast<int>(texels.size()) / width;
    return {.image = formats::png_image({width, height, std::move(texels)}), .nearest = true};
}

struct KeepBench : Workbench {
    KeepBench() {
        recipe.paint = {.keep_source_colors = true, .keep_materials = true};
        recipe.grips.emplace();
        recipe.finish.texture_size = 64;
    }

    Material& add_kept(const std::string& name, const Mesh& mesh, const Vec4& color = Vec4(1)) {
        add(name, mesh, color);
        return model.materials.back();
    }

    bake::ItemToFinish to_finish() {
        return {std::make_shared<const BakedItem>(bake()), recipe.finish};
    }

    Finish finish() {
        return pipeline::encoded_finishes("item", std::vector{to_finish()}, palette, warnings)[0];
    }
};

/// What glTF's rules give at the point of a finish that is seen from +z at `place`.
struct KeptSight {
    Vec4 color{0};
    Vec3 normal{0};
    Vec3 light{0};
    double roughness = 0;
};

KeptSight kept_sight(const Finish& finish, const Vec2& position) {
    const Mesh& mesh = finish.mesh;
    const Material& material = finish.looks.at(0).material;
    for (const Triangle& triangle : mesh.triangles) {
        const auto flat = [&](int at) { return Vec3(Vec2(mesh.positions[triangle[at]]), 1); };
        const Vec3 weights = glm::inverse(Mat3(flat(0), flat(1), flat(2))) * Vec3(position, 1);
        if (area_normal(mesh.positions, triangle).z <= 0 ||
            std::min({weights.x, weights.y, weights.z}) < 0) {
            continue;
        }
        const auto read = [&](const TextureMap& map) {
            return map.image ? sample_texture(formats::decode_texture(*map.image, ""), map,
                                              bake::blended_at(mesh.uvs, triangle, weights))
                             : Vec4(1);
        };
        return {material.base_color * decode_srgb_color(read(material.color_map)) *
                    bake::blended_at(mesh.colors, triangle, weights),
                material.normal_map.image ? bake::tangent_frame(mesh, triangle, weights) *
                                                (Vec3(read(material.normal_map)) * 2.0 - 1.0)
                                          : bake::blended_at(mesh.normals, triangle, weights),
                material.emissive * material.emissive_strength *
                    Vec3(decode_srgb_color(read(material.emissive_map))),
                material.roughness * read(material.surface_map).g};
    }
    ADD_FAILURE() << "no triangle is there";
    return {};
}

// The worst gap between a mesh's UVs and `truth`, at the middles of its triangles and their sides.
template <typename Truth>
double worst_uv_gap(const Mesh& mesh, Truth truth) {
    double worst = 0;
    for (const Triangle& triangle : mesh.triangles) {
        for (const Vec3& weights :
             {Vec3(1.0 / 3), Vec3(0.5, 0.5, 0), Vec3(0, 0.5, 0.5), Vec3(0.5, 0, 0.5)}) {
            const Vec2 gap = bake::blended_at(mesh.uvs, triangle, weights) -
                             truth(bake::blended_at(mesh.positions, triangle, weights));
            worst = std::max(worst, glm::length(gap - glm::round(gap)));  // The image repeats.
        }
    }
    return worst;
}

// An sRGB byte is at most 0.009 of linear light wide, and a vertex's is 0.004.
constexpr double kKeptColorSlack = 0.009;
constexpr double kByte128 = 0.21586;  // As linear light.

TEST(Keep, SimplifiesATubeWithoutDrawingATriangleAcrossItsSeam) {
    KeepBench bench;
    const auto round = [](Vec2 at) {
        return Vec3(at.y, 0.1 * std::cos(2 * kPi * at.x), 0.1 * std::sin(2 * kPi * at.x));
    };
    bench.add_kept("tube", mapped_grid(48, round, [](Vec2 at) { return at; })).color_map =
        hard_map(1, {{9, 9, 9, 255}});
    bench.recipe.simplify.max_triangles = 200;
    const BakedItem item = bench.bake();

    EXPECT_LE(item.mesh.triangles.size(), 200U);
    // A triangle across the seam would be half a turn out. A chord of an eighth of a turn is 0.001.
    EXPECT_LT(worst_uv_gap(item.mesh,
                           [](Vec3 at) { return Vec2(std::atan2(at.z, at.y) / (2 * kPi), at.x); }),
              0.005);
}

TEST(Keep, SpendsTrianglesWhereAFlatSheetsUvsBend) {
    if (!bake::collapse_heeds_attributes()) {
        GTEST_SKIP() << "this needs meshoptimizer 1.0";
    }
    KeepBench bench;
    const auto bent = [](Vec2 at) { return Vec2(at.x + 0.1 * std::sin(2 * kPi * at.x), at.y); };
    bench
        .add_kept("sheet", mapped_grid(
                               40, [](Vec2 at) { return Vec3(at, 0); }, bent))
        .color_map = hard_map(1, {{9, 9, 9, 255}});
    bench.recipe.simplify.max_triangles = 100;
    const BakedItem item = bench.bake();

    EXPECT_LE(item.mesh.triangles.size(), 100U);
    // Twenty even strips of two triangles would miss by 0.1 (2 pi / 20)^2 / 8, or 0.0012, and the
    // two triangles that the shape needs by 0.1. The default max_error is 0.008.
    EXPECT_LT(worst_uv_gap(item.mesh, [&](Vec3 at) { return bent(Vec2(at)); }), 0.008);
}

TEST(Keep, AnOpenedHiltKeepsItsUvs) {
    KeepBench bench;
    bench.add_kept("haft", upright_picture(-0.5)).color_map = hard_map(1, {{9, 9, 9, 255}});
    bench.recipe.grips->push_back({{{-0.5, 0, 0}, {0.5, 0, 0}, 0.1}, {}});
    bench.recipe.fist = Fist{2, 0};
    const BakedItem item = bake::with_room_made(bench.bake(), {.clear_mm = 0}, {});

    EXPECT_NEAR(bounds(item.mesh.positions).size().x, 2, 1e-6);
    EXPECT_LT(worst_uv_gap(item.mesh, [](Vec3 at) { return Vec2(at.x / 2 + 0.5, 1 - at.y); }),
              1e-6);
}

TEST(Keep, SplitsTangentsWhereMirroredUvsMeet) {
    Mesh mesh = mapped_grid(
        2, [](Vec2 at) { return Vec3(at, 0); },
        [](Vec2 at) { return Vec2(std::abs(at.x - 0.5), 1 - at.y); });
    mesh.normals.resize(9, {0, 0, 1});
    mesh = bake::with_uv_tangents(mesh);

    EXPECT_EQ(mesh.positions.size(), 12U);
    for (const Triangle& triangle : mesh.triangles) {
        const double side =
            bake::blended_at(mesh.positions, triangle, Vec3(1.0 / 3)).x > 0.5 ? 1 : -1;
        for (const std::uint32_t vertex : triangle) {
            EXPECT_LT(glm::distance(mesh.tangents[vertex], Vec4(side, 0, 0, side)), 1e-9);
        }
    }
}

TEST(Keep, ANormalMapLeansTheSameWayAloneAndInAnAtlas) {
    for (const bool atlas : {false, true}) {
        KeepBench bench;
        // It leans 0.6 toward the image's right and 0.2 toward its top.
        const TextureMap lean = hard_map(1, {{204, 153, 226, 255}});
        bench.add_kept("plain", upright_picture(0)).normal_map = lean;
        Material& mirrored = bench.add_kept("mirrored", upright_picture(2, true));
        mirrored.normal_map = lean;
        mirrored.roughness = atlas ? 0.5 : 1;
        const Finish finish = bench.finish();

        EXPECT_EQ(finish.looks[0].material.normal_map.image == lean.image, !atlas);
        EXPECT_LT(glm::distance(kept_sight(finish, {0.4, 0.5}).normal, {0.6, 0.2, 0.775}), 0.01);
        EXPECT_LT(glm::distance(kept_sight(finish, {2.4, 0.5}).normal, {-0.6, 0.2, 0.775}), 0.01);
    }
}

TEST(Keep, AnAtlasShowsEachMaterialOnceTimesItsVertexColors) {
    KeepBench bench;
    Mesh tinted = upright_picture(0);
    tinted.colors.resize(4, {0.6, 1, 1, 1});
    bench.add_kept("picture", tinted, {0.5, 0.5, 1, 1}).color_map =
        hard_map(2, {{255, 128, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {128, 0, 0, 255}});
    Material& lamp = bench.add_kept("lamp", upright_picture(2), {0.1, 0.2, 0.3, 1});
    lamp.roughness = 0.4;
    lamp.emissive = {1, 0.5, 0};
    lamp.emissive_strength = 3;
    bench.recipe.additions.push_back({.box = Box{{4, 0, 0}, {5, 1, 0.1}}, .tone = Name{"#80ff00"}});
    bench.added.push_back(nullptr);
    const Finish finish = bench.finish();

    for (const auto& [position, color] :
         {std::pair(Vec2(0.25, 0.75), Vec4(0.3, kByte128 / 2, 0, 1)),
          {{0.75, 0.7}, {0, 0.5, 0, 1}},
          {{0.2, 0.25}, {0, 0, 1, 1}},
          {{2.4, 0.5}, {0.1, 0.2, 0.3, 1}},
          {{4.4, 0.5}, {kByte128, 1, 0, 1}}}) {
        EXPECT_LT(glm::distance(kept_sight(finish, position).color, color), kKeptColorSlack)
            << position.x;
    }
    EXPECT_NEAR(kept_sight(finish, {2.4, 0.5}).roughness, 0.4, 1.0 / 255);
    EXPECT_LT(glm::distance(kept_sight(finish, {2.4, 0.5}).light, {3, 1.5, 0}),
              3 * kKeptColorSlack);
    EXPECT_EQ(kept_sight(finish, {0.4, 0.5}).light, Vec3(0));
    EXPECT_FALSE(finish.looks[0].material.iridescent);
}

TEST(Keep, MaterialsThatDifferOnlyInColorNeedNoImage) {
    KeepBench bench;
    bench.add_kept("wood", upright_picture(0), {0.4, 0.2, 0, 1});
    bench.add_kept("steel", upright_picture(2), {0.2, 0.5, 0, 1});
    const Finish finish = bench.finish();

    EXPECT_TRUE(finish.mesh.uvs.empty());
    EXPECT_LT(glm::distance(kept_sight(finish, {0.4, 0.5}).color, {0.4, 0.2, 0, 1}), 1.0 / 255);
    EXPECT_LT(glm::distance(kept_sight(finish, {2.4, 0.5}).color, {0.2, 0.5, 0, 1}), 1.0 / 255);
}

TEST(Keep, MasksKeepTheirOwnCutoffsAndWhatIsOpaqueStaysSo) {
    KeepBench bench;
    bench.add_kept("opaque", upright_picture(0), {1, 1, 1, 0.1});
    for (const auto& [left, cutoff] : {std::pair(2, 0.2), {4, 0.4}}) {
        Material& mask = bench.add_kept("mask", upright_picture(left), {1, 1, 1, 0.3});
        mask.alpha_mode = AlphaMode::kMask;
        mask.alpha_cutoff = cutoff;
    }
    const Finish finish = bench.finish();
    const Material& material = finish.looks[0].material;

    EXPECT_EQ(material.alpha_mode, AlphaMode::kMask);
    EXPECT_GT(kept_sight(finish, {0.4, 0.5}).color.a, material.alpha_cutoff);
    EXPECT_GT(kept_sight(finish, {2.4, 0.5}).color.a, material.alpha_cutoff);
    EXPECT_LT(kept_sight(finish, {4.4, 0.5}).color.a, material.alpha_cutoff);
    EXPECT_EQ(bench.said(), "");

    bench.model.materials[1].alpha_mode = AlphaMode::kBlend;
    EXPECT_NEAR(kept_sight(bench.finish(), {2.4, 0.5}).color.a, 0.3, 1.0 / 255);
    EXPECT_THAT(bench.said(), HasSubstr("\"mask_material\" blends"));
}

TEST(Keep, ThePiecesOfASetShareOneMaterial) {
    std::vector<bake::ItemToFinish> pieces;
    for (const Rgba8& texel : {Rgba8{255, 0, 0, 255}, Rgba8{0, 0, 255, 255}}) {
        KeepBench bench;
        bench.add_kept("piece", upright_picture(0)).color_map = hard_map(1, {texel});
        pieces.push_back(bench.to_finish());
    }
    Warnings warnings;
    const std::vector<Finish> set = pipeline::encoded_finishes("set", pieces, {}, warnings);

    EXPECT_EQ(set[0].looks[0].material.color_map.image, set[1].looks[0].material.color_map.image);
    EXPECT_LT(glm::distance(kept_sight(set[0], {0.4, 0.5}).color, {1, 0, 0, 1}), kKeptColorSlack);
    EXPECT_LT(glm::distance(kept_sight(set[1], {0.4, 0.5}).color, {0, 0, 1, 1}), kKeptColorSlack);
}

TEST(Keep, TheAtlasGrowsWithTheTexelsThatTheSourceShows) {
    for (const auto& [repeats, size] :
         {std::pair(1.0, 512), {100, 1024}, {200, 2048}, {9e3, 2048}}) {
        KeepBench bench;
        Mesh tiled = upright_picture(0);
        for (Vec2& uv : tiled.uvs) {
            uv *= repeats;
        }
        // At 100 repeats, 700 texels each way.
        const Texture image{7, 7, std::vector<Rgba8>(49)};
        bench.add_kept("tiled", tiled).color_map = {.image = formats::png_image(image),
                                                    .texture = std::make_shared<Texture>(image)};
        bench.recipe.finish.texture_size = 0;

        EXPECT_EQ(bake::atlas_size(std::vector{bench.to_finish()}), size);
    }
}

}  // namespace
}  // namespace haft::test
