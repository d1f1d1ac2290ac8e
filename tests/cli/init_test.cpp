#include <regex>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "asset/pairing/pairing_hashes.h"
#include "core/files.h"
#include "core/hash.h"
#include "tests/support/khronos.h"
#include "tests/support/workspace.h"

namespace haft::test {
namespace {

using testing::HasSubstr;

class Sample : public testing::Test {
protected:
    void SetUp() override {
        const Outcome outcome = run_haft({"init", "."}, folder.path());
        ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
    }

    /// Removes every grip cylinder, each of which is one line of the recipe.
    void leave_out_grips(const std::string& recipe) const {
        const std::string text = read_file(folder / recipe);
        const std::string without = std::regex_replace(text, std::regex(R"("grip": \{.*\},)"), "");
        ASSERT_NE(without, text);
        write_file(folder / recipe, without);
    }

    void expect_old_hilt_to_fail() const {
        const Outcome outcome = run_haft({"check", "old-hilt.json"}, folder.path());
        EXPECT_EQ(outcome.exit_code, 1) << outcome.err;
        EXPECT_THAT(outcome.out + outcome.err, testing::ContainsRegex("guard[^\n]*orc_fist.R"));
    }

    TempDir folder;
};

TEST_F(Sample, BuildsWithNoWarning) {
    const Outcome outcome = run_haft({"build", "--strict"}, folder.path());
    ASSERT_EQ(outcome.exit_code, 0) << outcome.out << outcome.err;
    EXPECT_TRUE(validate_glb(folder / "out/set-items.glb"));
    EXPECT_TRUE(validate_glb(folder / "out/plate.gear.glb"));
    EXPECT_TRUE(validate_glb(folder / "out/bag.bag.glb"));
    const std::string flights = read_file(folder / "out/flights.json");
    EXPECT_THAT(read_file(folder / "out/orc.manifest.json"), HasSubstr(hash_bytes(flights)));

    for (const char* state : {"peak", "declining", "decayed"}) {
        const auto has_look = [&](const char* file, const std::string& name) {
            return read_file(folder / file).find('"' + name + "." + state + '"') !=
                   std::string::npos;
        };
        EXPECT_TRUE(has_look("out/set-items.glb", "sword")) << state;
        EXPECT_TRUE(has_look("out/plate.gear.glb", "plate")) << state;
    }

    const std::string report = read_file(folder / "out/clip-report.json");
    for (const char* body : {"orc/", "runt/"}) {
        for (const char* with : {"sword", "katana", "spear", "rifle", "plate@peak",
                                 "plate@declining", "plate@decayed", "plate@decayed+sword"}) {
            EXPECT_THAT(report, HasSubstr(std::string("\"") + body + with + "\""));
        }
    }
}

TEST_F(Sample, BreastplateOnTheChestBoneFailsInTheAttack) {
    const std::vector<std::string> check{"check", "--only", "orc/plate@peak"};
    ASSERT_EQ(run_haft(check, folder.path()).exit_code, 0);
    // As it comes, the armour was made for him, so no piece of it needs a seat.
    EXPECT_THAT(run_haft({"fit", "--only", "orc/plate@peak"}, folder.path()).out,
                HasSubstr("nothing to fit"));

    // The chest bone is 0.22 m above the spine, so at rest the plate is where it was.
    write_file(folder / "haft.json",
               std::regex_replace(
                   read_file(folder / "haft.json"), std::regex(R"("bone": "spine")"),
                   R"("bone": "chest", "frame": { "x": "+x", "y": "+y", "origin": [0, -0.22, 0] })",
                   std::regex_constants::format_first_only));
    const Outcome outcome = run_haft(check, folder.path());
    EXPECT_EQ(outcome.exit_code, 1) << outcome.err;
    const std::string report = read_file(folder / "out/clip-report.json");
    EXPECT_THAT(report, HasSubstr(R"("socket": "breast")"));
    EXPECT_THAT(report, HasSubstr(R"("clip": "attack")"));
    EXPECT_THAT(report, testing::Not(HasSubstr(R"("clip": null)")));
}

TEST_F(Sample, BowIsCheckedDrawnAsHeAims) {
    const std::vector<std::string> check{"check", "--only", "orc/bow", "--strict"};
    ASSERT_EQ(run_haft(check, folder.path()).exit_code, 0);

    // His right fist is on the string only at full draw, so only the drawn bow needs that touch.
    write_file(folder / "haft.json", std::regex_replace(read_file(folder / "haft.json"),
                                                        std::regex(R"(\["string", )"), "["));
    const Outcome outcome = run_haft(check, folder.path());
    EXPECT_EQ(outcome.exit_code, 1) << outcome.err;
    EXPECT_THAT(outcome.out + outcome.err,
                testing::ContainsRegex(R"(string \(drawn\) is .* inside orc_fist.R)"));
}

TEST_F(Sample, SwordPassesWithItsGripLeftOut) {
    leave_out_grips("haft.json");
    const Outcome outcome = run_haft({"check", "--only", "orc/sword"}, folder.path());
    EXPECT_EQ(outcome.exit_code, 0) << outcome.out << outcome.err;
    EXPECT_THAT(read_file(folder / "out/clip-report.json"), HasSubstr("\"orc/sword\""));
}

TEST_F(Sample, OldHiltFailsAtItsGuard) {
    expect_old_hilt_to_fail();
}

TEST_F(Sample, OldHiltFailsWithItsGripLeftOut) {
    leave_out_grips("old-hilt.json");
    expect_old_hilt_to_fail();
}

TEST_F(Sample, ModelsPassTheKhronosValidator) {
    SKIP_WITHOUT_KHRONOS();
    int models = 0;
    for (const auto& entry : std::filesystem::directory_iterator(folder / "models")) {
        EXPECT_TRUE(validate_glb(entry.path())) << entry.path();
        ++models;
    }
    EXPECT_EQ(models, 11);
}

TEST_F(Sample, HasTheSameBytesInAnyFolder) {
    const TempDir other;
    ASSERT_EQ(run_haft({"init", (other / "new/deep").string()}).exit_code, 0);
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path())) {
        const std::filesystem::path name = entry.path().lexically_relative(folder.path());
        if (entry.is_regular_file()) {
            EXPECT_TRUE(read_file(entry.path()) == read_file(other / "new/deep" / name)) << name;
        }
    }
}

TEST(Init, RefusesAFolderThatHasARecipe) {
    const TempDir folder;
    write_file(folder / "haft.json", "mine");
    const Outcome outcome = run_haft({"init", "."}, folder.path());
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.err, HasSubstr("haft.json"));
    EXPECT_EQ(read_file(folder / "haft.json"), "mine");
    EXPECT_FALSE(std::filesystem::exists(folder / "models"));
}

TEST(Init, WritesBesideFilesOfTheSameName) {
    const TempDir folder;
    write_file(folder / "models/sword.glb", "my sword");
    write_file(folder / "old-hilt.json", "my notes");
    ASSERT_EQ(run_haft({"init", "."}, folder.path()).exit_code, 0);
    EXPECT_EQ(read_file(folder / "models/sword.glb"), "my sword");
    EXPECT_EQ(read_file(folder / "old-hilt.json"), "my notes");
    EXPECT_THAT(read_file(folder / "models/sword-2.glb"), testing::StartsWith("glTF"));
    EXPECT_THAT(read_file(folder / "haft.json"), HasSubstr("\"models/sword-2.glb\""));
    EXPECT_TRUE(std::filesystem::exists(folder / "old-hilt-2.json"));
}

}  // namespace
}  // namespace haft::test
