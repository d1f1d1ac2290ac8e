#include <gmock/gmock.h>

#include <iterator>
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/files.h"
#include "formats/gltf/write/model_writer.h"
#include "tests/support/block_figure.h"
#include "tests/support/saved_forms.h"
#include "tests/support/schema.h"
#include "tests/support/workspace.h"

namespace haft::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

// "swing" takes a rod into the torso from 0.79 s, and 90 mm deep. The wand points away from it.
constexpr const char* kGateRecipe = R"({
  "license": {"spdx": "CC0-1.0", "author": "haft contributors"},
  "items": {
    "rod": {"source": "rod.glb", "paint": [{"name": "shaft", "tone": "dark"}],
            "grip": {"from": [-0.06, 0, 0], "to": [0.06, 0, 0], "radius": 0.02}},
    "wand": {"from": "rod", "frame": {"x": "-x"}}, "pole": {"from": "rod"}
  },
  "bodies": {"orc": {"source": "orc.glb", "sockets": {"right": {"bone": "slot"}}}},
  "fits": {"items": {"rod": {"nudge": [0, 0, 0]}}},
  "used": [{"body": "orc", "hold": {"right": ["rod", "wand", "pole"]}}]
})";

class CiGate : public testing::Test {
protected:
    CiGate() {
        Model rod{.nodes = {{"rod"}}};
        rod.primitives = {{.node = 0, .mesh = box_mesh({-0.1, -0.01, -0.01}, {0.9, 0.01, 0.01})}};
        write_file(dir / "rod.glb", formats::model_glb(rod));
        write_file(dir / "orc.glb", formats::model_glb(block_figure()));
        write_file(dir / "haft.json", kGateRecipe);
    }

    void nudge_rod(const std::string& nudge) const {
        auto recipe = nlohmann::json::parse(kGateRecipe);
        recipe["fits"]["items"]["rod"]["nudge"] = nlohmann::json::parse(nudge);
        write_file(dir / "haft.json", recipe.dump());
    }

    void edit(const std::string& name, const std::string& from, const std::string& to) const {
        std::string bytes = text(name);
        write_file(dir / name, bytes.replace(bytes.find(from), from.size(), to));
    }

    /// Runs haft with the words of `line`, and gives all that it printed.
    std::string expect_exit(int code, const std::string& line, Words variables = {}) const {
        variables.insert(variables.begin(), "env");
        variables.push_back(haft_binary().string());
        std::istringstream words(line);
        for (std::string word; words >> word;) {
            variables.push_back(word);
        }
        const Outcome outcome = run(variables, dir.path());
        EXPECT_EQ(outcome.exit_code, code) << line << "\n" << outcome.out << outcome.err;
        return outcome.out + outcome.err;
    }

    void record() const { expect_exit(0, "check --baseline known.json --update-baseline"); }

    [[nodiscard]] std::string text(const std::string& name) const { return read_file(dir / name); }
    [[nodiscard]] nlohmann::json json(const std::string& name) const {
        return nlohmann::json::parse(text(name));
    }

    [[nodiscard]] std::string xpath(const std::string& query) const {
        const Outcome outcome = run({"xmllint", "--xpath", query, "junit.xml"}, dir.path());
        EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
        return outcome.out.substr(0, outcome.out.find_last_not_of('\n') + 1);
    }

    TempDir dir;
};

TEST_F(CiGate, AnAcceptedFindingStaysInTheReportAndTheManifest) {
    expect_exit(1, "build");
    record();
    EXPECT_EQ(schema_faults("baseline", text("known.json")), "");
    EXPECT_THAT(expect_exit(0, "build --baseline known.json --strict --depfile out.d"),
                HasSubstr("with 1 accepted finding"));
    EXPECT_THAT(text("out.d"), HasSubstr("known.json"));
    EXPECT_EQ(schema_faults("clip-report", text("out/clip-report.json")), "");
    EXPECT_EQ(json("out/clip-report.json")["pairings"][0]["findings"][0]["accepted"], true);
    const auto pairings = json("out/orc.manifest.json")["pairings"];
    EXPECT_EQ(pairings["orc/rod"]["result"], "passed");
    EXPECT_EQ(pairings["orc/rod"]["accepted_findings"], 1);
    EXPECT_EQ(pairings["orc/wand"]["accepted_findings"], 0);
}

TEST_F(CiGate, SaysWhetherAFindingIsNewDeeperOrAtOtherTimes) {
    expect_exit(0, "check --baseline known.json --update-baseline --only pole");
    EXPECT_THAT(expect_exit(1, "check --baseline known.json"), HasSubstr("new since the baseline"));
    nudge_rod("[0, 0, 0.04]");  // 70 mm deep.
    record();
    nudge_rod("[0, 0, 0]");
    EXPECT_THAT(expect_exit(1, "check --baseline known.json"), HasSubstr("deeper than the"));
    record();
    nudge_rod("[0.05, 0, 0]");  // As deep, but 0.1 s sooner.
    EXPECT_THAT(expect_exit(1, "check --baseline known.json"),
                HasSubstr("outside the baseline's times, now 0.69 to 1.00 s"));
    EXPECT_EQ(schema_faults("clip-report", text("out/clip-report.json")), "");
}

