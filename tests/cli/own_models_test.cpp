#include <gmock/gmock.h>

#include <regex>

#include <nlohmann/json.hpp>

#include "core/files.h"
#include "formats/gltf/write/model_writer.h"
#include "formats/recipe/reader.h"
#include "tests/support/box_rig.h"
#include "tests/support/schema.h"
#include "tests/support/workspace.h"

namespace haft {
namespace {

using test::box_rig;
using test::BoxRig;

/// Its handle runs from 0.3 to 0.44 on z, and its blade down -z.
Mesh backward_sword() {
    Mesh mesh = box_mesh({-0.012, -0.012, 0.3}, {0.012, 0.012, 0.44});
    append(mesh, box_mesh({-0.015, -0.09, 0.28}, {0.015, 0.09, 0.299}));
    append(mesh, box_mesh({-0.003, -0.025, -0.5}, {0.003, 0.025, 0.279}));
    return mesh;
}

class OwnModels : public testing::Test {
protected:
    void save(const std::string& name, const Model& model) const {
        write_file(folder_ / name, formats::model_glb(model));
    }
    void save_sword(double scale = 1) const {
        Model model;
        model.nodes.push_back({"mesh"});
        model.primitives.push_back(
            {0, kNone, transformed(backward_sword(), scale_matrix(Vec3(scale)))});
        save("blade.glb", model);
    }
    [[nodiscard]] test::Outcome haft(std::vector<std::string> arguments) const {
        return test::run_haft(std::move(arguments), folder_.path());
    }
    [[nodiscard]] Recipe init(std::vector<std::string> models) const {
        std::filesystem::remove(folder_ / "game/haft.json");
        models.insert(models.begin(), {"init", "game", "--from"});
        const test::Outcome outcome = haft(models);
        EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
        return formats::read_recipe(folder_ / "game/haft.json");
    }
    [[nodiscard]] std::filesystem::path path(const std::string& name) const {
        return folder_ / name;
    }
    [[nodiscard]] std::string recipe_text() const { return read_file(folder_ / "game/haft.json"); }

private:
    test::TempDir folder_;
};

TEST_F(OwnModels, FindsHandsUnderEachNamingSchemeAndUnderNone) {
    save_sword();
    const std::vector<std::array<std::string, 2>> schemes{
        {"mixamorig:RightHand", "mixamorig:LeftHand"},
        {"hand_r", "hand_l"},
        {"DEF-hand.R", "DEF-hand.L"},
        {"J_Bip_R_Hand", "J_Bip_L_Hand"},
        {"wrist.r", "wrist.l"},
        {"c1", "c2"}};
    for (const auto& names : schemes) {
        SCOPED_TRACE(names[0]);
        save("body.glb", box_rig(names[0], names[1]).model);
        const Recipe recipe = init({"blade.glb", "body.glb"});
        const std::vector<SocketRecipe>& sockets = recipe.bodies.at(0).sockets;
        EXPECT_EQ(sockets.at(0).bone.value, names[0]);
        EXPECT_EQ(sockets.at(1).bone.value, names[1]);
        EXPECT_EQ(sockets[0].frame.x, Vec3(0, 0, 1));
        EXPECT_EQ(sockets[0].frame.y, Vec3(-1, 0, 0));
        EXPECT_EQ(sockets[0].frame.origin, Vec3(-0.05, 0, 0));
        EXPECT_EQ(recipe_text().find("an arm's end") != std::string::npos, names[0] == "c1");
        EXPECT_EQ(haft({"check", "game", "--strict"}).exit_code, 0);
    }
}

TEST_F(OwnModels, PointsTheItemOutOfTheThumbsSideEvenWhereThatIsBehind) {
    BoxRig rig = box_rig("c1", "c2");
    const int hand = index_named(rig.model.nodes, "c1");
    rig.bone("d", hand, {-0.72, 1.4, -0.05}, {-0.73, 1.4, -0.07}, Vec3(0.01));
    for (const double z : {-0.03, 0.0, 0.03}) {
        rig.bone("e" + std::to_string(z), hand, {-0.8, 1.4, z}, {-0.84, 1.4, z},
                 {0.04, 0.01, 0.01});
    }
    save("body.glb", rig.model);
    const SocketRecipe socket = init({"body.glb"}).bodies.at(0).sockets.at(0);
    EXPECT_EQ(socket.bone.value, "c1");
    EXPECT_EQ(socket.frame.x, Vec3(0, 0, -1));
    EXPECT_GT(socket.frame.origin.y, 0.01);  // A right hand with its thumb behind is palm up.
}

TEST_F(OwnModels, HoldsASwordByItsHandleAndSizesOneInCentimetres) {
    save("body.glb", box_rig("hand_r", "hand_l").model);
    save_sword();
    const ItemRecipe item = init({"body.glb", "blade.glb"}).items.at(0);
    EXPECT_EQ(item.frame.x, Vec3(0, 0, -1));
    EXPECT_NEAR(item.frame.origin.z, 0.37, 0.02);  // Where a 0.1 m fist is wholly on the handle.
    EXPECT_EQ(item.size, 1);
    EXPECT_THAT(recipe_text(), testing::HasSubstr(R"("source": "../blade.glb")"));
    EXPECT_THAT(haft({"bake", "game"}).err, testing::HasSubstr("no licence"));
    EXPECT_EQ(haft({"init", "game", "--from", "body.glb"}).exit_code, 2);

    save_sword(100);
    EXPECT_EQ(init({"body.glb", "blade.glb"}).items.at(0).size, 0.01);
    EXPECT_THAT(recipe_text(), testing::ContainsRegex("guess: it is 94 m long in its file"));
}

TEST_F(OwnModels, ChecksEachPropWhereItHangsAndKeepsAHelmetAsBody) {
    BoxRig rig = box_rig("hand_r", "hand_l");
    save("bare.glb", rig.model);
    rig.hang("helmet", "trunk", box_mesh({-0.2, 0.7, -0.2}, {0.2, 0.9, 0.2}));
    rig.hang("good", "hand_r",
             transformed(backward_sword(), translation_matrix({-0.05, 0, -0.37})));
    rig.hang("low", "hand_r", transformed(backward_sword(), translation_matrix({-0.05, 0, -0.29})));
    save("body.glb", rig.model);
    EXPECT_THAT(names_in(init({"body.glb"}).items), testing::ElementsAre("good", "low"));
    EXPECT_EQ(haft({"check", "body.glb", "--only", "good"}).exit_code, 0);
    const test::Outcome low = haft({"check", "body.glb", "--only", "low"});
    EXPECT_EQ(low.exit_code, 1) << low.err;

    const test::Outcome bare = haft({"check", "bare.glb"});
    EXPECT_EQ(bare.exit_code, 2);
    EXPECT_THAT(bare.err, testing::HasSubstr("no prop attached"));

    const std::string json = haft({"inspect", "body.glb", "--json"}).out;
    EXPECT_EQ(test::schema_faults("inspect", json), "");
    EXPECT_NEAR(nlohmann::json::parse(json)["hands"][0]["fist_span"].get<double>(), 0.1, 1e-5);
}

TEST_F(OwnModels, WritesLimitsAndPartsAndMountsThatPassAsTheyAre) {
    save("body.glb", box_rig("hand_r", "hand_l").model);
    save_sword();
    Model cap;
    cap.nodes.push_back({"mesh"});
    cap.primitives.push_back({0, kNone, box_mesh({-1, 0, -1}, {1, 0.5, 1})});
    save("helmet.glb", cap);
    const Recipe recipe = init({"body.glb", "blade.glb", "helmet.glb"});
    EXPECT_EQ(recipe.bodies.at(0).check.slack_mm.value_or(0), 30);  // 30% of the fist.
    EXPECT_NEAR(recipe.bodies[0].check.gap_mm.value_or(0), 54, 1);  // 3% and 10% of the height.
    EXPECT_NEAR(recipe.bodies[0].check.ground_mm.value_or(0), 180, 1);
    EXPECT_THAT(names_in(recipe.items.at(0).paint.parts),
                testing::ElementsAre("grip", "guard", "blade"));
    EXPECT_THAT(names_in(recipe.gear), testing::ElementsAre("helmet"));
    EXPECT_EQ(recipe.used.size(), 2);

    const std::string carried =
        std::regex_replace(recipe_text(), std::regex(R"(// (\{ "body"|"hip"|"back"))"), "$1");
    write_file(path("game/haft.json"), carried);
    EXPECT_EQ(formats::read_recipe(path("game/haft.json")).used.size(), 3);
    const test::Outcome outcome = haft({"check", "game", "--strict", "--only", "blade"});
    EXPECT_EQ(outcome.exit_code, 0) << outcome.out << outcome.err;
    EXPECT_THAT(outcome.out + outcome.err, testing::HasSubstr("2 pairings passed"));
}

TEST_F(OwnModels, LaysAClubOnTheBodyThoughItsHeadIsWide) {
    SKIP_WITHOUT_TEST_DATA();
    const std::filesystem::path data = test::test_data().value_or("") / "data";
    static_cast<void>(
        init({data / "platformer/Character.gltf", data / "props/lowpoly-fbx/Club.fbx"}));
    write_file(path("game/haft.json"),
               std::regex_replace(
                   std::regex_replace(recipe_text(), std::regex(R"(// (\{ "body"|"back"))"), "$1"),
                   std::regex(R"("hold")"), R"("clips": "Idle", "hold")"));
    const std::string said = haft({"check", "game", "--fps", "2", "--only", "*@back"}).out;
    EXPECT_THAT(said, testing::HasSubstr("Character/Club@back"));
    EXPECT_THAT(said, testing::Not(testing::HasSubstr("off the body")));
}

TEST_F(OwnModels, APropIsNotAdriftWhereItsAuthorHungIt) {
    SKIP_WITHOUT_TEST_DATA();
    const Recipe recipe = init({test::test_data().value_or("") / "data/kaykit/Mage.glb"});
    write_file(path("game/haft.json"), std::regex_replace(recipe_text(), std::regex(R"("hold")"),
                                                          R"("clips": "Idle", "hold")"));
    ASSERT_TRUE(recipe.bodies.at(0).check.slack_mm);
    const std::string said = haft({"check", "game", "--fps", "2", "--only", "1H_Wand"}).out;
    EXPECT_THAT(said, testing::HasSubstr("Mage/1H_Wand"));
    EXPECT_THAT(said, testing::Not(testing::HasSubstr("from the hole")));
}

TEST_F(OwnModels, GivesAUnitToATallPersonAndToThePropsInHisFile) {
    BoxRig rig = box_rig("hand_r", "hand_l");
    rig.hang("good", "hand_r",
             transformed(backward_sword(), translation_matrix({-0.05, 0, -0.37})));
    rig.model.nodes[0].rest.scale = Vec3(100);
    save("body.glb", rig.model);
    const Recipe recipe = init({"body.glb"});
    EXPECT_NEAR(recipe.bodies.at(0).source.metres_per_unit.value_or(0), 0.01, 1e-9);
    EXPECT_NEAR(recipe.items.at(0).source.metres_per_unit.value_or(0), 0.01, 1e-9);
    EXPECT_EQ(recipe.bodies[0].sockets.at(0).frame.origin, Vec3(-0.05, 0, 0));
    EXPECT_EQ(haft({"check", "game", "--strict"}).exit_code, 0);
}

TEST_F(OwnModels, FindsThePalmsOfRealRigsThatHaveNoHandBone) {
    SKIP_WITHOUT_TEST_DATA();
    const std::filesystem::path data = test::test_data().value_or("") / "data";
    const Recipe recipe =
        init({data / "squire/KnightCharacter.fbx", data / "rigs/RobotExpressive.glb",
              data / "rigs/kenney-soldier.glb"});
    EXPECT_EQ(recipe.bodies.at(0).sockets.at(0).bone.value, "Palm.R");
    // It is 5.6 m tall at the file's 0.01 m a unit.
    EXPECT_NEAR(recipe.bodies[0].source.metres_per_unit.value_or(0) * 560, 1.75, 0.1);
    EXPECT_THAT(recipe.bodies.at(1).sockets.at(0).bone.value, testing::MatchesRegex("Palm.R"));
    EXPECT_EQ(recipe.bodies.at(2).sockets.at(1).bone.value, "arm-left");
}

TEST_F(OwnModels, AgreesWithTheHandMadeRecipesForRealModels) {
    SKIP_WITHOUT_TEST_DATA();
    for (const char* name : {"knight-sword.json", "mannequin-sword.json"}) {
        SCOPED_TRACE(name);
        const Recipe made = formats::read_recipe(test::test_data().value_or("") / "cases" / name);
        const Recipe guessed =
            init({made.bodies[0].source.path.value, made.items[0].source.path.value});
        const SocketRecipe& socket = guessed.bodies.at(0).sockets.at(0);
        const SocketRecipe& wanted = made.bodies[0].sockets[0];
        EXPECT_EQ(socket.bone.value, wanted.bone.value);
        EXPECT_GT(glm::dot(socket.frame.x, wanted.frame.x), 0.99);
        EXPECT_GT(std::abs(glm::dot(socket.frame.y, wanted.frame.y)),
                  0.99);  // Both edges are alike.
        // A finger's width across the haft. Along it, a fist has some play on the handle.
        EXPECT_LT(
            glm::length(glm::cross(socket.frame.origin - wanted.frame.origin, wanted.frame.x)),
            0.02);
        const ItemRecipe& item = guessed.items.back();
        EXPECT_EQ(item.frame.x, made.items[0].frame.x);
        EXPECT_LT(glm::distance(item.frame.origin, made.items[0].frame.origin), 0.06);
        EXPECT_EQ(item.size, 1);
    }
}

}  // namespace
}  // namespace haft
