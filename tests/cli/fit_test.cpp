#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "core/files.h"
#include "formats/gltf/write/model_writer.h"
#include "formats/recipe/reader.h"
#include "tests/support/block_figure.h"
#include "tests/support/schema.h"
#include "tests/support/workspace.h"

namespace haft::test {
namespace {

using testing::HasSubstr;

// The fist is a 0.1 m cube about the origin, so the guard's face at x = 0.04 is 10 mm inside it.
constexpr const char* kGuardRecipe = R"({
  "license": {"spdx": "CC0-1.0", "author": "haft contributors"},
  "items": {
    "sword": {"source": "sword.glb", "points": {"tip": [0.6, 0, 0]},
              "paint": [{"when": {"node": "guard"}, "name": "guard", "tone": "dark"},
                        {"name": "shaft", "tone": "plate"}],
              "grip": {"from": [-0.1, 0, 0], "to": [0.04, 0, 0], "radius": 0.02}},
    "plank": {"source": "plank.glb", "paint": [{"name": "board", "tone": "dark"}], "grip": []}
  },
  "bodies": {"orc": {"source": "orc.glb", "sockets": {"right": {"bone": "slot"},
    "side": {"bone": "slot", "mount": true, "frame": {"origin": [0.3, 0, 0]}}}}},
  "used": [{"body": "orc", "hold": {"right": "sword"}, "clips": ["idle"]}]  // the last
})";

class Fitting : public testing::Test {
protected:
    Fitting() {
        Model sword{.nodes = {{"shaft"}, {"guard"}}};
        sword.primitives = {{.node = 0, .mesh = box_mesh({-0.1, -0.01, -0.01}, {0.6, 0.01, 0.01})},
                            {.node = 1, .mesh = box_mesh({0.04, -0.1, -0.1}, {0.08, 0.1, 0.1})}};
        Model plank{.nodes = {{"plank"}}};
        plank.primitives = {{.node = 0, .mesh = box_mesh({-0.05, 0, -0.05}, {0.05, 0.1, 0.05})}};
        write_file(dir / "sword.glb", formats::model_glb(sword));
        write_file(dir / "plank.glb", formats::model_glb(plank));
        write_file(dir / "orc.glb", formats::model_glb(block_figure()));
        write_file(dir / "haft.json", kGuardRecipe);
    }

    void edit(const std::string& from, const std::string& to) const {
        std::string text = read_file(dir / "haft.json");
        write_file(dir / "haft.json", text.replace(text.find(from), from.size(), to));
    }

    [[nodiscard]] Outcome haft(const std::vector<std::string>& arguments) const {
        return run_haft(arguments, dir.path());
    }

    [[nodiscard]] std::map<std::string, FitOverrides> written() const {
        return formats::read_recipe(dir / "haft.json").fits.pairings;
    }

    TempDir dir;
};

double reported_movement_mm(const Outcome& fit) {
    const std::string lead = "by at most ";
    return std::stod(fit.out.substr(fit.out.find(lead) + lead.size()));
}

TEST_F(Fitting, AGuardTenMillimetresDeepMovesBySix) {
    const Outcome fit = haft({"fit"});
    ASSERT_EQ(fit.exit_code, 0) << fit.out << fit.err;
    // 10 mm less the limit of 4, to the precision of a sampled depth.
    EXPECT_NEAR(reported_movement_mm(fit), 6.25, 0.5);
    EXPECT_EQ(read_file(dir / "haft.json"), kGuardRecipe);
    EXPECT_EQ(haft({"fit", "--no-cache", "--jobs", "1"}).out, fit.out);
}

TEST_F(Fitting, WritesAFitThatPassesAndThenLeavesItAlone) {
    edit("\"clips\"", R"("check": {"rest": true}, "clips")");
    EXPECT_THAT(haft({"check"}).out, HasSubstr("haft fit"));
    ASSERT_EQ(haft({"fit", "--write"}).exit_code, 0);
    EXPECT_NEAR(written().at("orc/right/sword").nudge.value_or(Vec3(0)).y, 0.00625, 0.0005);
    EXPECT_EQ(haft({"check"}).exit_code, 0);
    const std::string text = read_file(dir / "haft.json");
    EXPECT_THAT(text, HasSubstr("]}],  // the last\n  \"fits\": {\n"));
    EXPECT_THAT(haft({"fit", "--write"}).out, HasSubstr("nothing to fit"));
    EXPECT_EQ(read_file(dir / "haft.json"), text);
}

