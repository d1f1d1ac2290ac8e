#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/files.h"
#include "formats/gltf/write/model_writer.h"
#include "formats/import/model_reader.h"
#include "geometry/animation/pose.h"
#include "tests/support/box_rig.h"
#include "tests/support/gear_shapes.h"
#include "tests/support/schema.h"
#include "tests/support/workspace.h"

namespace haft::test {
namespace {

using testing::HasSubstr;

// The head is a cube from y = 1.6 to 1.8, and its socket is at its brow.
constexpr const char* kSeatingRecipe = R"({
  "license": {"spdx": "CC0-1.0", "author": "haft contributors"},
  "items": {},
  "gear": {"kit": {"paint": {"tone": "plate"}, "pieces": {
    "head": {"source": "helmet.glb", "size": 0.104},
    "belt": {"source": "buckle.glb"}}}},
  "bodies": {"man": {"source": "man.glb", "sockets": {
    "head": {"bone": "top", "mount": true, "frame": {"origin": [0, 0.172, 0]}},
    "belt": {"bone": "trunk", "mount": true, "frame": {"origin": [0, 0, 0.11]}}}}},
  "used": [{"body": "man", "wear": "kit"}]
})";

class SeatedGear : public testing::Test {
protected:
    using Json = nlohmann::json;

    SeatedGear() {
        save("helmet.glb", box_helmet());
        save("buckle.glb", box_mesh(Vec3(-0.01), Vec3(0.01)));
        write_file(dir / "man.glb", formats::model_glb(box_rig("hand_r", "hand_l").model));
    }

    void save(const std::string& file, const Mesh& mesh) const {
        Model model;
        model.nodes.push_back({"mesh"});
        model.primitives.push_back({0, kNone, mesh});
        write_file(dir / file, formats::model_glb(model));
    }

    [[nodiscard]] Outcome again(const std::vector<std::string>& arguments) const {
        return run_haft(arguments, dir.path());
    }

    [[nodiscard]] Outcome haft(const std::vector<std::string>& arguments) const {
        write_file(dir / "haft.json", "// Mine.\n" + recipe.dump(1));
        return again(arguments);
    }

    /// The box, at rest, of what the merged file has between two heights.
    [[nodiscard]] Box merged_between(double low, double high) const {
        const Model merged = formats::read_model(dir / "out/man.kit.merged.glb").model;
        Box box;
        for (const Vec3& point :
             posed_positions(merged, merged.primitives.at(0), rest_pose(merged))) {
            if (point.y > low && point.y < high) {
                box.add(point);
            }
        }
        return box;
    }

    [[nodiscard]] Json& fit(const char* key) { return recipe["fits"]["pairings"][key]; }

    TempDir dir;
    Json recipe = Json::parse(kSeatingRecipe);
};

TEST_F(SeatedGear, AFitMovesAPieceInTheMergedFileTheManifestAndTheCheck) {
    recipe["bodies"]["man"]["gear_scale"] = 2;
    recipe["fits"]["items"]["kit/belt"] = {{"multiplier", 3}, {"nudge", {9, 9, 9}}};
    fit("man/kit/belt") = {{"nudge", {0.1, 0.2, 0.3}}, {"turn", {45, 0, 0}}};
    EXPECT_EQ(schema_faults("recipe", recipe.dump()), "");
    ASSERT_EQ(haft({"bake"}).exit_code, 0);
    // The nudge is in metres along z, x and y, from (0, 1, 0.11). The cube is 2 * 3 * 0.02 wide.
    const Box box = merged_between(1, 1.45);
    EXPECT_LT(glm::distance(box.centre(), {0.2, 1.3, 0.21}), 1e-6);
    EXPECT_LT(glm::distance(box.size(), 0.12 * Vec3(std::sqrt(2), std::sqrt(2), 1)), 1e-6);
    const std::string manifest = read_file(dir / "out/man.manifest.json");
    EXPECT_EQ(schema_faults("manifest", manifest), "");
    const Json pieces = Json::parse(manifest)["gear"]["kit"]["states"]["default"]["pieces"];
    EXPECT_EQ(pieces["belt"]["fit"]["multiplier"], 3);
    EXPECT_NEAR(pieces["belt"]["scale"][0].get<double>(), 6, 1e-6);
    EXPECT_NEAR(pieces["belt"]["translation"][2].get<double>(), 0.21, 1e-6);
    EXPECT_FALSE(pieces["head"].contains("fit"));

    recipe = Json::parse(kSeatingRecipe);
    fit("man/kit/belt")["nudge"] = {-0.08, 0,
                                    0};  // Its back is now at z = 0.02, in a trunk to 0.1.
    ASSERT_EQ(haft({"check"}).exit_code, 1);
    const Json report = Json::parse(read_file(dir / "out/clip-report.json"));
    EXPECT_NEAR(report["pairings"][0]["findings"][0]["depth_mm"].get<double>(), 80, 1.6);
}

