#include <gmock/gmock.h>

#include "formats/image/texture.h"
#include "formats/report/problems.h"
#include "tests/cli/rod_project.h"
#include "tests/support/schema.h"

namespace haft::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Adrift : public RodProject {
protected:
    /// A left fist is 0.4 m along the rod and 10 mm above it. It stays put when the right swings.
    void add_second_hand(const std::string& clip) {
        Model orc = block_figure();
        orc.nodes.push_back({"left", 0, {.translation = {0.4, 1.01, 0}}});
        orc.primitives.push_back({.node = 6, .mesh = box_mesh(Vec3(-0.05), Vec3(0.05))});
        write_file(dir / "orc.glb", formats::model_glb(orc));
        nlohmann::json& grip = recipe["items"]["rod"]["grip"];
        grip = {grip, nlohmann::json::parse(R"({"from": [0.3, 0, 0], "to": [0.5, 0, 0],
            "radius": 0.02, "hand": "left"})")};
        grip[1]["clips"] = {clip};
        recipe["used"][0]["hold"]["right"] = "rod";
        recipe["used"][0]["clips"] = {"*"};
        recipe["check"]["held_mm"] = 500;
        save();
    }
};

TEST_F(Adrift, AWrongSocketFailsInEveryReportUntilABaselineAcceptsIt) {
    recipe["bodies"]["orc"]["sockets"]["right"]["frame"]["origin"] = {0, 0.035, 0};
    save();
    expect_exit(0, "check");
    recipe["check"]["slack_mm"] = 20;
    save();
    expect_exit(1, "status");
    const std::string said = expect_exit(1, "check --pictures --junit out/junit.xml");
    EXPECT_THAT(said, HasSubstr("orc/rod: grip is 35 mm from the hole of the fist (hand) in"));
    EXPECT_THAT(said, HasSubstr(R"(adding [0, -0.035, 0] to the "origin" of socket right)"));
    EXPECT_THAT(said, HasSubstr(R"(try: correct its "nudge", "frame" or "grip", or if all on)"));
    EXPECT_THAT(said, HasSubstr("hint: out of the fist"));
    EXPECT_THAT(text("out/junit.xml"), HasSubstr("35 mm from the hole of the fist"));
    EXPECT_TRUE(has("out/findings/orc.rod.right.grip.fist.png"));
    EXPECT_EQ(json("out/clip-report.json")["pairings"][0]["findings"][0]["kind"], "adrift");
    EXPECT_EQ(schema_faults("recipe", text("haft.json")), "");
    EXPECT_EQ(schema_faults("clip-report", text("out/clip-report.json")), "");

    expect_exit(1, "check --shard 1/2 -o one");
    expect_exit(1, "check --shard 2/2 -o two");
    EXPECT_THAT(expect_exit(1, "merge one two -o both"), HasSubstr("out of the fist"));
    EXPECT_EQ(text("both/clip-report.json"), text("out/clip-report.json"));

    expect_exit(0, "check --baseline known.json --update-baseline");
    EXPECT_EQ(schema_faults("baseline", text("known.json")), "");
    expect_exit(0, "check --baseline known.json");
    recipe["fits"]["items"]["rod"]["nudge"] = {0, 0, 0.005};
    save();
    EXPECT_THAT(expect_exit(1, "check --baseline known.json"), HasSubstr("deeper than"));
}

TEST_F(Adrift, EachLevelOfCheckOverridesTheLast) {
    recipe["fits"]["items"]["rod"]["nudge"] = {0.035, 0, 0};
    recipe["check"]["slack_mm"] = 40;
    recipe["bodies"]["orc"]["check"]["slack_mm"] = 30;
    save();
    expect_exit(1, "check");
    recipe["used"][0]["check"]["slack_mm"] = false;
    save();
    expect_exit(0, "check");
    EXPECT_EQ(schema_faults("recipe", text("haft.json")), "");
}

TEST_F(Adrift, TheManifestPlacesASecondHandOnTheItem) {
    add_second_hand("idle");
    expect_exit(0, "build");
    EXPECT_EQ(schema_faults("recipe", text("haft.json")), "");
    EXPECT_EQ(schema_faults("manifest", text("out/orc.manifest.json")), "");
    const nlohmann::json hand =
        json("out/orc.manifest.json")["pairings"]["orc/rod"]["hold"]["right"]["second_hands"][0];
    EXPECT_EQ(hand["bone"], "left");
    EXPECT_EQ(hand["clips"], nlohmann::json::array({"Rig|idle"}));
    for (const char* key : {"point", "translation"}) {
        EXPECT_NEAR(hand[key][0].get<double>(), 0.4, 1e-6);
        EXPECT_NEAR(hand[key][1].get<double>(), 0, 1e-6);
    }
}

TEST_F(Adrift, AMendReportsASecondHandsGapAsNoDepth) {
    add_second_hand("swing");
    expect_exit(1, "mend");
    int gaps = 0;
    const nlohmann::json report = json("mends/mend-report.json");
    for (const nlohmann::json& clip : report["pairings"][0]["clips"]) {
        EXPECT_EQ(clip["adrift_before"], clip["name"] == "Rig|swing");
        gaps += clip["adrift_before"] == true ? 1 : 0;
    }
    EXPECT_EQ(gaps, 1);
}

