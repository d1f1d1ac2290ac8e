#include <gmock/gmock.h>

#include <future>
#include <nlohmann/json.hpp>

#include "core/files.h"
#include "formats/gltf/write/model_writer.h"
#include "tests/support/schema.h"
#include "tests/support/workspace.h"

namespace haft::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

// One mesh of 0.2 m cubes on three bones, stacked along y: "shin" about 0, "thigh" about 0.2 and
// "head" about 1. The first two are one tube.
Model stacked_figure() {
    Model model{.nodes = {{"root"}, {"thigh", 0}, {"shin", 1}, {"head", 0}, {"slot", 0}, {"skin"}}};
    model.skins = {{{1, 2, 3}, std::vector(3, Mat4(1))}};
    Primitive skin{.node = 5, .skin = 0, .influences_per_vertex = 2};
    const auto add_tube =
        [&](const std::vector<std::pair<double, std::array<Influence, 2>>>& rings) {
            const auto first = static_cast<std::uint32_t>(skin.mesh.positions.size());
            for (const auto& [y, influences] : rings) {
                for (const Vec2& corner : {Vec2(-1, -1), Vec2(-1, 1), Vec2(1, 1), Vec2(1, -1)}) {
                    skin.mesh.positions.emplace_back(0.1 * corner.x, y, 0.1 * corner.y);
                    skin.influences.insert(skin.influences.end(), influences.begin(),
                                           influences.end());
                }
            }
            const auto top = static_cast<std::uint32_t>(skin.mesh.positions.size() - 4);
            const auto add_quad = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c,
                                      std::uint32_t d) {
                skin.mesh.triangles.insert(skin.mesh.triangles.end(), {{a, b, c}, {a, c, d}});
            };
            for (std::uint32_t at = first; at < top; ++at) {
                const std::uint32_t next = at % 4 == 3 ? at - 3 : at + 1;
                add_quad(at, next, next + 4, at + 4);
            }
            add_quad(first + 3, first + 2, first + 1, first);
            add_quad(top, top + 1, top + 2, top + 3);
        };
    add_tube({{-0.1, {{{1, 1}}}}, {0.1, {{{0, 0.5}, {1, 0.5}}}}, {0.3, {{{0, 1}}}}});
    add_tube({{0.9, {{{2, 1}}}}, {1.1, {{{2, 1}}}}});
    model.primitives = {skin};
    model.clips = {{"idle", 1, {{.node = 4, .times = {0, 1}, .values = {Vec4(0), Vec4(0)}}}}};
    return model;
}

class Baselines : public testing::Test {
protected:
    Baselines() {
        write_file(dir / "orc.glb", formats::model_glb(stacked_figure()));
        Model hat{.nodes = {{"hat"}}};
        hat.primitives = {{.node = 0, .mesh = box_mesh({-0.1, 1.2, -0.1}, {0.1, 1.3, 0.1})}};
        write_file(dir / "hat.glb", formats::model_glb(hat));
        put_prongs({{0.2, 0.04}});
    }

    /// Makes the fork of thin prongs along x, each at a y and as deep in the figure as given.
    void put_prongs(const std::vector<Vec2>& prongs) const {
        Model fork{.nodes = {{"prongs"}}, .primitives = {{.node = 0}}};
        for (const Vec2& prong : prongs) {
            append(fork.primitives[0].mesh,
                   box_mesh({0.1 - prong.y, prong.x - 0.002, -0.002}, {1, prong.x + 0.002, 0.002}));
        }
        write_file(dir / "fork.glb", formats::model_glb(fork));
    }

    std::string expect_exit(int code, std::vector<std::string> more = {}) const {
        write_file(dir / "haft.json", recipe.dump(1));
        more.insert(more.begin(), {"check", "--baseline", "known.json"});
        const Outcome outcome = run_haft(std::move(more), dir.path());
        EXPECT_EQ(outcome.exit_code, code) << outcome.out << outcome.err;
        return outcome.out + outcome.err;
    }

    void record() const { expect_exit(0, {"--update-baseline"}); }
    [[nodiscard]] std::string known() const { return read_file(dir / "known.json"); }

    TempDir dir;
    nlohmann::json recipe = nlohmann::json::parse(R"({
      "license": {"spdx": "CC0-1.0", "author": "haft contributors"},
      "items": {"fork": {"source": "fork.glb", "paint": "source"}, "hat": {"source": "hat.glb"}},
      "bodies": {"orc": {"source": "orc.glb", "sockets": {
        "right": {"bone": "slot", "mount": true}, "top": {"bone": "head", "mount": true}}}},
      "used": [{"body": "orc", "hold": {"right": "fork", "top": "hat"}}]
    })");
};

// In the first release's form, for prongs 40 mm into the thigh and 20 mm into the head.
constexpr const char* kFirstVersion = R"({
  "format": "haft-baseline",
  "version": 1,
  "pairings": {
    "orc/fork+hat": {
      "fps": null,
      "findings": [
        // The art team will bend it.
        {"clip": "idle", "socket": "right", "item": "fork", "part": "body", "piece": "skin",
         "kind": "body", "depth_mm": 40, "ranges": [[0, 1]]}
      ]
    }
  }
})";