TEST_F(SeatedGear, TheFitsOfWhatIsHeldDoNotReachGear) {
    ASSERT_EQ(haft({"bake"}).exit_code, 0);
    const std::string plain = read_file(dir / "out/man.kit.merged.glb");
    recipe["fits"] = {{"defaults", {{"multiplier", 2}}},
                      {"bodies", {{"man", {{"nudge", {1, 1, 1}}}}}}};
    ASSERT_EQ(haft({"bake"}).exit_code, 0);
    EXPECT_EQ(read_file(dir / "out/man.kit.merged.glb"), plain);
}

TEST_F(SeatedGear, AHelmetThatIsSidewaysOrBuriedFailsUnlessThatIsMeant) {
    EXPECT_EQ(haft({"check"}).exit_code, 0);
    for (const auto& [wrong, words] :
         {std::pair(Json{{"turn", {0, 0, 90}}}, "faces sideways on the head of man"),
          {Json{{"multiplier", 0.9}}, "is buried in the head of man"}}) {
        fit("man/kit/head") = wrong;
        const Outcome outcome = haft({"check"});
        EXPECT_EQ(outcome.exit_code, 1);
        EXPECT_THAT(outcome.out + outcome.err, HasSubstr(words));
        fit("man/kit/head")["keep"] = true;
        EXPECT_EQ(haft({"check"}).exit_code, 0);
        EXPECT_THAT(again({"fit"}).out, HasSubstr("nothing to fit"));
    }
}

TEST_F(SeatedGear, APauldronInTheAirFailsUnlessThatIsMeant) {
    recipe["gear"]["kit"]["pieces"]["pauldron"] = {{"source", "buckle.glb"}};
    recipe["bodies"]["man"]["sockets"]["pauldron"] = {{"bone", "trunk"}, {"mount", true}};
    fit("man/kit/pauldron")["nudge"] = {0.5, 0, 0};
    const Outcome outcome = haft({"check"});
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_THAT(outcome.out, HasSubstr("kit/pauldron does not touch man"));
    fit("man/kit/pauldron")["keep"] = true;
    EXPECT_EQ(haft({"check"}).exit_code, 0);
}

TEST_F(SeatedGear, FitSeatsAHelmetOnceAndLeavesTheRest) {
    EXPECT_THAT(haft({"fit"}).out, HasSubstr("nothing to fit"));
    save("helmet.glb", transformed(box_helmet(), askew()));
    recipe["bodies"]["man"]["gear_scale"] = 0.5;
    recipe["bodies"]["man"]["sockets"]["head"]["frame"] = {{"x", "+y"}, {"y", "+z"}};
    fit("man/kit/head")["multiplier"] = 2;
    const Outcome first = haft({"fit", "--write"});
    ASSERT_EQ(first.exit_code, 0) << first.out << first.err;
    EXPECT_THAT(first.out, HasSubstr("man: left kit/belt alone"));
    const std::string written = read_file(dir / "haft.json");
    EXPECT_THAT(written, testing::AllOf(testing::StartsWith("// Mine."), HasSubstr(R"("was")")));
    EXPECT_THAT(again({"fit", "--write"}).out, HasSubstr("nothing to fit"));
    EXPECT_EQ(read_file(dir / "haft.json"), written);
    ASSERT_EQ(again({"build"}).exit_code, 0);
    // It goes round the cube, and no more than a tenth of its width beyond.
    const Box box = merged_between(1.5, 2);
    for (const double reach : {box.max.x, -box.min.x, box.max.z, -box.min.z, box.max.y - 1.7}) {
        EXPECT_NEAR(reach, 0.112, 0.012);
    }
}