TEST_F(Fitting, KeepsTheFistInTheMiddleOfTheGripAndSaysWhatIsAtFault) {
    // The middle three fifths now start at x = -0.002, and the scale is held at 1.
    edit("[-0.1, 0, 0]", "[-0.0125, 0, 0]");
    edit("\"used\"", R"("fits": {"defaults": {"smallest": 1, "largest": 1}}, "used")");
    const Outcome fit = haft({"fit", "--write"});
    EXPECT_EQ(fit.exit_code, 1) << fit.out;
    EXPECT_THAT(fit.out, HasSubstr("found no fit"));
    EXPECT_THAT(fit.out, HasSubstr("make_room"));
    EXPECT_THAT(fit.out, testing::Not(HasSubstr("baseline")));
    EXPECT_TRUE(written().empty());
}

TEST_F(Fitting, MovesTheItemThatNoPassingPairingShares) {
    edit("\"used\": [", R"("fits": {"items": {"sword": {"nudge": [0, 0.01, 0]}}}, "used": [
      {"body": "orc", "hold": {"right": "sword", "side": "plank"}, "clips": ["idle"]},)");
    ASSERT_EQ(haft({"check"}).exit_code, 1);
    ASSERT_EQ(haft({"fit", "--write", "--only", "plank"}).exit_code, 0);
    EXPECT_THAT(written(), testing::ElementsAre(testing::Key("orc/side/plank")));
    EXPECT_EQ(haft({"check"}).exit_code, 0);
}

// What the manifest has of the sword's hold, measured without any of the solver's code. The hole of
// the block's fist is at the slot's origin.
struct ShippedHold {
    double off_hole = 0;
    double degrees = 0;
    double scale = 0;
};

class KeepingTheHold : public Fitting {
protected:
    // The sword is a rod 20 mm thick. "swing" ends with its axis on the torso's near face, so it
    // must be 6 mm back to pass. "lunge" goes on into the torso.
    KeepingTheHold() {
        Model orc = block_figure();
        orc.clips[1].channels[0].values[1].z = 0.4;
        orc.clips.push_back(block_figure().clips[1]);
        orc.clips[2].name = "lunge";
        write_file(dir / "orc.glb", formats::model_glb(orc));
        Model sword{.nodes = {{"shaft"}}};
        sword.primitives = {{.node = 0, .mesh = box_mesh({-0.1, -0.01, -0.01}, {0.6, 0.01, 0.01})}};
        write_file(dir / "sword.glb", formats::model_glb(sword));
        edit(R"(["idle"])", R"(["idle", "swing", "lunge"])");
        edit("[0.04, 0, 0]", "[0.1, 0, 0]");
        edit(R"({"when": {"node": "guard"}, "name": "guard", "tone": "dark"},)", "");
    }

    // A torso that leaves a small turn no way round.
    void widen_torso(double near_z, double far_z) const {
        Model orc = block_figure();
        orc.primitives[1].mesh = box_mesh({0.2, 0.5, near_z}, {0.7, 1.5, far_z});
        orc.clips.push_back(orc.clips[1]);
        orc.clips[2].name = "lunge";
        orc.clips[1].channels[0].values[1].z = near_z;
        write_file(dir / "orc.glb", formats::model_glb(orc));
    }

    [[nodiscard]] ShippedHold shipped() const {
        EXPECT_EQ(haft({"bake", "-o", "baked"}).exit_code, 0);
        const auto hold =
            nlohmann::json::parse(read_file(dir / "baked/orc.manifest.json"))["pairings"]
                .front()["hold"]["right"];
        const auto numbers = [&](const char* key) { return hold[key].get<std::vector<double>>(); };
        const Quat turn(numbers("rotation")[3], numbers("rotation")[0], numbers("rotation")[1],
                        numbers("rotation")[2]);
        const Vec3 origin(numbers("translation")[0], numbers("translation")[1],
                          numbers("translation")[2]);
        return {glm::length(glm::cross(origin, turn * Vec3(1, 0, 0))),
                degrees(2 * std::acos(std::min(1.0, std::abs(turn.w)))), numbers("scale")[0]};
    }
};

TEST_F(KeepingTheHold, GivesTheBestFitAndTheClipsThatAreLeft) {
    widen_torso(0.3, 0.7);
    const Outcome fit = haft({"fit", "--write"});
    EXPECT_EQ(fit.exit_code, 1);
    EXPECT_THAT(fit.out, HasSubstr("it failed in 2 clips, and the best fit is"));
    EXPECT_THAT(fit.out, HasSubstr("1 of 3 clips left, the worst first: \"lunge\"\n"));
    const std::string text = read_file(dir / "haft.json");
    EXPECT_EQ(schema_faults("recipe", text), "");
    EXPECT_EQ(haft({"fit", "--write"}).exit_code, 1);
    EXPECT_EQ(read_file(dir / "haft.json"), text);
    edit(R"(, "lunge")", "");
    EXPECT_EQ(haft({"check"}).exit_code, 0);
}