TEST_F(Baselines, ABladeAcceptedInTheThighExcusesNoneInTheHead) {
    record();
    EXPECT_EQ(schema_faults("baseline", known()), "");
    put_prongs({{0.2, 0.04}, {1, 0.02}});
    EXPECT_THAT(expect_exit(1), HasSubstr("20 mm inside skin (head)"));
    put_prongs({{1, 0.02}});
    EXPECT_THAT(expect_exit(1), HasSubstr("new since the baseline"));
    EXPECT_EQ(schema_faults("clip-report", read_file(dir / "out/clip-report.json")), "");
}

TEST_F(Baselines, TellBonesApartInShardsThatRanWithoutOne) {
    record();
    put_prongs({{0.2, 0.04}, {1, 0.02}});
    EXPECT_EQ(run_haft({"check", "--shard", "1/1", "-o", "shards"}, dir.path()).exit_code, 1);
    const Outcome built =
        run_haft({"build", "--shards", "shards", "--baseline", "known.json"}, dir.path());
    EXPECT_EQ(built.exit_code, 1);
    EXPECT_THAT(built.out, HasSubstr("20 mm inside skin (head)"));
}

TEST_F(Baselines, AFindingMayCrossAJointButNotTravelAlongTheLimb) {
    put_prongs({{0.105, 0.04}});
    record();
    put_prongs({{0.095, 0.04}});
    EXPECT_THAT(expect_exit(0), testing::Not(HasSubstr("gone")));
    EXPECT_EQ(run_haft({"status"}, dir.path()).exit_code, 0);
    put_prongs({{0.095, 0.05}});
    EXPECT_THAT(expect_exit(1), HasSubstr("deeper than the"));
    put_prongs({{0, 0.04}});
    EXPECT_THAT(expect_exit(1), HasSubstr("(shin)"));
}

TEST_F(Baselines, TakingOffAHatKeepsTheForksFindingsAccepted) {
    record();
    recipe["used"][0]["hold"].erase("top");
    EXPECT_THAT(expect_exit(0), HasSubstr("orc/fork inherits"));
    recipe["bodies"]["elf"] = recipe["bodies"]["orc"];
    recipe["used"][0]["body"] = "elf";
    expect_exit(1);
}

TEST_F(Baselines, TheFirstVersionAcceptsAllThatItRecords) {
    write_file(dir / "known.json", kFirstVersion);
    put_prongs({{0.2, 0.04}, {1, 0.02}});
    expect_exit(0);
    recipe["used"][0]["hold"].erase("top");
    expect_exit(0);
    record();
    EXPECT_THAT(known(), testing::ContainsRegex(R"(bend it\.[^}]*"bone": "thigh")"));
    EXPECT_THAT(expect_exit(0), HasSubstr("2 accepted findings"));
}

TEST_F(Baselines, AnUpdateKeepsCommentsALinkAndTheMode) {
    record();
    std::string text = "// Top.\n" + known() + "/* The\n   end. */\n";
    text.insert(text.find('\n', text.find("\"depth_mm\"")), " // Ticket 7.");
    text.insert(text.find("    \"orc/fork+hat\""), "    // On parade.\n");
    fs::remove(dir / "known.json");
    write_file(dir / "team/known.json", text);
    const fs::perms mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
    fs::permissions(dir / "team/known.json", mode);
    fs::create_symlink("team/known.json", dir / "known.json");

    put_prongs({{0.2, 0.05}});
    record();
    EXPECT_EQ(known(), text.replace(text.find("\"depth_mm\": 40"), 14, "\"depth_mm\": 50"));
    EXPECT_TRUE(fs::is_symlink(dir / "known.json"));
    EXPECT_EQ(fs::status(dir / "known.json").permissions(), mode);

    put_prongs({{0.2, -0.05}});
    record();
    for (const char* comment : {"Top.", "On parade.", "Ticket 7.", "The\n   end."}) {
        EXPECT_THAT(known(), HasSubstr(comment));
    }
    expect_exit(0);
}

TEST_F(Baselines, ShardsThatUpdateAtOnceLoseNothing) {
    constexpr int kShards = 8;
    const nlohmann::json entry = recipe["used"][0];
    for (int shard = 0; shard < kShards; ++shard) {
        recipe["used"][shard] = entry;
        recipe["used"][shard]["name"] = "loadout" + std::to_string(shard);
    }
    write_file(dir / "haft.json", recipe.dump());
    for (int round = 0; round < 3; ++round) {
        fs::remove(dir / "known.json");
        std::vector<std::future<Outcome>> shards;
        for (int shard = 1; shard <= kShards; ++shard) {
            shards.push_back(std::async(std::launch::async, [this, index = std::to_string(shard)] {
                return run_haft({"check", "--baseline", "known.json", "--update-baseline", "-o",
                                 index, "--shard", index + "/" + std::to_string(kShards)},
                                dir.path());
            }));
        }
        for (std::future<Outcome>& shard : shards) {
            EXPECT_EQ(shard.get().exit_code, 0);
        }
        EXPECT_EQ(nlohmann::json::parse(known())["pairings"].size(), kShards);
    }
}

}  // namespace
}  // namespace haft::test
