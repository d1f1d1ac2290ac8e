#include <algorithm>
#include <stdexcept>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <glm/matrix.hpp>

#include "bake/paint/tones.h"
#include "bake/texture/item_patterns.h"
#include "formats/image/texture.h"
#include "pipeline/item_images.h"
#include "tests/bake/item_shapes.h"

namespace haft::test {
namespace {

using testing::HasSubstr;

constexpr std::uint32_t kSmithyBlade = 0;
constexpr std::uint32_t kSmithyGrip = 1;
constexpr std::uint32_t kSmithyHaft = 2;
constexpr std::uint32_t kSmithyLabel = 3;
constexpr std::uint32_t kSmithyJewel = 4;

/// A small item of boxes with hard edges, whose jewel stands on its blade.
class Smithy : public testing::Test {
protected:
    void SetUp() override {
        palette.tones["ruby"] = {0xc8, 0x32, 0x4b};
        add("blade", "plate", {0, -0.05, -0.01}, {0.5, 0.05, 0.01});
        add("grip", "dark", {-0.1, -0.02, -0.02}, {-0.001, 0.02, 0.02});
        add("haft", "dark", {-0.1, 0.1, -0.01}, {0.5, 0.12, 0.01});
        add("label", "paper", {0, -0.2, -0.001}, {0.1, -0.1, 0.001});
        add("jewel", "ruby", {0.1, -0.02, 0}, {0.14, 0.02, 0.04});
        recipe.texture_size = 256;
    }

    void add(const std::string& name, const std::string& tone, const Vec3& min, const Vec3& max) {
        const Mesh box = box_mesh(min, max);
        item.parts.push_back({name, item.mesh.triangles.size(), box.triangles.size()});
        for (const auto& [a, b, c] : box.triangles) {
            append(item.mesh,
                   {{box.positions[a], box.positions[b], box.positions[c]},
                    {{0, 1, 2}},
                    std::vector(3, glm::normalize(area_normal(box.positions, {a, b, c}))),
                    std::vector(3, bake::stored_tone({tone, {}}, palette))});
        }
    }

    [[nodiscard]] bake::ItemToFinish one() const {
        return {std::make_shared<BakedItem>(item), recipe};
    }

    Finish bake() {
        return pipeline::encoded_finishes("item", std::vector{one()}, palette, warnings).front();
    }

    /// The point at (x, y) of the part's side that faces +z.
    [[nodiscard]] bake::SurfacePoint on_top(std::uint32_t part, double x, double y) const {
        for (std::uint32_t at = 12 * part; at < 12 * part + 12; ++at) {
            const Triangle& triangle = item.mesh.triangles[at];
            if (item.mesh.normals[triangle[0]].z < 0.5) {
                continue;
            }
            const std::vector<Vec3>& places = item.mesh.positions;
            const Vec3 point(x, y, places[triangle[0]].z);
            const Vec3 weights =
                glm::inverse(Mat3(places[triangle[0]], places[triangle[1]], places[triangle[2]])) *
                point;
            if (std::min({weights.x, weights.y, weights.z}) >= -1e-9) {
                return {at, weights, point, Mat3(1), 1e-5};
            }
        }
        throw std::out_of_range("the point is not on the part");
    }

    [[nodiscard]] std::vector<bake::SurfacePoint> all_over(std::uint32_t part) const {
        const Box box = baked_part_box(item, item.parts[part].name);
        std::vector<bake::SurfacePoint> points;
        for (int index = 0; index < 1500; ++index) {
            const Vec3 position = box.min + box.size() * hash_fractions(cell_hash(index, part, 0));
            points.push_back(on_top(part, position.x, position.y));
        }
        return points;
    }

    [[nodiscard]] std::string said() const {
        std::string text;
        for (const Warning& warning : warnings) {
            text += warning.message + "\n";
        }
        return text;
    }

