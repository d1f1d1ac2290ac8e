#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/files.h"
#include "formats/gltf/write/model_writer.h"
#include "tests/support/block_figure.h"
#include "tests/support/schema.h"
#include "tests/support/workspace.h"

namespace haft::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

// In "swing" the hand goes along z at 0.5 m/s, and the rod, 20 mm thick, goes into the torso. It is
// 4 mm deep at 0.788 s. The hand passes the hip at 0.4 s, 30 mm from it.
class Loadout : public testing::Test {
protected:
    Loadout() {
        write_box("rod", {-0.1, -0.01, -0.01}, {0.9, 0.01, 0.01});
        write_box("sheath", {0.1, -0.03, -0.03}, {1, 0.03, 0.03});
        write_file(dir / "orc.glb", formats::model_glb(block_figure()));
    }

    void write_box(const std::string& name, const Vec3& min, const Vec3& max) const {
        Model model{.nodes = {{name}}};
        model.primitives = {{.node = 0, .mesh = box_mesh(min, max)}};
        write_file(dir / (name + ".glb"), formats::model_glb(model));
    }

    /// All that the run printed.
    std::string expect_exit(int code, std::vector<std::string> arguments = {"check"}) const {
        write_file(dir / "haft.json", recipe.dump(1));
        const Outcome outcome = run_haft(std::move(arguments), dir.path());
        EXPECT_EQ(outcome.exit_code, code) << outcome.out << outcome.err << used;
        return outcome.out + outcome.err;
    }

    void set(const char* key, const char* value) { used[key] = json::parse(value); }

    [[nodiscard]] json reported(const std::string& folder = "out") const {
        return json::parse(read_file(dir / folder / "clip-report.json"))["pairings"][0];
    }

    [[nodiscard]] json shipped() const {
        return json::parse(read_file(dir / "out/orc.manifest.json"))["pairings"].front();
    }

    void expect_schemas_kept() const {
        EXPECT_EQ(schema_faults("recipe", recipe.dump()), "");
        EXPECT_EQ(schema_faults("clip-report", read_file(dir / "out/clip-report.json")), "");
        EXPECT_EQ(schema_faults("manifest", read_file(dir / "out/orc.manifest.json")), "");
    }

    TempDir dir;
    json recipe = json::parse(R"({
      "license": {"spdx": "CC0-1.0", "author": "haft contributors"},
      "items": {
        "rod": {"source": "rod.glb", "grip": {"from": [-0.1, 0, 0], "to": [0.1, 0, 0], "radius": 0.05}},
        "sheath": {"source": "sheath.glb", "grip": []}},
      "bodies": {"orc": {"source": "orc.glb", "sockets": {
        "right": {"bone": "slot"},
        "hip": {"bone": "root", "mount": true, "frame": {"origin": [0, 1.03, 0.2]}},
        "belt": {"bone": "root", "mount": true, "frame": {"origin": [0, 1.03, 0.2]}}}}},
      "used": [{"body": "orc", "hold": {"right": "rod"}, "clips": ["swing"]}]
    })");
    json& used = recipe["used"][0];
};

TEST_F(Loadout, ChecksARangeToItsVeryEndAndSaysSo) {
    set("clips", R"([{"name": "swing", "to": 0.78}])");
    EXPECT_THAT(expect_exit(0, {"build"}),
                HasSubstr(R"("Rig|swing" is checked only from 0 to 0.78 s)"));
    EXPECT_EQ(reported()["ranges"], json::parse(R"({"Rig|swing": [[0, 0.78]]})"));
    EXPECT_EQ(shipped()["ranges"], reported()["ranges"]);
    expect_schemas_kept();
    expect_exit(0, {"status"});

    // No pose at 2 fps is in the torso, but the range's end is, by 0.81 * 0.5 + 0.01 - 0.4.
    used["clips"][0]["to"] = 0.81;
    EXPECT_THAT(expect_exit(1, {"status"}), HasSubstr("clips"));
    for (const auto& arguments : {std::vector<std::string>{"check"}, {"check", "--fps", "2"}}) {
        expect_exit(1, arguments);
        EXPECT_NEAR(reported()["findings"][0]["depth_mm"].get<double>(), 15, 0.5);
    }
}

