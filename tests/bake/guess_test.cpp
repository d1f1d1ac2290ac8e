#include <gmock/gmock.h>

#include "bake/guess/recipe_from_models.h"
#include "tests/bake/item_shapes.h"
#include "tests/support/box_rig.h"

namespace haft::test {
namespace {

using testing::ElementsAre;

Mesh all_of_these(std::initializer_list<Mesh> pieces) {
    Mesh mesh;
    for (const Mesh& piece : pieces) {
        append(mesh, piece);
    }
    return mesh;
}

Mesh guessed_rod(double from, double to, double radius, double end_radius = -1) {
    return turned_about_x(
        {{from, 0}, {from, radius}, {to, end_radius < 0 ? radius : end_radius}, {to, 0}}, 8);
}

/// A box that is `thickness` thick about z = 0.
Mesh flat_box(const Vec2& min, const Vec2& max, double thickness) {
    return box_mesh({min, -thickness / 2}, {max, thickness / 2});
}

bake::OwnModel loose_model(const Mesh& mesh, const std::string& path = "item3.glb") {
    return {path, {.nodes = {{"mesh"}}, .primitives = {{0, kNone, mesh}}}};
}

FirstRecipe guessed_for(const Model& body, const Mesh& item) {
    return bake::recipe_from_models(
        std::array{bake::OwnModel{"body.glb", body}, loose_model(item)});
}

Mesh straight_sword() {
    return all_of_these({guessed_rod(-0.07, 0.07, 0.016),
                         flat_box({0.07, -0.09}, {0.09, 0.09}, 0.03),
                         flat_box({0.09, -0.025}, {0.85, 0.025}, 0.006)});
}

Mesh plain_spear() {
    return all_of_these({guessed_rod(-0.8, 1, 0.016), flat_box({1, -0.035}, {1.25, 0.035}, 0.008)});
}

Mesh boxy_pistol() {
    return all_of_these({flat_box({-0.06, -0.025}, {0.05, 0.025}, 0.03),
                         flat_box({0.05, -0.04}, {0.09, 0.18}, 0.03)});
}

/// Each is modelled in its item frame, so that is the answer.
struct KnownItem {
    Mesh mesh;
    ItemKind kind;
    double play = 0;  ///< How far along x the hand may be from the origin.
    bool has_edge = true;
};

std::vector<KnownItem> known_items() {
    using enum ItemKind;
    const Mesh guard = flat_box({0.07, -0.09}, {0.09, 0.09}, 0.04);
    const Mat4 skew = translation_matrix({0.08, 0, 0}) * rotation_matrix({0, 0, 1}, radians(12));
    Mesh bow = guessed_rod(-0.08, 0.08, 0.02);
    for (const double side : {-1.0, 1.0}) {
        append(bow, transformed(flat_box({0, -0.01}, {0.7, 0.01}, 0.03),
                                scale_matrix({side, 1, 1}) * translation_matrix({0.07, 0, 0}) *
                                    rotation_matrix({0, 0, 1}, radians(-15))));
    }
    return {
        {straight_sword(), kSword, 0.03, false},
        {all_of_these(
             {guessed_rod(-0.07, 0.07, 0.016), guard, guessed_rod(0.09, 0.9, 0.014, 0.008)}),
         kSword, 0.03, false},
        {all_of_these({guessed_rod(-0.07, 0.07, 0.016), guard,
                       transformed(flat_box({0, -0.025}, {0.8, 0.025}, 0.006), skew)}),
         kSword, 0.03, false},
        {all_of_these(
             {guessed_rod(-0.06, 0.06, 0.014), flat_box({0.06, -0.016}, {0.26, 0.016}, 0.004)}),
         kDagger, 0.02, false},
        {all_of_these({guessed_rod(-0.12, 0.55, 0.018), flat_box({0.38, 0}, {0.54, 0.2}, 0.012)}),
         kAxe, 0.05},
        {all_of_these({guessed_rod(-0.12, 0.55, 0.02), flat_box({0.45, -0.13}, {0.56, 0.13}, 0.1)}),
         kHammer, 0.05, false},
        {plain_spear(), kSpear, 0.1, false},
        {all_of_these({guessed_rod(-0.95, 0.7, 0.018), guessed_rod(0.7, 0.8, 0.06)}), kStaff, 0.2,
         false},
        {bow, kBow, 0.01},
        {boxy_pistol(), kPistol, 0.03},
        {all_of_these(
             {flat_box({-0.06, -0.022}, {0.04, 0.022}, 0.03),
              flat_box({0.04, -0.08}, {0.1, 0.3}, 0.04), flat_box({0.06, 0.3}, {0.08, 0.6}, 0.02),
              flat_box({-0.03, -0.3}, {0.1, -0.08}, 0.04),
              flat_box({0, 0.022}, {0.005, 0.08}, 0.01), flat_box({0, 0.075}, {0.04, 0.08}, 0.01)}),
         kRifle, 0.03},
        {all_of_these({flat_box({-0.07, -0.022}, {0.04, 0.022}, 0.03),
                       flat_box({0.04, -0.2}, {0.08, 0.55}, 0.04),
                       flat_box({0.06, 0.45}, {0.09, 0.49}, 0.6)}),
         kCrossbow, 0.03},
        {all_of_these({guessed_rod(-0.07, 0.07, 0.012),
                       box_mesh({-0.08, -0.01, 0}, {-0.07, 0.01, 0.07}),
                       box_mesh({0.07, -0.01, 0}, {0.08, 0.01, 0.07}),
                       box_mesh({-0.4, -0.25, 0.07}, {0.4, 0.25, 0.09})}),
         kShield, 0.02, false},
        {flat_box({-0.13, -0.015}, {0.13, 0.17}, 0.03), kBook, 0.01, false},
        {guessed_rod(-0.07, 0.07, 0.025), kOther, 0.01, false}};
}

TEST(GuessItems, TellsEachKindAndItsGripAtAnyTurnAndScaleWithNoName) {
    const Model body = box_rig("c1", "c2").model;
    const std::array files{rotation_matrix({0, 0, 1}, kPi / 2) * scale_matrix(Vec3(4.3)),
                           translation_matrix({3, -20, 7}) * rotation_matrix({1, 2, -1.5}, 2.2) *
                               scale_matrix(Vec3(37))};
    int number = 0;
    for (const KnownItem& known : known_items()) {
        for (const Mat4& file : files) {
            SCOPED_TRACE(number++);
            const FirstRecipe recipe = guessed_for(body, transformed(known.mesh, file));
            const FirstItem& item = recipe.items.at(0);
            ASSERT_EQ(item.kind, known.kind);
            const bool off_hand = known.kind == ItemKind::kBow || known.kind == ItemKind::kShield;
            EXPECT_EQ(recipe.pairings.at(0).socket, off_hand ? "hand_l" : "hand_r");

            const Mat4 found = glm::inverse(file) * outer_from_frame(item.frame);
            const auto agreement = [&](int axis) {
                return glm::normalize(Vec3(found[axis]))[axis];
            };
            const bool is_reversible = off_hand || known.kind >= ItemKind::kBook;
            // Within 4 degrees, and a finger's width of the axis.
            EXPECT_GT(is_reversible ? std::abs(agreement(0)) : agreement(0), 0.997);
            EXPECT_GT(known.has_edge ? agreement(1) : 1, 0.997);
            EXPECT_GT(known.kind == ItemKind::kShield ? agreement(2) : 1, 0.997);
            EXPECT_NEAR(found[3].x, 0, known.play);
            // Either long edge of a book will do.
            EXPECT_NEAR(
                known.kind == ItemKind::kBook ? std::abs(found[3].y - 0.0775) - 0.0775 : found[3].y,
                0, 0.015);
            EXPECT_NEAR(found[3].z, 0, 0.015);
        }
    }
}

TEST(GuessItems, FacesAShieldWithNoStrapByItsCurveAndItsBoss) {
    const Mesh half = transformed(box_mesh({-0.4, 0, -0.01}, {0.4, 0.28, 0.01}),
                                  rotation_matrix({1, 0, 0}, radians(15)));
    // Its boss is at -z, and is open at the back.
    const Mesh boss = transformed(turned_about_x({{0.01, 0.1}, {0.07, 0.07}, {0.09, 0}}, 8),
                                  rotation_matrix({0, 1, 0}, kPi / 2));
    const Mesh shield = all_of_these({half, transformed(half, scale_matrix({1, -1, 1})), boss});
    const FirstRecipe recipe = bake::recipe_from_models(std::array{
        bake::OwnModel{"body.glb", box_rig("c1", "c2").model}, loose_model(shield, "shield.glb")});
    const Frame& frame = recipe.items.at(0).frame;
    EXPECT_NEAR(glm::cross(frame.x, frame.y).z, -1, 1e-6);
}

TEST(GuessItems, StopsAtASmallGuardAndKeepsOffAThickRing) {
    const Model body = box_rig("c1", "c2").model;
    const Mesh katana = all_of_these({flat_box({-0.2, -0.025}, {0, 0.025}, 0.032),
                                      flat_box({0, -0.028}, {0.04, 0.028}, 0.06),
                                      flat_box({0.04, -0.02}, {0.75, 0.02}, 0.006)});
    EXPECT_LT(guessed_for(body, katana).items.at(0).frame.origin.x, -0.05);  // Half the fist.
    const Mesh axe = all_of_these({guessed_rod(-0.12, 0.55, 0.018), guessed_rod(-0.03, 0.02, 0.028),
                                   flat_box({0.38, 0}, {0.54, 0.2}, 0.012)});
    EXPECT_THAT(guessed_for(body, axe).items.at(0).frame.origin.x,
                testing::AnyOf(testing::Lt(-0.04), testing::Gt(0.03)));
}

TEST(GuessItems, PutsTheMuzzleAtTheEndOfTheBarrel) {
    const FirstItem item = guessed_for(box_rig("c1", "c2").model, boxy_pistol()).items.at(0);
    const Vec3 muzzle =
        transform_point(outer_from_frame(item.frame), item.muzzle.value_or(Vec3(0)));
    EXPECT_LT(glm::distance(muzzle, Vec3(0.075, 0.18, 0)), 0.002);
    EXPECT_THAT(names_in(item.parts), ElementsAre("barrel", "grip", "body"));
}

TEST(GuessItems, SizesByKindAgainstTheHeightAndKeepsASizeThatSuits) {
    BoxRig rig = box_rig("c1", "c2");
    // An arm span of 3 m must not count as height.
    rig.model.nodes[index_named(rig.model.nodes, "c1")].rest.translation.x -= 0.7;
    rig.model.nodes[index_named(rig.model.nodes, "c2")].rest.translation.x += 0.7;
    const auto share_of_height = [&](const Mesh& mesh, double scale) {
        const Mesh scaled = transformed(mesh, scale_matrix(Vec3(scale)));
        return guessed_for(rig.model, scaled).items.at(0).size * bounds(scaled.positions).size().x /
               1.8;
    };
    EXPECT_NEAR(share_of_height(straight_sword(), 6), 0.5, 0.05);
    EXPECT_NEAR(share_of_height(straight_sword(), 0.04), 0.5, 0.05);
    EXPECT_GT(share_of_height(plain_spear(), 0.3), 1);
    EXPECT_DOUBLE_EQ(share_of_height(straight_sword(), 1.2), 1.2 * 0.92 / 1.8);
    // A can that the 0.1 m fist would hide.
    EXPECT_GT(share_of_height(guessed_rod(-0.04, 0.04, 0.015), 1) * 1.8, 0.13);
}

TEST(GuessItems, WearsAHollowDomeOnTheHeadWithItsOpeningForward) {
    Mesh helmet = turned_about_x({{0, 1}, {1, 1}, {1.6, 0.7}, {1.9, 0}}, 12);
    std::erase_if(helmet.triangles, [&](const Triangle& corners) {
        const Vec3 middle = (helmet.positions[corners[0]] + helmet.positions[corners[1]] +
                             helmet.positions[corners[2]]) /
                            3.0;
        return middle.x < 1 && middle.z < -0.8;
    });
    const FirstRecipe recipe = guessed_for(
        box_rig("c1", "c2").model, transformed(helmet, rotation_matrix({0, 0, 1}, kPi / 2)));
    const FirstItem& item = recipe.items.at(0);
    EXPECT_EQ(item.worn_on, "head");
    EXPECT_TRUE(recipe.pairings.at(0).worn);
    EXPECT_EQ(recipe.bodies.at(0).sockets.back().bone, "top");
    EXPECT_NEAR(item.frame.y.y, 1, 1e-6);
    EXPECT_NEAR(glm::cross(item.frame.x, item.frame.y).z, -1, 1e-6);
    // The head is a 0.2 m cube, whose corners meet the middles of the twelve sides. With the brow
    // at its lowest, they do so where the dome has narrowed to 0.79 of its width.
    const double least = 0.1 * std::sqrt(2) / std::cos(kPi / 12);
    EXPECT_THAT(item.size, testing::AllOf(testing::Gt(least), testing::Lt(1.03 * least / 0.79)));
}

TEST(GuessItems, HoldsALooseCopyOfAPropWhereItsAuthorDid) {
    BoxRig rig = box_rig("c1", "c2");
    rig.hang("thing", "c2", straight_sword());
    rig.model.nodes.back().rest = {{0.05, 0.02, 0}, rotation_about({0, 0, 1}, kPi / 2), Vec3(1.9)};
    const FirstRecipe recipe = guessed_for(rig.model, straight_sword());
    const FirstItem& loose = recipe.items.at(1);
    EXPECT_EQ(recipe.pairings.at(1).socket, "hand_l");
    EXPECT_NEAR(loose.size, 1.9, 1e-9);
    // The fist's middle is 0.02 m below the prop's origin, and so that far down its hilt.
    EXPECT_LT(glm::distance(loose.frame.origin * loose.size, Vec3(-0.02, 0, 0)), 1e-6);
}

TEST(GuessItems, GivesTheSecondHandOnlyTheClipsThatKeepItOnTheHaft) {
    BoxRig rig = box_rig("c1", "c2");
    // The right fist is at (-0.75, 1.4, 0), and its haft runs along z.
    const auto clip = [&](const char* name, const Vec3& first, const Vec3& last) {
        const Vec3 arm(0.25, 1.4, 0);
        rig.model.clips.push_back({name,
                                   1,
                                   {{.node = index_named(rig.model.nodes, "c2"),
                                     .times = {0, 1},
                                     .values = {Vec4(first - arm, 0), Vec4(last - arm, 0)}}}});
    };
    clip("both", {-0.75, 1.4, 0.3}, {-0.75, 1.41, 0.4});
    clip("lets go", {-0.75, 1.4, 0.3}, {-0.75, 1.2, 0.3});
    clip("beside", {-0.6, 1.4, 0.3}, {-0.6, 1.4, 0.3});
    const FirstSecondGrip grip =
        guessed_for(rig.model, plain_spear()).items.at(0).second_grip.value_or(FirstSecondGrip{});
    EXPECT_EQ(grip.hand, "hand_l");
    EXPECT_THAT(grip.clips, ElementsAre("both"));
    EXPECT_FALSE(guessed_for(rig.model, straight_sword()).items.at(0).second_grip);
}

std::vector<FirstSocket> guessed_sockets(const Model& body) {
    return bake::recipe_from_models(std::array{bake::OwnModel{"body.glb", body}})
        .bodies.at(0)
        .sockets;
}

TEST(GuessHands, TellsTheSideByTheFeetWhateverTheNamesAndTheFacing) {
    for (const double yaw : {0.0, 90.0, 180.0}) {
        for (const auto& [right, left] :
             {std::pair("c1", "c2"), {"右手", "左手"}, {"hand_l", "hand_r"}}) {
            if (yaw != 0 && right[0] == 'h') {
                continue;  // Wrong names and a wrong facing together outvote the feet.
            }
            Model body = box_rig(right, left).model;
            body.nodes[0].rest.rotation = rotation_about({0, 1, 0}, radians(yaw));
            const FirstSocket socket = guessed_sockets(body).at(0);
            EXPECT_EQ(socket.bone, right) << yaw;
            EXPECT_LT(glm::distance(socket.frame.x, Vec3(0, 0, 1)), 1e-6) << yaw;
        }
    }
}

TEST(GuessHands, TakesThePalmWhereTheThumbHangsFromTheForearm) {
    BoxRig rig = box_rig("c1", "c2");
    for (const double side : {-1.0, 1.0}) {
        const std::string mark = side < 0 ? "1" : "2";
        rig.bone("g" + mark, index_named(rig.model.nodes, "c" + mark), {side * 0.8, 1.4, 0},
                 {side * 0.84, 1.4, 0}, {0.04, 0.01, 0.05});
        rig.bone("h" + mark, index_named(rig.model.nodes, "b" + mark), {side * 0.7, 1.4, 0.05},
                 {side * 0.73, 1.39, 0.08}, Vec3(0.015));
    }
    const FirstRecipe recipe = guessed_for(rig.model, straight_sword());
    const FirstSocket& socket = recipe.bodies.at(0).sockets.at(0);
    EXPECT_EQ(socket.hand, "c1");
    EXPECT_EQ(socket.frame.x, Vec3(0, 0, 1));
    EXPECT_THAT(recipe.pairings.at(0).touched_bones, ElementsAre("h1"));
}

TEST(GuessHands, HoldsInsideTheCurlOfFingersThatAreOpenAtRest) {
    BoxRig rig = box_rig("c1", "c2");
    Clip fist{"fist", 1};
    const int hand = index_named(rig.model.nodes, "c1");
    rig.bone("thumb", hand, {-0.72, 1.4, 0.05}, {-0.73, 1.4, 0.07}, Vec3(0.01));
    for (const double z : {-0.03, 0.0, 0.03}) {
        int bone = hand;
        for (const double x : {-0.8, -0.84, -0.88}) {
            bone = rig.bone("d" + std::to_string(z + x), bone, {x, 1.4, z}, {x - 0.02, 1.4, z},
                            {0.02, 0.005, 0.01});
            fist.channels.push_back(
                {.node = bone,
                 .property = Property::kRotation,
                 .times = {0, 1},
                 .values = {{0, 0, 0, 1}, {0, 0, std::sqrt(0.5), std::sqrt(0.5)}}});
        }
    }
    rig.model.clips.push_back(fist);
    // Three right angles make a square of 0.04 m, under the palm and behind the knuckles. The
    // palm's flesh takes 12% of a finger's 0.1 m from its top.
    const Vec3 origin = guessed_sockets(rig.model).at(0).frame.origin;
    EXPECT_NEAR(origin.x, -0.08, 0.003);
    EXPECT_NEAR(origin.y, -0.026, 0.003);
}

TEST(GuessHands, FollowsVrmsMapWhereShapeAndNamesSayOtherwise) {
    Model body = box_rig("hand_r", "hand_l").model;
    body.nodes[index_named(body.nodes, "b1")].humanoid = "leftHand";
    body.nodes[index_named(body.nodes, "b2")].humanoid = "rightHand";
    EXPECT_EQ(guessed_sockets(body).at(0).hand, "b2");
}

TEST(GuessBodies, DressesABodyInAGarmentOnItsBones) {
    const Model body = box_rig("hand_r", "hand_l").model;
    Model vest = body;
    vest.primitives[0].mesh.positions.resize(8);  // The trunk's box.
    vest.primitives[0].mesh.triangles.resize(12);
    vest.primitives[0].influences.resize(8);
    const FirstRecipe recipe = bake::recipe_from_models(
        std::array{bake::OwnModel{"vest.glb", vest}, bake::OwnModel{"body.glb", body}});
    EXPECT_THAT(names_in(recipe.bodies), ElementsAre("body"));
    EXPECT_THAT(recipe.items, testing::IsEmpty());
    EXPECT_THAT(names_in(recipe.outfit.pieces), ElementsAre("vest"));
    ASSERT_EQ(recipe.pairings.size(), 1);
    EXPECT_TRUE(recipe.pairings[0].worn);
    EXPECT_EQ(recipe.pairings[0].item, recipe.outfit.name);
}

TEST(GuessBodies, TakesMixamosFilesAsOneBodysClipsThoughEachHasTheSkin) {
    const auto download = [](const std::string& stem) {
        Model model = box_rig("RightHand", "LeftHand").model;
        model.clips.push_back(
            {"mixamo.com", 1, {{.node = 2, .times = {0}, .values = {{0, 1, 0, 0}}}}, stem});
        return bake::OwnModel{stem + ".fbx", model};
    };
    const FirstRecipe recipe = bake::recipe_from_models(std::array{
        download("Hero@Idle"), download("Orc@Idle"), download("Hero@Run"), download("Hero@Slash")});
    EXPECT_THAT(names_in(recipe.bodies), ElementsAre("Hero", "Orc"));
    EXPECT_THAT(recipe.bodies[0].animations, ElementsAre("Hero@Run.fbx", "Hero@Slash.fbx"));
    EXPECT_THAT(recipe.bodies[1].animations, ElementsAre());
    EXPECT_THAT(recipe.items, testing::IsEmpty());
}

}  // namespace
}  // namespace haft::test