TEST_F(Adrift, ASecondHandFailsInTheClipsThatItsGripNames) {
    add_second_hand("swing");
    EXPECT_THAT(expect_exit(1, "check"),
                HasSubstr(R"(grip is 500 mm from its second hand (left) in "Rig|swing" at 1.00)"));
    recipe["items"]["rod"]["grip"][1]["clips"] = {"swign"};
    save();
    EXPECT_THAT(expect_exit(2, "check"), HasSubstr("swign"));
    recipe["items"]["rod"]["grip"][1].erase("hand");
    save();
    EXPECT_THAT(expect_exit(2, "check"), HasSubstr(R"(name that "hand")"));
}

TEST_F(Adrift, AdvisesEndingAClipOnlyWhereTheItemStaysUnderTheGround) {
    // The rod hangs 0.8 m under the ground, and 0.08 m further in the middle of "swing".
    recipe["bodies"]["orc"]["sockets"]["right"]["frame"] = {{"x", "-y"}, {"y", "+x"}};
    recipe["used"][0] = {{"body", "orc"}, {"hold", {{"right", "rod"}}}};
    recipe["check"]["ground_mm"] = 840;
    save();
    const auto advice = [&](double last_height) {
        Model orc = block_figure();
        orc.clips[1].channels = {
            {.node = 1,
             .times = {0, 0.5, 1},
             .values = {{0, 1, 0, 0}, {0, 0.92, 0, 0}, {0, last_height, 0, 0}}}};
        write_file(dir / "orc.glb", formats::model_glb(orc));
        return expect_exit(1, "check");
    };
    EXPECT_THAT(advice(0.92), HasSubstr(R"(try: {"name": "Rig|swing", "to": 0.2)"));
    EXPECT_THAT(advice(1), HasSubstr(R"(try: "check": {"ground_mm": )"));
}

using Ranking = RodProject;

TEST_F(Ranking, OneCauseInManyClipsIsOneLineWithItsCommand) {
    Model orc = block_figure();
    for (int copy = 0; copy < 3; ++copy) {
        orc.clips.push_back(orc.clips[1]);
        orc.clips.back().name += std::to_string(copy);
        orc.clips.push_back(orc.clips[0]);
        orc.clips.back().name += std::to_string(copy);
    }
    write_file(dir / "orc.glb", formats::model_glb(orc));
    recipe["used"][0] = {{"body", "orc"}, {"hold", {{"right", "rod"}}}, {"name", "it's"}};
    write_file(dir / "game.json", recipe.dump());
    const std::string said = expect_exit(1, "check game.json");
    // Half the torso's width, to within the check's 2%.
    EXPECT_THAT(said, testing::ContainsRegex("^it's: shaft is (98|99|100) mm inside torso"));
    EXPECT_THAT(said, HasSubstr("(also in 3 other clips) ["));
    EXPECT_THAT(said, HasSubstr(R"(  try: haft mend game.json --only 'it'\''s' --write)"));
    EXPECT_THAT(said, Not(HasSubstr("more problem")));
    const nlohmann::json finding = json("out/clip-report.json")["pairings"][0]["findings"][0];
    EXPECT_EQ(finding["frame"], std::lround(30 * finding["time"].get<double>()));
    EXPECT_THAT(said, HasSubstr(finding["severity"].get<std::string>() + ", frame " +
                                finding["frame"].dump() + "]"));
}

TEST_F(Ranking, AMountedItemThatShowsInOneClipIsToBeMovedAndNotExcused) {
    Finding finding;
    finding.kind = ContactKind::kBody;
    finding.clip = "run";
    finding.subject.on_mount = true;
    const auto remedy = [&](Severity severity) {
        finding.severity = severity;
        ClipReport report;
        report.pairings = {{.name = "orc/axe", .clips = {"idle", "run"}}};
        report.pairings[0].findings = {finding};
        const formats::RunVerdict verdict = formats::run_verdict(report, {});
        return formats::causes_of(verdict).at(0).remedy;
    };
    EXPECT_EQ(remedy(Severity::kVisible), "haft fit --only orc/axe --write");
    EXPECT_THAT(remedy(Severity::kHidden), HasSubstr(R"("touches")"));
}

TEST_F(Ranking, StillsDrawABodysTextureAndDrawItAgainWhenItChanges) {
    const auto green_pixels = [&](const Rgb& color) {
        write_file(dir / "skin.png", formats::encode_png(blank_image(2, 2, color)));
        expect_exit(0, "check --pictures --only rod");
        const Texture picture =
            formats::decode_texture(text("out/grips/orc.rod.right.png"), "picture");
        return std::ranges::count_if(picture.texels, [](const auto& texel) {
            return texel[1] > 2 * texel[0] && texel[1] > 2 * texel[2];
        });
    };
    write_file(dir / "orc.mtl", "newmtl skin\nKd 1 1 1\nmap_Kd skin.png\n");
    write_file(dir / "orc.obj",
               "mtllib orc.mtl\no slot\nusemtl skin\nv -0.4 -0.4 -0.2\nv 0.4 -0.4 -0.2\n"
               "v 0 0.4 -0.2\nv 0 0 -0.6\nvt 0 0\n"
               "f 1/1 2/1 3/1\nf 2/1 1/1 4/1\nf 3/1 2/1 4/1\nf 1/1 3/1 4/1\n");
    recipe["bodies"]["orc"]["source"] = "orc.obj";
    recipe["bodies"]["orc"]["sockets"]["right"]["mount"] = true;
    recipe["used"][0].erase("clips");
    save();
    EXPECT_GT(green_pixels({0, 255, 0}), 1000);
    EXPECT_EQ(green_pixels({0, 0, 255}), 0);
}

}  // namespace
}  // namespace haft::test