TEST_F(Loadout, JoinsTheRangesOfOneClipAndLetsThemNarrowAWiderGlob) {
    set("clips", R"(["*", {"name": "sw*", "from": 0.5, "to": 0.7}, {"name": "swing", "to": 0.2},
                     {"name": "swing", "from": 0.1, "to": 0.3}])");
    expect_exit(0);
    EXPECT_EQ(reported()["clips"].size(), 2U);
    EXPECT_EQ(reported()["ranges"], json::parse(R"({"Rig|swing": [[0, 0.3], [0.5, 0.7]]})"));
    used["clips"].push_back({{"name", "swing"}, {"from", 0.9}});
    expect_exit(1);
    EXPECT_NEAR(reported()["findings"][0]["ranges"][0][0].get<double>(), 0.9, 1e-9);
    set("clips", R"(["swing", {"name": "swing", "to": 0.2}])");
    expect_exit(1);
}

TEST_F(Loadout, PairingsThatDifferOnlyInTheirRangesShareNoSearch) {
    set("hold", R"({"right": "rod", "belt": "sheath"})");
    set("touches", R"({"item": "sheath"})");
    json early = used;
    early["name"] = "early";
    early["clips"] = {{{"name", "swing"}, {"to", 0.5}}};
    json both = recipe;
    both["used"].push_back(early);
    write_file(dir / "both.json", both.dump());
    EXPECT_THAT(run_haft({"check", "both.json"}, dir.path()).out, HasSubstr("1 of 2 pairings"));
}

TEST_F(Loadout, RefusesBadRangesMovesTouchesAndFits) {
    struct Refusal {
        const char* key;
        const char* value;
        const char* message;
    };
    for (const auto& [key, value, message] : std::vector<Refusal>{
             {"clips", R"({"name": "swing", "from": 0.5, "to": 0.5})", "the range is empty"},
             {"clips", R"({"name": "swing", "to": 12})", "not in frames"},
             {"clips", R"({"name": "*", "from": 2})", "lasts from 0 to 1 s"},
             {"clips", R"({"name": "swng", "to": 1})", R"(did you mean "swing")"},
             {"moves", R"({"clip": "swng", "from": "hip", "to": "right"})", "has no clip"},
             {"moves", R"({"clip": "swing", "from": "hipp", "to": "right"})", "has no socket"},
             {"moves", R"({"clip": "swing", "from": "hip", "to": "hip"})", "another socket"},
             {"moves", R"({"clip": "swing", "from": "hip", "to": "belt"})", "nothing to move"},
             {"moves", R"({"clip": "swing", "from": "hip", "to": "right", "time": 2})", "outside"},
             {"moves", R"([{"clip": "swing", "from": "hip", "to": "right"},
                           {"clip": "swing", "from": "right", "to": "hip"}])",
              "more than once"},
             {"moves", R"([{"clip": "swing", "from": "hip", "to": "right", "time": 0.1},
                           {"clip": "swing", "from": "belt", "to": "hip", "time": 0.2}])",
              "an earlier move leaves rod on right"},
             {"touches", R"({"item": "sheth"})", R"(did you mean "sheath")"},
             {"touches", R"({"item": "sheath", "bone": "hand"})", "not both"},
             {"fit", R"({"hip": {"multiplier": 2}})", "holds nothing on"}}) {
        const json before = used;
        set(key, value);
        EXPECT_THAT(expect_exit(2), testing::AllOf(HasSubstr(message), HasSubstr("haft.json:")));
        used = before;
    }
}

