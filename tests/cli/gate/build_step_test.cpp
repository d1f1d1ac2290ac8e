#include <gmock/gmock.h>

#include <chrono>
#include <future>
#include <map>
#include <nlohmann/json.hpp>

#include "asset/pairing/pairing_hashes.h"
#include "core/files.h"
#include "core/hash.h"
#include "formats/gltf/write/model_writer.h"
#include "tests/support/block_figure.h"
#include "tests/support/workspace.h"

namespace haft::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kStepRecipe = R"({
  "license": {"spdx": "CC0-1.0", "author": "haft contributors"},
  "items": {
    "rod": {"source": "rod.gltf", "paint": [{"tone": "dark"}],
            "grip": {"from": [-0.06, 0, 0], "to": [0.06, 0, 0], "radius": 0.02}},
    "wand": {"from": "rod", "frame": {"x": "-x"}, "size": 1.0}
  },
  "bodies": {"orc": {"source": "orc.glb", "sockets": {"right": {"bone": "slot"}}}},
  "used": [{"body": "orc", "hold": {"right": ["rod", "wand"]}, "clips": ["idle"]}]
})";
constexpr const char* kAwkwardBuffer = "rod data #1 $x=y;z|'&:(%).bin";

class BuildStepTest : public testing::Test {
protected:
    BuildStepTest() {
        write_rod(0.01);
        write_file(dir / "orc.glb", formats::model_glb(block_figure()));
        write_file(dir / "haft.json", kStepRecipe);
    }

    // Only the buffer depends on the thickness.
    void write_rod(double half_width) const {
        const Mesh box = box_mesh({-0.1, -half_width, -half_width}, {0.9, half_width, half_width});
        std::vector<glm::vec3> corners;
        for (const Triangle& triangle : box.triangles) {
            for (const std::uint32_t corner : triangle) {
                corners.emplace_back(box.positions[corner]);
            }
        }
        write_file(dir / kAwkwardBuffer, {reinterpret_cast<const char*>(corners.data()), 432});
        write_file(dir / "rod.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
          "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
          "accessors": [{"bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3"}],
          "bufferViews": [{"buffer": 0, "byteLength": 432}],
          "buffers": [{"uri": "rod%20data%20%231%20$x=y;z%7C'&%3A%28%25%29.bin", "byteLength": 432}]})");
    }

    void edit(const std::string& from, const std::string& to) const {
        std::string text = read_file(dir / "haft.json");
        write_file(dir / "haft.json", text.replace(text.find(from), from.size(), to));
    }

    [[nodiscard]] Outcome build(const std::vector<std::string>& flags = {},
                                std::vector<std::string> command = {}) const {
        command.insert(command.end(), {haft_binary(), "build", "--cache-dir", cache.path()});
        command.insert(command.end(), flags.begin(), flags.end());
        return run(command, dir.path());
    }

    [[nodiscard]] std::map<std::string, std::string> hashes(const std::string& name = "out") const {
        std::map<std::string, std::string> files;
        for (const auto& entry : fs::recursive_directory_iterator(dir / name)) {
            if (entry.is_regular_file()) {
                files[fs::relative(entry, dir / name)] = hash_bytes(read_file(entry));
            }
        }
        return files;
    }

    void expect_as_without_cache() const {
        ASSERT_EQ(build({"--no-cache", "-o", "fresh"}).exit_code, 0);
        EXPECT_EQ(hashes(), hashes("fresh"));
    }

    void expect_rebuilds_only_when_needed(const std::string& tool) const {
        const auto ran = [&] {
            const Outcome outcome = run({tool}, dir.path());
            EXPECT_EQ(outcome.exit_code, 0) << outcome.out << outcome.err;
            return outcome.out.find("baked 3 items") != std::string::npos;
        };
        write_file(dir / "art/chip.obj",
                   "mtllib chip.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
        edit("\"items\": {", R"("items": {"chip": {"source": "art/chip.obj"},)");
        EXPECT_TRUE(ran());
        EXPECT_FALSE(ran());
        for (const char* asset : {"set-items.glb", "orc.manifest.json", "CREDITS.md"}) {
            fs::remove(dir / "out" / asset);
            EXPECT_TRUE(ran());
            EXPECT_TRUE(exists(dir / "out" / asset)) << asset;
            EXPECT_FALSE(ran());
        }

        write_file(dir / "art/chip.mtl", "newmtl a\nKd 1 0 0\n");
        last_write_time(dir / "art",
                        last_write_time(dir / "my stamp") + std::chrono::milliseconds(1));
        EXPECT_TRUE(ran());
        EXPECT_FALSE(ran());

        write_rod(0.011);
        last_write_time(dir / kAwkwardBuffer,
                        last_write_time(dir / "my stamp") + std::chrono::milliseconds(1));
        EXPECT_TRUE(ran());
        EXPECT_FALSE(ran());
    }

    TempDir dir;
    TempDir cache;
    std::string step = "'" + haft_binary().string() + "' build --depfile d.d --stamp 'my stamp'\n";
};

