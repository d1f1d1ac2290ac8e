#include <algorithm>
#include <map>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "core/files.h"
#include "tests/support/workspace.h"

namespace haft::test {
namespace {

std::filesystem::path real_case(const std::string& name) {
    return std::filesystem::absolute(test_data().value_or("")) / "cases" / name;
}

nlohmann::json case_json(const std::filesystem::path& path) {
    return nlohmann::json::parse(read_file(path));
}

/// The findings of a recipe's one pairing, deepest first.
nlohmann::json case_findings(const TempDir& output) {
    return case_json(output / "clip-report.json").at("pairings").at(0).at("findings");
}

/// The reference measures depth alone, so it is not compared with these.
bool is_through(const nlohmann::json& finding) {
    return finding.at("kind") == "through";
}

TEST(RealCases, TheKnightsDepthsMatchTheReferenceInEveryClip) {
    SKIP_WITHOUT_TEST_DATA();
    constexpr double kLimitMm = 4;
    const TempDir dir;
    const Outcome check =
        run_haft({"check", real_case("knight-sword.json"), "--fps", "7.5", "--output", dir.path()});
    ASSERT_EQ(check.exit_code, 1) << check.err;
    std::map<std::string, double> worst;
    for (const auto& finding : case_findings(dir)) {
        if (is_through(finding)) {
            continue;
        }
        double& depth = worst[finding.at("clip").get<std::string>()];
        depth = std::max(depth, finding.at("depth_mm").get<double>());
    }
    const auto expected = case_json(real_case("expected/knight-sword-7.5.json")).at("clips");
    ASSERT_EQ(expected.size(), 76U);
    for (const auto& [clip, answer] : expected.items()) {
        EXPECT_NEAR(std::max(worst[clip], kLimitMm),
                    std::max(answer.at("depth_mm").get<double>(), kLimitMm), 0.7)
            << clip;
    }
}

/// The continuous check's deepest finding in each of the knight's clips.
std::map<std::string, nlohmann::json> knights_worst_findings() {
    const TempDir dir;
    const Outcome check =
        run_haft({"check", real_case("knight-sword.json"), "--output", dir.path()});
    EXPECT_EQ(check.exit_code, 1) << check.err;
    const auto pairing = case_json(dir / "clip-report.json").at("pairings").at(0);
    EXPECT_TRUE(pairing.value("undecided", nlohmann::json::array()).empty());
    std::map<std::string, nlohmann::json> worst;
    bool cuts_cape_walking = false;
    for (const auto& finding : pairing.at("findings")) {
        const auto clip = finding.at("clip").get<std::string>();
        if (is_through(finding)) {
            EXPECT_EQ(finding.at("piece"), "Knight_Cape") << clip;
            cuts_cape_walking = cuts_cape_walking || clip == "Walking_A";
        } else if (!worst.contains(clip) || finding.at("depth_mm") > worst[clip].at("depth_mm")) {
            worst[clip] = finding;
        }
    }
    EXPECT_TRUE(cuts_cape_walking);
    return worst;
}

TEST(RealCases, NoContinuousDepthOfTheKnightIsBelowASampledOne) {
    SKIP_WITHOUT_TEST_DATA();
    const auto worst = knights_worst_findings();
    const auto expected = case_json(real_case("expected/knight-sword-60.json")).at("clips");
    ASSERT_EQ(expected.size(), 76U);
    for (const auto& [clip, answer] : expected.items()) {
        const auto sampled = answer.at("depth_mm").get<double>();
        if (worst.contains(clip)) {
            EXPECT_GE(worst.at(clip).at("depth_mm").get<double>(),
                      sampled - std::max(1.0, 0.02 * sampled))
                << clip;
        } else {
            EXPECT_LE(sampled, 4.25) << clip;
        }
    }
}

TEST(RealCases, TheReferenceConfirmsTheKnightsDepthsAtTheirTimes) {
    SKIP_WITHOUT_TEST_DATA();
    const auto worst = knights_worst_findings();
    for (const char* clip : {"1H_Melee_Attack_Chop", "1H_Melee_Attack_Slice_Horizontal",
                             "1H_Ranged_Shoot", "2H_Melee_Attack_Chop"}) {
        const auto& finding = worst.at(clip);
        const Outcome measure =
            run({"/usr/bin/python3", "-B", real_case("../reference/measure"),
                 real_case("knight-sword.json"), clip, finding.at("time").dump()});
        ASSERT_EQ(measure.exit_code, 0) << measure.err;
        // The reference gives the pose's worst, which the reported point may fall a little short
        // of.
        const double measured = std::stod(measure.out);
        const auto reported = finding.at("depth_mm").get<double>();
        EXPECT_LE(reported, measured + 0.5) << clip;
        EXPECT_GE(reported, measured - std::max(1.0, 0.02 * measured)) << clip;
    }
}

TEST(RealCases, TheScannedSwordBakesToItsBudget) {
    SKIP_WITHOUT_TEST_DATA();
    const TempDir dir;
    const Outcome bake =
        run_haft({"bake", real_case("mannequin-sword.json"), "--output", dir.path()});
    ASSERT_EQ(bake.exit_code, 0) << bake.err;
    const auto sword = case_json(dir / "held-items.json").at("items").front();
    EXPECT_EQ(sword.at("source_triangles").get<int>(), 44582);
    EXPECT_LE(sword.at("triangles").get<int>(), 1200);
}

TEST(RealCases, TheGuardIsInTheMannequinsHandUntilItIsFitted) {
    SKIP_WITHOUT_TEST_DATA();
    const TempDir dir;
    const std::filesystem::path path = real_case("mannequin-sword.json");
    ASSERT_EQ(run_haft({"check", path, "--output", dir.path()}).exit_code, 1);
    const auto deepest = case_findings(dir).at(0);
    EXPECT_EQ(deepest.at("kind"), "hand");
    EXPECT_EQ(deepest.at("part"), "guard");
    EXPECT_NEAR(deepest.at("depth_mm").get<double>(), 22, 1);

    auto recipe = case_json(path);
    for (auto* source :
         {&recipe["items"]["sword"]["source"], &recipe["bodies"]["mannequin"]["source"]}) {
        *source = (path.parent_path() / source->get<std::string>()).string();
    }
    recipe["fits"]["pairings"]["mannequin/sword"] = {{"nudge", {0, 0.04, 0}}, {"multiplier", 1.35}};
    const TempDir fitted;
    write_file(fitted / "haft.json", recipe.dump());
    const Outcome check = run_haft({"check", fitted / "haft.json", "--output", fitted.path()});
    ASSERT_LE(check.exit_code, 1) << check.err;
    for (const auto& finding : case_findings(fitted)) {
        EXPECT_NE(finding.at("kind"), "hand") << finding;
    }
}

}  // namespace
}  // namespace haft::test