TEST_F(Loadout, FindsWhenAnItemIsSheathedAndChecksItThereAfterwards) {
    set("clips", R"(["idle"])");
    set("moves", R"([{"clip": "swing", "from": "right", "to": "hip"}])");
    EXPECT_THAT(expect_exit(0, {"build"}), HasSubstr("it jumps 30 mm"));
    const json move = shipped()["moves"][0];
    EXPECT_NEAR(move["time"].get<double>(), 0.4, 1e-3);
    EXPECT_NEAR(move["jump_mm"].get<double>(), 30, 0.01);
    EXPECT_EQ(move["after"]["bone"], "root");
    EXPECT_EQ(shipped()["hold"].size(), 1U);
    EXPECT_EQ(reported()["moves"][0]["time"], move["time"]);
    EXPECT_TRUE(std::filesystem::exists(dir / "out/grips/orc.rod.hip.png"));
    expect_schemas_kept();

    // Shards give the same report.
    const json whole = reported();
    expect_exit(0, {"check", "--shard", "1/1", "--output", "shard"});
    expect_exit(0, {"merge", "shard", "--output", "merged"});
    EXPECT_EQ(reported("merged")["moves"], whole["moves"]);

    used["moves"][0]["time"] = 0.81;
    expect_exit(1, {"status"});
    expect_exit(1, {"check", "--fps", "2"});
    EXPECT_EQ(reported()["findings"][0]["socket"], "right");
    EXPECT_NEAR(reported()["findings"][0]["depth_mm"].get<double>(), 15, 0.5);
    EXPECT_NEAR(reported()["moves"][0]["jump_mm"].get<double>(), std::hypot(205, 30), 0.01);
}

TEST_F(Loadout, ChecksBothSidesOfADraw) {
    set("hold", R"({"hip": "rod"})");
    set("moves", R"({"clip": "swing", "from": "hip", "to": "right"})");
    recipe["bodies"]["orc"]["sockets"]["hip"]["frame"]["origin"] = {0, 1, 0.45};
    expect_exit(1);
    // It is in the torso in both places, and changes them at 0.9 s. A range's end is good to
    // a segment of the search.
    std::map<std::string, json> ranges;
    for (const json& finding : reported()["findings"].get<json::array_t>()) {
        EXPECT_EQ(finding["piece"], "torso");
        ranges[finding["socket"]] = finding["ranges"][0];
    }
    EXPECT_NEAR(ranges["hip"][1].get<double>(), 0.9, 1.0 / 120);
    EXPECT_NEAR(ranges["right"][0].get<double>(), 0.9, 1.0 / 120);
}

TEST_F(Loadout, AHandMayCloseOnASheathedHiltOnlyInAClipThatMovesIt) {
    set("hold", R"({"hip": "rod"})");
    set("moves", R"({"clip": "idle", "from": "hip", "to": "right"})");
    expect_exit(1);
    EXPECT_EQ(reported()["findings"][0]["piece"], "fist");
    EXPECT_EQ(reported()["findings"][0]["clip"], "Rig|swing");
}

TEST_F(Loadout, ASwordMayLieInItsScabbardAsDeepAsItsTouchAllows) {
    set("clips", R"(["idle"])");
    set("hold", R"({"hip": "rod", "belt": "sheath"})");
    expect_exit(1);
    // The rod's skin is 20 mm under the sheath's, and the sheath's end is 10 mm into the rod.
    json& touch = recipe["items"]["rod"]["touches"];
    touch = {{"item", "sheath"}, {"max_mm", 15}};
    EXPECT_THAT(expect_exit(1), HasSubstr("the limit is 15 mm"));
    touch["max_mm"] = 30;
    expect_exit(0);
    touch["clips"] = "swing";
    expect_exit(1, {"status"});
    expect_exit(1);

    // The same, where the sheath is worn.
    recipe["gear"]["kit"] = {{"source", "sheath.glb"},
                             {"pieces", {{"belt", {{"node", "sheath"}}}}}};
    set("hold", R"({"hip": "rod"})");
    used["wear"] = "kit";
    touch = {{"item", "sheath"}};
    expect_exit(1);
    touch = {{"item", "kit/belt"}};
    expect_exit(0);
}

TEST_F(Loadout, AnEntrysOwnFitOutranksTheRecipes) {
    recipe["fits"]["pairings"]["orc/right/rod"] = {{"turn", {0, 0, 5}}, {"multiplier", 0.9}};
    expect_exit(1);
    set("fit", R"({"turn": [0, 0, 1], "right": {"turn": [90, 0, 0]}})");
    expect_exit(0, {"build"});
    EXPECT_EQ(shipped()["hold"]["right"]["fit"]["turn"], json({90, 0, 0}));
    EXPECT_EQ(shipped()["hold"]["right"]["fit"]["multiplier"], 0.9);
    expect_schemas_kept();
}

}  // namespace
}  // namespace haft::test