TEST_F(CiGate, AnnouncesAFindingThatIsGoneAndUpdatesOnlyWhatWasChecked) {
    record();
    expect_exit(0, "check --baseline known.json --fps 7.5");
    nudge_rod("[0, 0, 0]");
    edit("haft.json", R"("nudge":[0,0,0])", R"("turn":[180,0,0])");
    EXPECT_THAT(expect_exit(0, "check --baseline known.json"),
                HasSubstr("orc/rod: gone: rod's shaft no longer clips torso"));
    expect_exit(0, "check --baseline known.json --update-baseline --only rod");
    EXPECT_FALSE(json("known.json")["pairings"].contains("orc/rod"));
    EXPECT_TRUE(json("known.json")["pairings"].contains("orc/pole"));
    edit("haft.json", R"(,"pole"])", "]");
    EXPECT_THAT(expect_exit(0, "check --baseline known.json"), HasSubstr("orc/pole: gone"));
    record();
    EXPECT_TRUE(json("known.json")["pairings"].empty());
}

TEST_F(CiGate, ReadsABaselineHoweverItWasSaved) {
    record();
    const std::string clean = text("known.json");
    const std::string said = expect_exit(0, "check --baseline known.json");
    const std::string report = text("out/clip-report.json");
    EXPECT_THAT(said, HasSubstr("accepted"));
    for (const std::string& saved : saved_forms(clean)) {
        write_file(dir / "known.json", saved);
        expect_exit(0, "check --baseline known.json");
        EXPECT_EQ(text("out/clip-report.json"), report);
    }
    write_file(dir / "known.json", clean);
    EXPECT_THAT(expect_exit(2, "check --baseline Known.JSON"),
                HasSubstr(R"(there is "known.json")"));
    edit("known.json", R"("depth_mm")", R"("depth_mm": 900, "depth_mm")");
    EXPECT_THAT(expect_exit(2, "check --baseline known.json"), HasSubstr("already on line"));
}

TEST_F(CiGate, RefusesBadFlagsAndBaselinesAndLosesNothing) {
    record();
    edit("known.json", "depth_mm", "depth");
    const std::vector<std::pair<std::string, std::string>> cases{
        {"check --baseline gone.json", "no such baseline"},
        {"check --update-baseline", "--baseline FILE"},
        {"check --baseline haft.json --update-baseline", "haft-baseline"},
        {"check --baseline known.json", "known.json:17: error: pairings.orc/pole.findings[0]"},
        {"check --junit haft.json", "would replace an input"},
        {"check --shard 0/2", "I from 1 to N"},
        {"check --shard 3/2", "I from 1 to N"},
        {"check --shard 2", "I from 1 to N"},
        {"build --shard 1/2", "haft merge"},
        {"merge out -o all", "no shard's report"}};
    for (const auto& [line, message] : cases) {
        EXPECT_THAT(expect_exit(2, line), HasSubstr(message));
    }
    EXPECT_EQ(text("haft.json"), kGateRecipe);
}

TEST_F(CiGate, MergedShardsGiveTheBytesOfOneRun) {
    record();
    edit("known.json", "\"shaft\"", "\"tip\"");  // One new, one mended and one accepted.
    for (const auto& [count, flags] : {std::pair{2, " --baseline known.json"}, {4, " --fps 7.5"}}) {
        expect_exit(1, std::string("check --junit one.xml") + flags);
        const std::string folder = "of" + std::to_string(count);
        for (int index = 1; index <= count; ++index) {
            const std::string own = folder + "/" + std::to_string(count - index);
            Words words{"check", "-o", own, "--shard",
                        std::to_string(index) + "/" + std::to_string(count)};
            std::istringstream more(flags);
            words.insert(words.end(), std::istream_iterator<std::string>(more), {});
            EXPECT_LE(run_haft(words, dir.path()).exit_code, 1);
            EXPECT_EQ(schema_faults("clip-report", text(own + "/clip-report.json")), "");
            EXPECT_LE(json(own + "/clip-report.json")["pairings"].size(), count == 2 ? 2U : 1U);
        }
        expect_exit(1, "merge -o all --junit all.xml " + folder);
        EXPECT_EQ(text("all/clip-report.json"), text("out/clip-report.json"));
        EXPECT_EQ(text("all.xml"), text("one.xml"));
    }
}

