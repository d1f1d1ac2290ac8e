#include <gmock/gmock.h>

#include "asset/item/plain_vertices.h"
#include "bake/garment/bone_guess.h"
#include "bake/garment/garment_slips.h"
#include "bake/garment/hidden_skin.h"
#include "bake/garment/worn_copy.h"
#include "bake/item.h"
#include "bake/simplify/collapse.h"
#include "geometry/animation/pose.h"
#include "geometry/query/triangle_tree.h"
#include "tests/support/box_rig.h"
#include "tests/support/limb.h"

namespace haft::test {
namespace {

BakedItem baked_garment(const Model& source, ItemRecipe recipe = {}) {
    recipe.skinned = true;
    Warnings warnings;
    return bake::bake_item(recipe, {}, source, {}, warnings);
}

double garment_weight(const BakedItem& item, std::size_t vertex, const std::string& bone) {
    const Skinning& skinning = item.garment->skinning;
    double weight = 0;
    for (const Influence& influence :
         std::span(skinning.influences).subspan(vertex * kGarmentInfluences, kGarmentInfluences)) {
        if (item.garment->nodes[skinning.skin.joints[influence.joint]].name == bone) {
            weight += influence.weight;
        }
    }
    return weight;
}

void expect_limb_weights(const BakedItem& item) {
    for (std::size_t vertex = 0; vertex < item.mesh.positions.size(); ++vertex) {
        const double knee = garment_weight(item, vertex, "knee");
        // Weights are rounded to 16 bits.
        ASSERT_NEAR(knee, knee_weight(item.mesh.positions[vertex].y), 2e-5);
        ASSERT_EQ(knee + garment_weight(item, vertex, "hip"), 1);
    }
}

TEST(Garment, KeepsItsWeightsInEveryPaint) {
    const Name dark{"dark"};
    const std::vector<PaintRule> cutting{{.when = {.stretch = Range{0.01, 1}}, .tone = dark},
                                         {.tone = {"plate"}}};
    for (const Paint& paint : {Paint{}, Paint{.keep_source_colors = true}, Paint{.rules = cutting},
                               Paint{.keep_source_colors = true, .keep_materials = true}}) {
        expect_limb_weights(baked_garment(limb_sleeve(), {.paint = paint}));
    }
}

TEST(Garment, IsBakedInItsBindPoseWhateverPoseItWasSavedIn) {
    Model posed = limb_sleeve();
    posed.nodes[1].rest.rotation = rotation_about({1, 0, 0}, 1.2);

    const BakedItem item = baked_garment(posed);

    expect_limb_weights(item);
    for (const Vec3& position : item.mesh.positions) {
        ASSERT_NEAR(std::hypot(position.x, position.z), 0.055, 1e-6);
    }
}

TEST(Garment, PlatesThatTouchKeepTheirOwnBones) {
    Model plates = limb_sleeve();
    plates.nodes.insert(plates.nodes.end(), {{"lower", 0}, {"upper", 1}});
    plates.primitives = {{.node = 3, .mesh = box_mesh({-0.25, 0, -0.25}, {0.25, 0.5, 0.25})},
                         {.node = 4, .mesh = box_mesh({-0.25, 0, -0.25}, {0.25, 0.5, 0.25})}};

    const BakedItem item = baked_garment(plates, {.paint = {.keep_source_colors = true}});

    ASSERT_EQ(item.parts.size(), 2);
    for (const Part& part : item.parts) {
        for (const Triangle& triangle :
             std::span(item.mesh.triangles).subspan(part.first_triangle, part.triangles)) {
            for (const std::uint32_t vertex : triangle) {
                EXPECT_EQ(garment_weight(item, vertex, "knee"), part.name == "upper" ? 1 : 0);
            }
        }
    }
}

// How far the sleeve's vertices are from a simplified mesh of it, once both are bent.
double bent_sleeve_error(Mesh simple) {
    std::ranges::transform(simple.positions, simple.positions.begin(), bent_with_limb);
    const TriangleTree tree(simple.positions, simple.triangles);
    const Model sleeve = limb_sleeve();
    double worst = 0;
    for (const Vec3& position : sleeve.primitives[0].mesh.positions) {
        worst = std::max(worst, tree.nearest(bent_with_limb(position)).squared_distance);
    }
    return std::sqrt(worst);
}

TEST(Garment, SimplifyingKeepsTheLoopsOfAKnee) {
    const ItemRecipe recipe{.paint = {.keep_source_colors = true}, .simplify = {200, 0.008}};
    const double limit = 0.008 * 0.8;
    Warnings warnings;

    const BakedItem garment = baked_garment(limb_sleeve(), recipe);
    const BakedItem rigid = bake::bake_item(recipe, {}, limb_sleeve(), {}, warnings);

    expect_limb_weights(garment);
    EXPECT_LE(bent_sleeve_error(garment.mesh), limit);
    EXPECT_GT(bent_sleeve_error(rigid.mesh), limit);
    if (bake::collapse_heeds_attributes()) {
        EXPECT_LE(garment.mesh.triangles.size(), 200);
    }
}

TEST(Garment, AFinishFollowsTheCopyThatABodyWears) {
    BakedItem baked{
        .mesh = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}, std::vector(3, Vec3(0, 0, 1))}};
    // Its vertices are in another order, and it has a back face.
    Mesh shipped{{{0, 1, 0}, {1, 0, 0}, {0, 0, 0}, {0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                 {{2, 1, 0}, {3, 5, 4}},
                 std::vector(3, Vec3(0, 0, 1))};
    shipped.normals.resize(6, {0, 0, -1});
    shipped.tangents.resize(6, {1, 0, 0, 1});
    baked.finish = std::make_shared<const Finish>(Finish{shipped});
    const Mat4 turn = rotation_matrix({1, 2, 3}, 1);

    const Mesh worn =
        bake::with_finish_of({.mesh = transformed(baked.mesh, turn)}, baked).finish->mesh;

    EXPECT_THAT(plain_vertices(baked.mesh, shipped), testing::ElementsAre(2, 1, 0, 0, 1, 2));
    const Mesh expected = transformed(shipped, turn);
    for (std::size_t vertex = 0; vertex < 6; ++vertex) {
        EXPECT_LT(glm::distance(worn.positions[vertex], expected.positions[vertex]), 1e-12);
        EXPECT_LT(glm::distance(worn.normals[vertex], expected.normals[vertex]), 1e-12);
        EXPECT_LT(glm::distance(worn.tangents[vertex], expected.tangents[vertex]), 1e-12);
    }
}

TEST(Garment, GuessesBonesByTheirWordsAndElseByTheirPlaces) {
    const Model body = box_rig("mixamorig:RightHand", "mixamorig:LeftHand").model;
    Model garment = box_rig("hand_r", "hand_l").model;
    // The left hand hangs by the hip, where only its name can tell it. A tassel hangs from it.
    const int hand = index_named(garment.nodes, "hand_l");
    garment.nodes[hand].rest.translation = {-0.1, -0.6, 0};
    garment.nodes.push_back({"tassel", hand});

    const std::vector<int> guessed =
        bake::guess_garment_bones(body, garment, std::vector(garment.nodes.size(), kNone));

    for (const int joint : garment.skins[0].joints) {
        EXPECT_EQ(guessed[joint], joint) << garment.nodes[joint].name;
    }
    EXPECT_EQ(guessed.back(), hand);
}

TEST(Garment, GuessesALimbsBonesInOrderAndPassesOverMeshes) {
    const auto legs = [](const char* trunk, const char* upper, const char* lower) {
        BoxRig rig = box_rig("hand_r", "hand_l");
        for (const auto& [from, to] : {std::pair("trunk", trunk), {"a2", upper}, {"f2", lower}}) {
            rig.model.nodes[index_named(rig.model.nodes, from)].name = to;
        }
        rig.hang("Thigh_L_plate", lower, box_mesh(Vec3(0), Vec3(0.1)));
        return rig.model;
    };
    const Model garment = legs("pelvis", "thigh_l", "calf_l");

    const std::vector<int> guessed = bake::guess_garment_bones(
        legs("torso_1", "leg_L_1", "leg_L_2"), garment, std::vector(garment.nodes.size(), kNone));

    for (const char* name : {"pelvis", "thigh_l", "calf_l"}) {
        const int joint = index_named(garment.nodes, name);
        EXPECT_EQ(guessed[joint], joint) << name;
    }
}

TEST(Garment, IsAMisfitWhereItIsNotOnTheBody) {
    const auto misfit = [](const Mat4& moved) {
        return bake::garment_misfit(bare_limb().primitives[0].mesh,
                                    transformed(limb_sleeve().primitives[0].mesh, moved))
            .value_or("");
    };
    EXPECT_EQ(misfit(Mat4(1)), "");
    EXPECT_EQ(misfit(scale_matrix(Vec3(0.005))), "is only 4 mm long on");
    EXPECT_EQ(misfit(scale_matrix(Vec3(2))), "is 1.6 times the size of");
    EXPECT_EQ(misfit(translation_matrix({0.16, 0, 0})), "does not touch");
    EXPECT_EQ(misfit(translation_matrix({0.15, 0, 0})), "");
    EXPECT_EQ(misfit(translation_matrix({0, -0.3, 0})), "hangs 200 mm below all of");
}

class HiddenLimb : public testing::Test {
protected:
    /// The box of the limb's hidden triangles, if it has any.
    [[nodiscard]] std::optional<Box> hidden(bool plays) const {
        const Primitive& cloth = sleeve.primitives[0];
        Skinning skinning{sleeve.skins[0]};
        for (std::size_t at = 0; at < cloth.influences.size(); at += 2) {
            skinning.influences.insert(skinning.influences.end(),
                                       {cloth.influences[at], cloth.influences[at + 1], {}, {}});
        }
        const Attachment worn{
            .item = std::make_shared<const BakedItem>(BakedItem{.mesh = cloth.mesh, .kept = kept}),
            .bone = 0,
            .skinning = std::make_shared<const Skinning>(skinning)};
        const Playback played = whole_clip(limb, plays ? 0 : kNone);
        std::vector<Vec3> points;
        for (const HiddenSkin& skin : bake::find_hidden_skin(limb, {&worn, 1}, {&played, 1})) {
            const Mesh& mesh = limb.primitives.at(skin.primitive).mesh;
            for (const auto& [first, count] : skin.runs) {
                for (const Triangle& triangle : std::span(mesh.triangles).subspan(first, count)) {
                    for (const std::uint32_t vertex : triangle) {
                        points.push_back(mesh.positions[vertex]);
                    }
                }
            }
        }
        return points.empty() ? std::nullopt : std::optional(bounds(points));
    }

    /// Closes both cuffs, by taking them into the skin.
    void tie_cuffs() {
        for (Vec3& position : sleeve.primitives[0].mesh.positions) {
            if (position.y < 0.11 || position.y > 0.89) {
                position *= Vec3(0.8, 1, 0.8);
            }
        }
    }

    Model limb = bare_limb();
    Model sleeve = limb_sleeve();
    std::shared_ptr<const KeptMaterials> kept;
};

TEST_F(HiddenLimb, IsAllUnderClosedCuffsButAMargin) {
    tie_cuffs();

    // The rings that the cuffs cross are seen, and the next ones are the margin.
    const Box box = hidden(true).value_or(Box{});
    EXPECT_NEAR(box.min.y, 0.15, 1e-9);
    EXPECT_NEAR(box.max.y, 0.85, 1e-9);
}

TEST_F(HiddenLimb, LeavesWhatCanBeSeenUpAnOpenCuff) {
    sleeve = limb_tube(0.15, 0.1, 0.9, Ends::kOpen);

    // From the middle, a line at under 14 degrees to the limb gets out.
    EXPECT_FALSE(hidden(false));
}

TEST_F(HiddenLimb, LeavesWhatAClipUncovers) {
    tie_cuffs();
    // The sleeve stays straight, so the limb comes out of it as the knee bends.
    std::ranges::fill(sleeve.primitives[0].influences, Influence{0, 0.5});

    EXPECT_NEAR(hidden(false).value_or(Box{}).max.y, 0.85, 1e-9);
    const Box box = hidden(true).value_or(Box{});
    EXPECT_NEAR(box.min.y, 0.15, 1e-9);
    EXPECT_LT(box.max.y, 0.7);
}

TEST_F(HiddenLimb, IsNoneUnderClothThatCanBeSeenThrough) {
    tie_cuffs();
    std::vector<Triangle>& triangles = sleeve.primitives[0].mesh.triangles;
    kept = std::make_shared<const KeptMaterials>(KeptMaterials{
        {{.alpha_mode = AlphaMode::kMask}}, std::vector<std::uint32_t>(triangles.size())});
    EXPECT_FALSE(hidden(false));

    kept = nullptr;
    for (Triangle& triangle : triangles) {
        std::swap(triangle[1], triangle[2]);  // An engine culls it from outside.
    }
    EXPECT_FALSE(hidden(false));
}

TEST_F(HiddenLimb, IsNotWhatTheBareBodyHides) {
    tie_cuffs();
    limb.primitives.push_back(limb_tube(0.01, 0.925, 0.975, Ends::kCapped).primitives[0]);

    EXPECT_NEAR(hidden(false).value_or(Box{}).max.y, 0.85, 1e-9);
}

}  // namespace
}  // namespace haft::test