TEST_F(SeatedGear, FitMakesRoomInAHelmetForSkinThatShowsInAClip) {
    Model man = box_rig("hand_r", "hand_l").model;
    const int top = index_named(man.nodes, "top");
    // A lump that is all but inside the head at rest, and comes 10 mm out of its side.
    const int lump = static_cast<int>(man.nodes.size());
    man.nodes.push_back({"lump", top});
    man.primitives.push_back({lump, kNone, box_mesh({0.08, 0.11, -0.02}, {0.101, 0.14, 0.02})});
    man.clips = {{"swell",
                  1,
                  {{.node = lump,
                    .property = Property::kTranslation,
                    .times = {0, 1},
                    .values = {Vec4(0), {0.009, 0, 0, 0}}}}}};
    write_file(dir / "man.glb", formats::model_glb(man));
    recipe["gear"]["kit"]["pieces"]["head"]["covers"] = true;
    ASSERT_THAT(haft({"check"}).out, HasSubstr("lump shows"));

    EXPECT_EQ(again({"fit", "--write"}).exit_code, 0);

    EXPECT_THAT(again({"fit", "--write"}).out, HasSubstr("nothing to fit"));
    ASSERT_EQ(again({"build"}).exit_code, 0);
    EXPECT_NEAR(merged_between(1.5, 2).max.x, 0.112, 0.002);  // Within a step of 3%.
}

TEST_F(SeatedGear, InitSeatsOneHelmetOnEachBodyAndTakesOffAHat) {
    BoxRig giant = box_rig("hand_r", "hand_l");
    giant.hang("hat", "top", box_mesh({-0.3, 0.22, -0.3}, {0.3, 0.35, 0.3}));
    giant.model.nodes[0].rest.scale = Vec3(1.5);
    write_file(dir / "giant.glb", formats::model_glb(giant.model));
    save("pauldron.glb", arched_plate());
    ASSERT_EQ(
        again({"init", "game", "--from", "man.glb", "giant.glb", "helmet.glb", "pauldron.glb"})
            .exit_code,
        0);
    const Json made = Json::parse(read_file(dir / "game/haft.json"), nullptr, true, true);
    EXPECT_EQ(made["gear"].size(), 2);
    EXPECT_EQ(made["bodies"]["giant-bareheaded"]["ignore"], Json{"hat"});
    EXPECT_NEAR(
        made["fits"]["pairings"]["giant-bareheaded/helmet/head"]["multiplier"].get<double>(), 1.5,
        0.02);
    EXPECT_THAT(again({"fit", "game"}).out, HasSubstr("4 pairings passed; nothing to fit"));
}

TEST_F(SeatedGear, SaysWhatIsWrongWithAFit) {
    for (const auto& [key, member, message] : std::vector<std::array<std::string, 3>>{
             {"man/kit/haed", "multiplier", R"(did you mean "kit/head")"},
             {"man/kit", "multiplier", R"(each piece has its own fit; write "man/kit/)"},
             {"man/kit/head", "max_turn", "max_turn"}}) {
        recipe["fits"] = {{"pairings", {{key, {{member, 1}}}}}};
        const Outcome outcome = haft({"check"});
        EXPECT_EQ(outcome.exit_code, 2);
        EXPECT_THAT(outcome.err, HasSubstr(message));
    }
}

}  // namespace
}  // namespace haft::test