TEST_F(CiGate, MergeRefusesMissingRepeatedAndMismatchedShards) {
    record();
    const auto refusal = [this](const std::string& flags) {
        expect_exit(0, "check -o b " + flags);
        return expect_exit(2, "merge a b/clip-report.json -o all");
    };
    const std::string same = "--shard 2/2 --baseline known.json";
    expect_exit(0, "check -o a --shard 1/2 --baseline known.json");
    EXPECT_THAT(expect_exit(2, "merge a -o all"), HasSubstr("shard 2/2 is missing"));
    EXPECT_THAT(refusal("--shard 1/2 --baseline known.json"), HasSubstr("repeated"));
    EXPECT_THAT(refusal("--shard 2/3 --baseline known.json"), HasSubstr("number of shards"));
    EXPECT_THAT(refusal(same + " --fps 5"), HasSubstr("another --fps"));
    EXPECT_THAT(refusal(same + " --only rod"), HasSubstr("other pairings"));
    EXPECT_THAT(refusal("--shard 2/2"), HasSubstr("another --baseline"));
    expect_exit(0, "check -o b " + same);
    expect_exit(0, "merge a b -o good");
    expect_exit(2, "merge a b -o b");
    edit("b/clip-report.json", R"("haft": ")", R"("haft": "9)");
    EXPECT_THAT(expect_exit(2, "merge a b -o all"), HasSubstr("another version"));
    // The rod is in the first shard, so the second must notice a change that is not its own.
    nudge_rod("[0, 0, 0.01]");
    EXPECT_THAT(refusal(same), HasSubstr("other fits"));
    edit("haft.json", R"("pole":{)", R"("pole":{"size":1.1,)");
    EXPECT_THAT(refusal(same), HasSubstr("other models"));
    EXPECT_FALSE(std::filesystem::exists(dir / "all"));
}

TEST_F(CiGate, NamesFromModelsStayTextInJunitAndOnGitHub) {
    Model orc = block_figure();
    orc.clips[1].name = "<a>&\"]]>|\x01\xEF\xBF\xBF 50%\n ::error::x ##[error]y";
    write_file(dir / "orc.glb", formats::model_glb(orc));
    write_file(dir / "summary.md", "earlier\n");
    std::istringstream printed(
        expect_exit(1, "check --junit junit.xml --only rod",
                    {"GITHUB_ACTIONS=true", "GITHUB_STEP_SUMMARY=summary.md",
                     "GITHUB_WORKSPACE=" + dir.path().parent_path().string()}));
    Words commands;
    for (std::string line; std::getline(printed, line);) {
        if (line.starts_with("::")) {
            commands.push_back(line);
        } else {
            EXPECT_THAT(line, Not(testing::ContainsRegex(R"(^ *::|##\[)")));
        }
    }
    ASSERT_EQ(commands.size(), 1U);
    EXPECT_THAT(commands[0], testing::StartsWith("::error file=" + dir.path().filename().string() +
                                                 "/haft.json,line=10,title=orc/rod clips::shaft"));
    EXPECT_THAT(commands[0], HasSubstr("50%25%0A"));
    EXPECT_THAT(text("summary.md"), testing::StartsWith("earlier\n\n### haft: 1 of 1 pairing"));
    EXPECT_THAT(text("summary.md"), HasSubstr(R"(\<a\>\&"\]\]\>\|)"));
    EXPECT_EQ(xpath("count(//testsuite[@name='orc/rod']/testcase)"), "2");
    EXPECT_THAT(xpath("string(//testcase[failure]/@name)"), testing::StartsWith("<a>&\"]]>|"));

    record();
    EXPECT_THAT(expect_exit(0, "check --baseline known.json --junit junit.xml"),
                Not(HasSubstr("::error file")));
    EXPECT_EQ(xpath("concat(count(//testcase), ' ', count(//failure))"), "6 0");
}

TEST_F(CiGate, TheKnightPassesOnItsBaselineUntilTheSwordIsNudged) {
    SKIP_WITHOUT_TEST_DATA();
    const std::filesystem::path cases = test_data().value_or("") / "cases";
    auto recipe = nlohmann::json::parse(read_file(cases / "knight-sword.json"));
    for (auto* source :
         {&recipe["items"]["sword"]["source"], &recipe["bodies"]["knight"]["source"]}) {
        *source = (cases / source->get<std::string>()).string();
    }
    recipe["used"][0]["clips"] = {"1H_Melee_*", "Running_A"};
    write_file(dir / "haft.json", recipe.dump());
    record();
    expect_exit(0, "build --baseline known.json --no-cache --jobs 1 -o one");
    expect_exit(0, "build --baseline known.json --no-cache --jobs 2");
    const Words assets{"set-items.glb", "held-items.json", "knight.manifest.json"};
    EXPECT_EQ(text("out/clip-report.json"), text("one/clip-report.json"));
    for (const std::string& name : assets) {
        EXPECT_TRUE(text("out/" + name) == text("one/" + name)) << name;
    }

    recipe["fits"]["pairings"]["knight/sword"]["nudge"] = {0, 0.06, 0};
    write_file(dir / "haft.json", recipe.dump());
    expect_exit(1, "build --baseline known.json --junit junit.xml");
    EXPECT_THAT(xpath("string(//failure/@message)"), HasSubstr("baseline"));
    EXPECT_EQ(json("out/clip-report.json")["passed"], false);
    EXPECT_FALSE(std::filesystem::is_empty(dir / "out/findings"));
    EXPECT_THAT(text("out/report.html"), HasSubstr("data:image/png"));
    for (const std::string& name : assets) {
        EXPECT_TRUE(text("out/" + name) == text("one/" + name)) << name;
    }
}

}  // namespace
}  // namespace haft::test