TEST_F(BuildStepTest, MakeFollowsTheDepfile) {
    if (run({"make", "--version"}).exit_code != 0) {
        GTEST_SKIP() << "make is not installed";
    }
    write_file(dir / "Makefile", "my\\ stamp:\n\t" + step + "-include d.d\n");
    expect_rebuilds_only_when_needed("make");
}

TEST_F(BuildStepTest, NinjaFollowsTheDepfile) {
    if (run({"ninja", "--version"}).exit_code != 0) {
        GTEST_SKIP() << "ninja is not installed";
    }
    write_file(dir / "build.ninja", "rule haft\n  restat = 1\n  depfile = d.d\n  command = " +
                                        step + "build my$ stamp: haft\n");
    expect_rebuilds_only_when_needed("ninja");
}

TEST_F(BuildStepTest, AFailedRunLeavesNoStampOfAnEarlierOne) {
    ASSERT_EQ(build({"--stamp", "stamp"}).exit_code, 0);
    write_rod(0.04);
    EXPECT_EQ(build({"--stamp", "stamp"}).exit_code, 1);
    EXPECT_FALSE(exists(dir / "stamp"));
}

TEST_F(BuildStepTest, AStampThatWouldBreakMakeIsRefusedByName) {
    const Outcome outcome = build({"--stamp", "a=b", "--depfile", "d.d"});
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.err, HasSubstr("a=b: error"));
    EXPECT_FALSE(exists(dir / "d.d"));
}

TEST_F(BuildStepTest, AWarmRunRedoesNothingAndMendsTheOutputs) {
    const Outcome cold = build({"-v", "--depfile", "out/d.d"});
    const auto good = hashes();
    fs::remove(dir / "out/d.d");
    fs::remove(dir / "out/set-items.glb");
    write_file(dir / "out/orc.manifest.json", "{}");
    last_write_time(dir / "orc.glb", fs::file_time_type::clock::now());
    const Outcome warm = build({"-v", "--depfile", "out/d.d"});
    EXPECT_THAT(cold.err, HasSubstr("redid item rod"));
    EXPECT_THAT(warm.err, Not(HasSubstr("redid")));
    EXPECT_THAT(warm.err, Not(HasSubstr("body orc")));
    EXPECT_EQ(warm.out, cold.out);
    EXPECT_EQ(hashes(), good);
}

TEST_F(BuildStepTest, AChangeToOneItemRedoesOnlyItAndItsPairings) {
    ASSERT_EQ(build().exit_code, 0);
    edit("\"size\": 1.0", "\"size\": 0.9");
    edit("{", "{\n");
    const std::string log = build({"-v"}).err;
    for (const char* line : {"redid item wand", "redid pairing orc/wand", "reused item rod",
                             "reused pairing orc/rod", "reused body orc"}) {
        EXPECT_THAT(log, HasSubstr(line));
    }
    expect_as_without_cache();
}

TEST_F(BuildStepTest, AClipThatIsEditedToClipFailsFromTheCache) {
    ASSERT_EQ(build().exit_code, 0);
    Model orc = block_figure();
    orc.clips[0].channels = orc.clips[1].channels;
    write_file(dir / "orc.glb", formats::model_glb(orc));
    const Outcome edited = build({"-v"});
    EXPECT_EQ(edited.exit_code, 1);
    EXPECT_THAT(edited.err, HasSubstr("reused clips of orc/rod"));
    const std::string report = read_file(dir / "out/clip-report.json");
    EXPECT_EQ(build({"--no-cache"}).exit_code, 1);
    EXPECT_EQ(read_file(dir / "out/clip-report.json"), report);
}

TEST_F(BuildStepTest, ABufferThatNowClipsFailsWhateverItsTime) {
    ASSERT_EQ(build().exit_code, 0);
    const auto time = last_write_time(dir / kAwkwardBuffer);
    write_rod(0.04);
    last_write_time(dir / kAwkwardBuffer, time);
    EXPECT_EQ(build().exit_code, 1);
    EXPECT_EQ(build({"--stamp", "stamp"}).exit_code, 1);
    EXPECT_FALSE(exists(dir / "stamp"));
}

TEST_F(BuildStepTest, AMaterialFileThatAppearsIsRead) {
    write_file(dir / "chip.obj", "mtllib chip.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    edit("\"items\": {", R"("items": {"chip": {"source": "chip.obj"},)");
    ASSERT_EQ(build().exit_code, 0);
    write_file(dir / "chip.mtl", "newmtl a\nKd 1 0 0\n");
    EXPECT_THAT(build({"-v"}).err, HasSubstr("redid item chip"));
}

TEST_F(BuildStepTest, WarningsAreReplayedWhereTheTextNowIs) {
    edit("\"size\": 1.0", R"("sheet": ["nothing"])");
    ASSERT_THAT(build().err, HasSubstr("haft.json:6: warning"));
    edit("{", "{\n\n");
    const TempDir moved;
    fs::copy(dir.path(), moved.path(), fs::copy_options::recursive);
    EXPECT_THAT(build({moved.path(), "-v"}).err, Not(HasSubstr("redid")));
    const Outcome warm = build({moved.path(), "--strict"});
    EXPECT_EQ(warm.exit_code, 1);
    EXPECT_THAT(warm.err, HasSubstr((moved / "haft.json:8: warning").string()));
}