// Each run may take the sword further, since its clip goes further. At x = 0.2, 15 degrees and
// 15 mm take it back 70 mm, and sliding it along its grip does not get it out of the torso's way.
TEST_F(KeepingTheHold, NeverCreepsPastItsLimitsUnlessTheRecipeAllowsMore) {
    edit(R"("swing", "lunge")", R"("swing")");
    edit(R"("idle", "swing")", R"({"name": "swing", "to": 0.68})");
    Model orc = block_figure();
    orc.primitives[1].mesh = box_mesh({0.2, 0.5, 0.3}, {0.7, 1.5, 0.9});
    write_file(dir / "orc.glb", formats::model_glb(orc));
    EXPECT_EQ(haft({"fit", "--write"}).exit_code, 0);
    EXPECT_GT(shipped().degrees, 5);
    edit("0.68", "0.78");
    EXPECT_EQ(haft({"fit", "--write"}).exit_code, 1);
    const ShippedHold hold = shipped();
    EXPECT_LE(hold.off_hole, 0.015);
    EXPECT_LE(hold.degrees, 15);
    EXPECT_NEAR(hold.scale, 1, 0.15);
    edit(R"("pairings")", R"("defaults": {"max_turn": 40}, "pairings")");
    EXPECT_EQ(haft({"fit", "--write"}).exit_code, 0);
    EXPECT_THAT(shipped().degrees, testing::AllOf(testing::Gt(15), testing::Le(40)));
}

TEST_F(KeepingTheHold, AFitThatIsFurtherOutOnlyComesNearer) {
    // Only more of the same would clear the swing.
    Model orc = block_figure();
    orc.primitives[1].mesh = box_mesh({0.2, 0.5, 0.38}, {0.7, 1.5, 0.9});
    write_file(dir / "orc.glb", formats::model_glb(orc));
    edit(R"(, "lunge")", "");
    edit("\"used\"", R"("fits": {"items": {"sword": {"nudge": [-0.02, 0, 0], "turn": [0, 0, 20]}}},
                       "used")");
    const ShippedHold before = shipped();
    EXPECT_EQ(haft({"fit", "--write"}).exit_code, 1);
    EXPECT_LE(shipped().off_hole, before.off_hole + 1e-6);
    EXPECT_LE(shipped().degrees, before.degrees + 1e-4);
}

TEST_F(KeepingTheHold, LeavesWhatABaselineAccepts) {
    widen_torso(0.3, 0.7);
    edit(R"("swing", )", "");
    ASSERT_EQ(haft({"check", "--baseline", "known.json", "--update-baseline"}).exit_code, 0);
    EXPECT_THAT(haft({"fit", "--baseline", "known.json"}).out, HasSubstr("nothing to fit"));
    edit(R"("idle", )", R"("swing", )");
    const Outcome fit = haft({"fit", "--write", "--baseline", "known.json"});
    EXPECT_EQ(fit.exit_code, 0) << fit.out;
    EXPECT_EQ(haft({"check", "--baseline", "known.json"}).exit_code, 0);
    EXPECT_EQ(haft({"fit", "--baseline", "absent.json"}).exit_code, 2);
}

TEST_F(KeepingTheHold, OffersTheNarrowestTouchForASteadyContact) {
    // A sleeve across the sword, too wide to get round.
    Model orc = block_figure();
    orc.nodes.push_back({"sleeve", 0});
    orc.primitives.push_back({.node = 6, .mesh = box_mesh({0.06, 0.7, -0.3}, {0.14, 1.3, 0.3})});
    write_file(dir / "orc.glb", formats::model_glb(orc));
    edit(R"(, "swing", "lunge")", "");
    const Outcome fit = haft({"fit", "--write"});
    EXPECT_EQ(fit.exit_code, 1);
    const std::size_t start = fit.out.find(R"({"bone")");
    ASSERT_NE(start, std::string::npos) << fit.out;
    const std::string line = fit.out.substr(start, fit.out.find('}', start) + 1 - start);
    EXPECT_EQ(nlohmann::json::parse(line)["bone"], "sleeve");
    EXPECT_EQ(nlohmann::json::parse(line)["part"], "shaft");
    // The sword goes through, and would be out 240 mm on. A touch allows twice its depth of that.
    EXPECT_NEAR(nlohmann::json::parse(line)["max_mm"].get<double>(), 121, 1);
    edit("\"clips\"", "\"touches\": " + line + ", \"clips\"");
    EXPECT_EQ(haft({"check"}).exit_code, 0);
}