    BakedItem item;
    FinishRecipe recipe;
    Palette palette;
    Warnings warnings;
};

TEST_F(Smithy, TellsWhatPartsAreMadeOfHoweverColoursAreStored) {
    for (const bool srgb : {false, true}) {
        palette.store_srgb = srgb;
        item = {};
        SetUp();
        const bake::Substances substances(item, palette);
        EXPECT_EQ(substances.of(kSmithyBlade), bake::Substance::kMetal);
        EXPECT_EQ(substances.of(kSmithyGrip), bake::Substance::kLeather);
        EXPECT_EQ(substances.of(kSmithyHaft), bake::Substance::kWood);
        EXPECT_EQ(substances.of(kSmithyLabel), bake::Substance::kPaper);
    }
}

TEST_F(Smithy, VeinsTakeBrightMetalAndLeaveTheRestMatt) {
    recipe.veins.emplace();
    recipe.gems["jewel"] = {};
    const bake::ItemToFinish whole = one();
    const bake::ItemPatterns patterns(whole, false, palette, warnings);
    for (std::uint32_t part = 0; part < item.parts.size(); ++part) {
        const bake::SurfacePoint point = all_over(part).front();
        const bake::MaterialSample sample = patterns.at(point);
        EXPECT_EQ(patterns.veins_on(point.triangle) != nullptr, part == kSmithyBlade);
        EXPECT_EQ(sample.metal, part == kSmithyBlade ? 1 : 0);
        EXPECT_EQ(sample.roughness > 0.4, part != kSmithyBlade && part != kSmithyJewel);
    }
}

TEST_F(Smithy, VeinsSlopeIsTheGradientOfTheirHeight) {
    constexpr double kStep = 1e-8;
    const bake::Veins veins(item, {}, bake::Substances(item, palette));
    double steepest = 0;
    for (const bake::SurfacePoint& point : all_over(kSmithyBlade)) {
        bake::MaterialSample sample;
        veins.lay(point, sample);
        steepest = std::max(steepest, glm::length(sample.slope));
        for (int axis = 0; axis < 3; ++axis) {
            bake::SurfacePoint moved = point;
            moved.position[axis] += kStep;
            ASSERT_NEAR(sample.slope[axis],
                        (veins.height(moved).value - veins.height(point).value) / kStep, 1e-4);
        }
    }
    // A little: between 2 and 20 degrees.
    EXPECT_GT(steepest, 0.035);
    EXPECT_LT(steepest, 0.36);
}

TEST_F(Smithy, VeinsSpareDarkPaintUnlessItsPartIsNamed) {
    const bake::Substances substances(item, palette);
    const auto tone_under = [&](const VeinsRecipe& veins) {
        bake::MaterialSample sample{.tone = Vec3(0.03)};
        bake::Veins(item, veins, substances).lay(on_top(kSmithyBlade, 0.3, 0.01), sample);
        return sample.tone.r;
    };
    EXPECT_EQ(tone_under({}), 0.03);
    EXPECT_LT(tone_under({.parts = {{"blade", {}}}}), 0.03);
}

TEST_F(Smithy, VeinsSpareWoodThatSharesAPartWithSteel) {
    const bake::Veins veins(item, {}, bake::Substances(item, palette));
    const auto under_veins = [&](const Vec3& paint) {
        bake::MaterialSample sample{.tone = paint};
        veins.lay(on_top(kSmithyBlade, 0.3, 0.01), sample);
        return sample.tone;
    };
    const Vec3 wood(0.33, 0.1, 0.06);
    EXPECT_EQ(under_veins(wood), wood);
    EXPECT_LT(under_veins(Vec3(bake::luminance(wood))).r, bake::luminance(wood));
}

TEST_F(Smithy, VeinsScaleWithTheItemAndWithLift) {
    const bake::Veins small(item, {}, bake::Substances(item, palette));
    const std::vector<bake::SurfacePoint> points = all_over(kSmithyBlade);
    item.mesh = transformed(item.mesh, Mat4(Mat3(4)));
    const bake::Veins large(item, {.lift = 0.5}, bake::Substances(item, palette));
    for (const bake::SurfacePoint& point : points) {
        bake::SurfacePoint scaled = point;
        scaled.position *= 4;
        ASSERT_NEAR(large.height(scaled).value, 2 * small.height(point).value, 1e-12);
    }
}

TEST_F(Smithy, VeinsMeetAcrossTheSeamsOfTheBakedMap) {
    std::vector<Vec2> outline;
    for (int ring = 0; ring <= 8; ++ring) {
        outline.emplace_back(-0.1 * std::cos(ring * kPi / 8),
                             ring % 8 == 0 ? 0 : 0.1 * std::sin(ring * kPi / 8));
    }
    item = {.mesh = turned_about_x(outline, 16)};
    item.parts = {{"ball", 0, item.mesh.triangles.size()}};
    for (const Vec3& position : item.mesh.positions) {
        item.mesh.normals.push_back(glm::normalize(position));
        item.mesh.colors.emplace_back(1);
    }
    recipe.veins = VeinsRecipe{.spacing = 0.06};
    recipe.texture_size = 512;
    const Finish finish = bake();
    const Mesh& mesh = finish.mesh;
    const TextureMap& map = finish.looks[0].material.color_map;
    const Texture tones = formats::decode_texture(*map.image, "tones");

    std::vector<Edge> edges;
    for (const auto& [a, b, c] : mesh.triangles) {
        edges.insert(edges.end(), {{a, b}, {b, c}, {c, a}});
    }
    double across = 0;
    double astray = 0;
    for (const Edge& left : edges) {
        for (const Edge& right : edges) {
            if (mesh.positions[left[0]] != mesh.positions[right[1]] ||
                mesh.positions[left[1]] != mesh.positions[right[0]] ||
                mesh.uvs[left[0]] == mesh.uvs[right[1]]) {
                continue;
            }
            const auto tone = [&](const Edge& edge, double fraction) {
                return sample_texture(tones, map,
                                      glm::mix(mesh.uvs[edge[0]], mesh.uvs[edge[1]], fraction))
                    .r;
            };
            for (int step = 0; step <= 100; ++step) {
                const double fraction = step / 100.0;
                across += std::abs(tone(left, fraction) - tone(right, 1 - fraction));
                astray += std::abs(tone(left, fraction) - tone(right, fraction));
            }
        }
    }
    // The two sides differ only by where their texels fall, which is little beside the pattern.
    EXPECT_LT(across, astray / 5);
}

TEST_F(Smithy, TellsOfVeinsThatWillNotShow) {
    recipe.veins = VeinsRecipe{.parts = {{"blad", {}}, {"gri*", {}}}, .spacing = 0.03};
    EXPECT_THAT([&] { (void)bake(); }, testing::ThrowsMessage<InputError>(HasSubstr(
                                           R"(no part matches "blad"; did you mean "blade"?)")));

    recipe.veins = VeinsRecipe{.spacing = 0.001};
    (void)bake();
    EXPECT_THAT(said(), HasSubstr(R"(raise "texture_size")"));

    item = {};
    add("club", "dark", Vec3(0), Vec3(0.1));
    (void)bake();
    EXPECT_THAT(said(), HasSubstr("no part is bare, bright metal"));
}

TEST_F(Smithy, AGlobNeedMatchOnlyOnePieceOfASet) {
    recipe.veins = VeinsRecipe{.parts = {{"blade", {}}}};
    std::vector pieces{one()};
    item.parts[kSmithyBlade].name = "plate";
    pieces.push_back(one());
    EXPECT_NO_THROW(bake::require_veined_parts(pieces));
}

TEST_F(Smithy, AGemGlowsUnevenlyInItsColourAndWithinItsEnergy) {
    recipe.gems["jewel"] = {.color = Name{"#0040ff", {}}, .energy = 3, .depth = 0.25};
    const bake::ItemToFinish whole = one();
    const bake::ItemPatterns patterns(whole, false, palette, warnings);
    EXPECT_EQ(patterns.emission().brightest.b, 3);
    EXPECT_EQ(patterns.emission().depth, 0.25);
    Box light;
    for (const bake::SurfacePoint& point : all_over(kSmithyJewel)) {
        light.add(patterns.at(point).light);
    }
    EXPECT_EQ(light.max.r, 0);
    EXPECT_LE(light.max.b, 3);
    EXPECT_GT(light.max.b, 2 * light.min.b);
    EXPECT_GT(light.min.b, light.max.g);
    EXPECT_EQ(patterns.at(on_top(kSmithyBlade, 0.145, 0)).light, Vec3(0));
}

TEST_F(Smithy, AGemWithNoPartLeavesNoGlow) {
    recipe.gems["pearl"] = {};
    const Look look = bake().looks.front();
    EXPECT_EQ(look.material.emissive, Vec3(0));
    EXPECT_FALSE(look.material.emissive_map.image);
    EXPECT_FALSE(look.glow);
}

TEST_F(Smithy, WarnsOfGemsOfDifferentDepths) {
    recipe.gems = {{"jewel", {.depth = 0.25}}, {"label", {.depth = 0.25}}, {"pearl", {.depth = 1}}};
    (void)bake();
    EXPECT_EQ(said(), "");
    recipe.gems["label"].depth = 0.75;
    (void)bake();
    EXPECT_THAT(said(), HasSubstr(R"("jewel" takes the depth of "label", 0.75)"));
}

TEST_F(Smithy, FindsHollowsAndEdgesInsideLargeTriangles) {
    constexpr double kReach = 0.02;
    const bake::OcclusionMap map(item.mesh, kReach);
    const auto at = [&](double x, double y) {
        const bake::SurfacePoint point = on_top(kSmithyBlade, x, y);
        return map.at(point.triangle, point.weights);
    };
    // The jewel's wall is at x = 0.14, and the blade's edge at y = 0.05.
    EXPECT_NEAR(at(0.15, 0).hollow, 0.5, 0.02);
    EXPECT_NEAR(at(0.3, 0).hollow, 0, 1e-9);
    EXPECT_NEAR(at(0.3, 0.045).to_edge, 0.005, 1e-4);
    EXPECT_NEAR(at(0.3, 0).to_edge, kReach, 1e-9);
}

TEST_F(Smithy, WearOnlyGrows) {
    recipe.veins.emplace();
    recipe.gems["jewel"] = {};
    const bake::ItemToFinish whole = one();
    const bake::ItemPatterns patterns(whole, true, palette, warnings);
    for (std::uint32_t part = 0; part < item.parts.size(); ++part) {
        std::array<double, 5> brightness{};
        for (const bake::SurfacePoint& point : all_over(part)) {
            const bake::MaterialSample fresh = patterns.at(point);
            const bake::Weathering weathering = patterns.weathering_at(point);
            bake::MaterialSample last = fresh;
            for (std::size_t step = 0; step < brightness.size(); ++step) {
                const bake::MaterialSample worn =
                    bake::worn_sample(fresh, weathering, static_cast<double>(step) / 4);
                ASSERT_GE(worn.roughness, last.roughness - 1e-12);
                ASSERT_LE(worn.metal, last.metal + 1e-12);
                ASSERT_LT(glm::distance(glm::clamp(worn.tone, Vec3(0), fresh.tone), worn.tone),
                          1e-12);
                ASSERT_LT(step == 0 ? glm::distance(worn.tone, fresh.tone) : 0, 1e-12);
                brightness[step] += bake::luminance(worn.tone);
                last = worn;
            }
        }
        EXPECT_TRUE(std::ranges::is_sorted(brightness, std::greater())) << part;
        EXPECT_LT(brightness[2], 0.85 * brightness[0]) << part;
        EXPECT_LT(brightness[4], 0.85 * brightness[2]) << part;
    }
}

TEST_F(Smithy, TheThinFilmLiesOnUnwornMetalAlone) {
    recipe.veins.emplace();
    recipe.gems["jewel"] = {};
    recipe.states = {{"peak", 0}, {"decayed", 1}};
    const Finish finish = bake();
    const TextureMap& map = finish.looks[0].material.film_map;
    ASSERT_TRUE(finish.looks[0].material.iridescent && map.image);
    const Texture film = formats::decode_texture(*map.image, "film");
    for (std::size_t at = 0; at < finish.mesh.triangles.size(); ++at) {
        for (const std::uint32_t corner : finish.mesh.triangles[at]) {
            EXPECT_NEAR(sample_texture(film, map, Vec2(finish.mesh.uvs[corner])).r,
                        at / 12 == kSmithyBlade ? 1 : 0, 1e-6);
        }
    }
    EXPECT_FALSE(finish.looks[1].material.iridescent);
    EXPECT_FALSE(finish.looks[1].material.film_map.image);
}

TEST_F(Smithy, WearChangesNoShape) {
    recipe.veins.emplace();
    const Finish plain = bake();
    recipe.states = {{"peak", 0}, {"decayed", 1}};
    const Finish worn = bake();
    ASSERT_EQ(worn.mesh.triangles.size(), item.mesh.triangles.size());
    for (std::size_t at = 0; at < 3 * item.mesh.triangles.size(); ++at) {
        EXPECT_EQ(worn.mesh.positions[worn.mesh.triangles[at / 3][at % 3]],
                  item.mesh.positions[at]);
    }
    const Material& forged = plain.looks[0].material;
    EXPECT_TRUE(*worn.looks[1].material.normal_map.image == *forged.normal_map.image);
    EXPECT_TRUE(*worn.looks[0].material.color_map.image == *forged.color_map.image);
    EXPECT_FALSE(*worn.looks[1].material.color_map.image == *forged.color_map.image);
}

}  // namespace
}  // namespace haft::test