TEST_F(BuildStepTest, DamagedEntriesAreRebuilt) {
    ASSERT_EQ(build().exit_code, 0);
    bool cut = false;
    for (const auto& entry : std::vector(fs::directory_iterator(cache.path()), {})) {
        std::string bytes = read_file(entry);
        bytes[bytes.size() / 2] ^= 1;
        cut = !cut;
        write_file(entry, cut ? bytes.substr(0, 9) : bytes);
    }
    EXPECT_THAT(build({"-v"}).err, Not(HasSubstr("reused")));
    EXPECT_THAT(build({"-v"}).err, Not(HasSubstr("redid")));
    expect_as_without_cache();
}

TEST_F(BuildStepTest, WorksWithoutACache) {
    EXPECT_EQ(build({"--no-cache"}).exit_code, 0);
    EXPECT_TRUE(fs::is_empty(cache.path()));
    EXPECT_EQ(run_haft({"build", "--strict", "--cache-dir", "orc.glb/x"}, dir.path()).exit_code, 0);
    ASSERT_EQ(build().exit_code, 0);
    EXPECT_THAT(build({"-v", "--no-cache"}).err, Not(HasSubstr("reused")));
}

TEST_F(BuildStepTest, ManifestsHoldTheAssetsHashes) {
    ASSERT_EQ(build().exit_code, 0);
    const auto assets = nlohmann::json::parse(read_file(dir / "out/orc.manifest.json"))["assets"];
    for (const char* name : {"set-items.glb", "held-items.json"}) {
        EXPECT_EQ(assets.at(name), hashes().at(name));
    }
}

TEST_F(BuildStepTest, AFullDiskChangesOnlyTheReports) {
    ASSERT_EQ(build().exit_code, 0);
    auto good = hashes();
    write_rod(0.011);
    const std::string room = std::to_string(file_size(dir / "out/set-items.glb") - 1);
    const Outcome outcome = build({}, {"prlimit", "--fsize=" + room});
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.err, HasSubstr("cannot write it"));
    EXPECT_THAT(read_file(dir / "out/clip-report.json"), HasSubstr(R"("passed": false)"));
    auto left = hashes();
    for (const char* report : {"clip-report.json", "report.html"}) {
        EXPECT_NE(left[report], good[report]);
        left.erase(report);
        good.erase(report);
    }
    EXPECT_EQ(left, good);
    ASSERT_EQ(build().exit_code, 0);
    expect_as_without_cache();
}

TEST_F(BuildStepTest, AKillAtAnyMomentLeavesWholeFiles) {
    const auto start = std::chrono::steady_clock::now();
    ASSERT_EQ(build({"-o", "old"}).exit_code, 0);
    const std::chrono::duration<double> whole = std::chrono::steady_clock::now() - start;
    write_rod(0.011);
    ASSERT_EQ(build({"-o", "new", "--no-cache"}).exit_code, 0);
    auto before = hashes("old");
    auto after = hashes("new");
    for (int tenths = 1; tenths <= 12; ++tenths) {
        fs::remove_all(cache.path());
        fs::remove_all(dir / "out");
        fs::copy(dir / "old", dir / "out", fs::copy_options::recursive);
        (void)build(
            {}, {"timeout", "--foreground", "-sKILL", std::to_string(whole.count() * tenths / 10)});
        for (const auto& [name, hash] : hashes()) {
            EXPECT_TRUE(name.find(".haft-draft-") != std::string::npos || hash == before[name] ||
                        hash == after[name])
                << name;
        }
        ASSERT_EQ(build().exit_code, 0);
        EXPECT_EQ(hashes(), hashes("new"));
    }
}

TEST_F(BuildStepTest, ADeadRunsHiddenFileIsClearedAway) {
    write_file(dir / "out/.haft-draft-2000000000-0", "half");
    ASSERT_EQ(build().exit_code, 0);
    expect_as_without_cache();
}

TEST_F(BuildStepTest, TwoRunsAtOnceLeaveTheSetOfOne) {
    fs::copy(dir / "haft.json", dir / "other.json");
    edit("\"size\": 1.0", "\"size\": 0.9");
    for (int round = 0; round < 5; ++round) {
        auto other = std::async(std::launch::async, [&] { return build({"other.json"}); });
        EXPECT_EQ(build().exit_code, 0);
        EXPECT_EQ(other.get().exit_code, 0);
        ASSERT_EQ(build({"-o", "first"}).exit_code, 0);
        ASSERT_EQ(build({"other.json", "-o", "second"}).exit_code, 0);
        EXPECT_THAT(hashes(), testing::AnyOf(hashes("first"), hashes("second")));
    }
}

}  // namespace
}  // namespace haft::test