TEST_F(KeepingTheHold, WritesToAnEntrysOwnFitAndLeavesItsSharersWhereTheyWere) {
    edit(R"(, "lunge")", "");
    edit("\"used\": [", R"("used": [
      {"name": "own", "body": "orc", "hold": {"right": "sword"}, "clips": "swing",
       "fit": {"turn": [0, 1, 0]}},
      {"name": "still", "body": "orc", "hold": {"right": "sword"}, "clips": "idle",
       "fit": {"largest": 2}},)");
    ASSERT_EQ(haft({"fit", "--write"}).exit_code, 0);
    EXPECT_EQ(haft({"check"}).exit_code, 0);
    const Recipe recipe = formats::read_recipe(dir / "haft.json");
    EXPECT_TRUE(recipe.used[0].fits.at("").was);
    EXPECT_THAT(written(), testing::ElementsAre(testing::Key("orc/right/sword")));
    ASSERT_EQ(haft({"bake"}).exit_code, 0);
    const auto still = nlohmann::json::parse(
        read_file(dir / "out/orc.manifest.json"))["pairings"]["still"]["hold"]["right"];
    EXPECT_EQ(still["translation"], nlohmann::json({0, 0, 0}));
    EXPECT_EQ(still["rotation"], nlohmann::json({0, 0, 0, 1}));
}

TEST_F(KeepingTheHold, NeverLetsAnItemFloatOrComeAdrift) {
    // The sword floats once it is 85 mm out. To miss the torso with no turn it must go 106 mm.
    widen_torso(0.4, 0.9);
    edit(R"("swing", )", "");
    edit(R"("radius": 0.02)", R"("radius": 0.2)");
    edit("\"used\"", R"("fits": {"defaults": {"max_shift": 2, "max_turn": 0, "max_resize": 0}},
                       "used")");
    EXPECT_EQ(haft({"fit", "--write"}).exit_code, 1);
    EXPECT_THAT(haft({"check"}).out, testing::Not(HasSubstr("stays about")));

    // 6 mm would clear the swing.
    edit(R"("lunge")", R"("swing")");
    EXPECT_EQ(haft({"fit"}).exit_code, 0);
    edit("\"clips\"", R"("check": {"slack_mm": 3}, "clips")");
    EXPECT_EQ(haft({"fit"}).exit_code, 1);
}

TEST_F(Fitting, MakeRoomTakesTheHoldersFistAndCarriesThePoints) {
    edit("\"points\"", R"("make_room": true, "points")");
    ASSERT_EQ(haft({"build"}).exit_code, 0);
    const auto sword =
        nlohmann::json::parse(read_file(dir / "out/held-items.json"))["items"]["sword"];
    // The guard goes from 0.04 to 0.05 + 0.012. The butt is clear already.
    EXPECT_NEAR(sword["points"]["tip"][0].get<double>(), 0.622, 1e-5);
    EXPECT_NEAR(sword["max"][0].get<double>(), 0.622, 1e-5);
    EXPECT_NEAR(sword["min"][0].get<double>(), -0.1, 1e-5);
}

TEST_F(Fitting, MakeRoomRefusesAPartThatIsNotThere) {
    edit("\"points\"", R"("make_room": {"guard": "gaurd"}, "points")");
    const Outcome check = haft({"check"});
    EXPECT_EQ(check.exit_code, 2);
    EXPECT_THAT(check.err, HasSubstr("did you mean \"guard\""));
}

TEST_F(Fitting, MakeRoomMendsTheSamplesOldHilt) {
    ASSERT_EQ(haft({"init", "sample"}).exit_code, 0);
    ASSERT_EQ(haft({"check", "sample/old-hilt.json"}).exit_code, 1);
    std::string text = read_file(dir / "sample/old-hilt.json");
    write_file(dir / "sample/old-hilt.json",
               text.insert(text.find("\"grip\""), "\"make_room\": true, "));
    const Outcome check = haft({"check", "sample/old-hilt.json"});
    EXPECT_EQ(check.exit_code, 0) << check.out << check.err;
}

TEST_F(Fitting, ClearsTheMannequinsSword) {
    SKIP_WITHOUT_TEST_DATA();
    const std::filesystem::path data = std::filesystem::absolute(test_data().value_or(""));
    write_file(dir / "haft.json", read_file(data / "cases/mannequin-sword.json"));
    edit("../data", (data / "data").string());
    edit("../data", (data / "data").string());
    const Outcome fit = haft({"fit", "--write"});
    ASSERT_EQ(fit.exit_code, 0) << fit.out;
    EXPECT_EQ(haft({"check", "--no-cache"}).exit_code, 0);
}

}  // namespace
}  // namespace haft::test
