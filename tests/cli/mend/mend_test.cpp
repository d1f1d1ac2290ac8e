#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include <glm/gtc/quaternion.hpp>

#include "asset/recipe/recipe.h"
#include "core/files.h"
#include "core/hash.h"
#include "formats/gltf/write/model_writer.h"
#include "formats/import/model_reader.h"
#include "geometry/animation/pose.h"
#include "tests/support/khronos.h"
#include "tests/support/schema.h"
#include "tests/support/workspace.h"

namespace haft::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

constexpr double kFingerRadius = 0.008;
constexpr double kPhalanxLength = 0.032;
constexpr double kHaftRadius = 0.016;
constexpr Vec3 kHaftCentre(-0.272, 1.1, 0.385);  // It stands upright, against the palm.

Channel turning(int node, const Vec3& axis, const std::vector<double>& times,
                const std::vector<double>& degrees) {
    Channel channel{node, Property::kRotation, 0, Interpolation::kLinear, times};
    for (const double angle : degrees) {
        const Quat turn = rotation_about(axis, radians(angle));
        channel.values.emplace_back(turn.x, turn.y, turn.z, turn.w);
    }
    return channel;
}

/// A skinned figure of boxes. Its forearm points along +z, and its flat hand has the palm toward +x
/// and the thumb on top. No bone's name says what it is, and the mesh shares a name with one.
Model fingered_figure() {
    Model model{.nodes = {{"b0"}}, .skins = {{}}};
    Primitive skin{.node = 0, .skin = 0, .influences_per_vertex = 1};
    std::vector<Vec3> places{Vec3(0)};
    const auto bone = [&](int parent, const Vec3& place, const Vec3& low, const Vec3& high) {
        const int node = static_cast<int>(model.nodes.size());
        model.nodes.push_back({"b" + std::to_string(node - 1),
                               parent,
                               {.translation = place - places[std::max(parent, 0)]}});
        places.push_back(place);
        append(skin.mesh, box_mesh(place + low, place + high));
        skin.influences.resize(skin.mesh.positions.size(),
                               {static_cast<std::uint32_t>(node - 1), 1});
        model.skins[0].joints.push_back(node);
        model.skins[0].joint_from_mesh.push_back(translation_matrix(-place));
        return node;
    };
    const int hips = bone(kNone, {0, 0.9, 0}, {-0.15, 0, -0.1}, {0.15, 0.55, 0.1});
    bone(hips, {0, 1.5, 0}, {-0.1, 0, -0.1}, {0.1, 0.2, 0.1});
    const int leg = bone(hips, {0.1, 0.85, 0}, {-0.05, -0.7, -0.05}, {0.05, 0, 0.05});
    bone(leg, {0.1, 0.05, 0}, {-0.05, -0.05, -0.05}, {0.05, 0.05, 0.15});
    const int arm = bone(hips, {-0.3, 1.4, 0}, {-0.03, -0.26, -0.03}, {0.03, 0, 0.03});
    const int forearm = bone(arm, {-0.3, 1.1, 0}, {-0.03, -0.03, 0}, {0.03, 0.03, 0.28});
    const int hand = bone(forearm, {-0.3, 1.1, 0.3}, {-0.012, -0.04, 0}, {0.012, 0.04, 0.098});
    Clip fist{.name = "fist", .duration = 1};
    for (const double y : {1.13, 1.11, 1.09, 1.07, 1.155}) {
        const bool is_thumb = y > 1.15;
        int node = hand;
        for (int joint = 0; joint < 3; ++joint) {
            node = bone(
                node,
                {is_thumb ? -0.285 : -0.3, y, (is_thumb ? 0.305 : 0.4) + joint * kPhalanxLength},
                {-kFingerRadius, -kFingerRadius, 0},
                {kFingerRadius, kFingerRadius, kPhalanxLength});
            if (!is_thumb) {
                fist.channels.push_back(turning(node, {0, 1, 0}, {0, 1}, {95, 95}));
            }
        }
    }
    skin.morph_targets = {std::vector<Vec3>(skin.mesh.positions.size(), {0, 0.001, 0})};
    model.nodes[0].morph_weights = {0};
    model.primitives = {skin};
    model.clips = {
        {"open", 1, {turning(forearm, {1, 0, 0}, {0, 0.5, 1}, {0, 10, 0})}},
        fist,
        {"talk",
         1,
         {{0, Property::kWeight, 0, Interpolation::kLinear, {0, 1}, {Vec4(0), Vec4(1)}}}},
        {"fall",
         1,
         {turning(leg, {1, 0, 0}, {0, 0.5, 1}, {0, 0, 60}),
          {hips,
           Property::kTranslation,
           0,
           Interpolation::kLinear,
           {0, 1},
           {{0, 0.9, 0, 0}, {0, -0.1, 0, 0}}}}}};
    return model;
}

Model round_haft(double radius) {
    constexpr std::uint32_t kSides = 16;
    Mesh mesh;
    for (std::uint32_t side = 0; side < kSides; ++side) {
        const double angle = 2 * kPi * side / kSides;
        const std::uint32_t at = 2 * side;
        const std::uint32_t next = (at + 2) % (2 * kSides);
        for (const double x : {-0.15, 0.3}) {
            mesh.positions.emplace_back(x, radius * std::cos(angle), radius * std::sin(angle));
        }
        mesh.triangles.insert(mesh.triangles.end(), {{at, next, at + 1}, {next, next + 1, at + 1}});
        if (side > 0 && next > 0) {
            mesh.triangles.insert(mesh.triangles.end(), {{0, next, at}, {1, at + 1, next + 1}});
        }
    }
    return {.nodes = {{"haft"}}, .primitives = {{.node = 0, .mesh = mesh}}};
}

class Mending : public testing::Test {
protected:
    Mending() {
        write_file(dir / "figure.glb", formats::model_glb(figure));
        write_file(dir / "rod.glb", formats::model_glb(round_haft(kHaftRadius)));
        save();
    }

    void save() const { write_file(dir / "haft.json", recipe.dump(1)); }

    std::string haft(int code, const std::string& line) const {
        std::vector<std::string> words;
        std::istringstream stream(line);
        for (std::string word; stream >> word;) {
            words.push_back(word);
        }
        const Outcome outcome = run_haft(words, dir.path());
        EXPECT_EQ(outcome.exit_code, code) << line << "\n" << outcome.out << outcome.err;
        return outcome.out + outcome.err;
    }

    [[nodiscard]] json read(const std::string& name) const {
        return json::parse(read_file(dir / name));
    }

    [[nodiscard]] json clip_in_report(int clip) const {
        return read("mends/mend-report.json")["pairings"][0]["clips"][clip];
    }

    [[nodiscard]] std::map<std::string, std::string> hashes(const std::string& folder) const {
        std::map<std::string, std::string> files;
        for (const auto& entry : std::filesystem::directory_iterator(dir / folder)) {
            files[entry.path().filename()] = hash_bytes(read_file(entry));
        }
        return files;
    }

    /// The middle of each outer bone of the fingers must be its own radius off the haft, give or
    /// take that radius, and each joint must have turned about its hinge alone.
    void expect_wrapped(const Model& model, int clip, double radius) const {
        const Pose pose = pose_at(model, model.clips.at(clip), 0);
        const Vec3 centre = kHaftCentre + Vec3(radius - kHaftRadius, 0, 0);
        for (int bone = 7; bone < 19; ++bone) {
            const Mat4& world =
                pose.world_from_node[index_named(model.nodes, "b" + std::to_string(bone))];
            const Vec3 middle = transform_point(world, {0, 0, kPhalanxLength / 2}) - centre;
            EXPECT_NEAR(world[1].y, 1, 1e-6) << bone;
            if (bone % 3 != 1) {
                EXPECT_NEAR(std::hypot(middle.x, middle.z), radius + kFingerRadius, kFingerRadius)
                    << bone;
            }
        }
    }

    TempDir dir;
    Model figure = fingered_figure();
    json recipe = json::parse(R"({
      "license": {"spdx": "CC0-1.0", "author": "haft contributors"},
      "items": {
        "rod": {"source": "rod.glb", "paint": [{"name": "shaft", "tone": "dark"}],
                "grip": {"from": [-0.1, 0, 0], "to": [0.1, 0, 0], "radius": 0.04}},
        "wand": {"from": "rod", "frame": {"x": "-x"}}
      },
      "bodies": {"imp": {"source": "figure.glb", "sockets": {
        "right": {"bone": "b6", "frame": {"x": "+y", "y": "+z", "origin": [0.028, 0, 0.085]}},
        "back": {"bone": "b0", "mount": true, "frame": {"origin": [0, -0.3, -0.3]}},
        "belt": {"bone": "b0", "mount": true, "frame": {"origin": [0, 0.1, 0.106]}}}}},
      "used": [{"body": "imp", "hold": {"right": ["rod", "wand"]}, "clips": ["open", "talk"]}]
    })");
};

TEST_F(Mending, OpenFingersCloseRoundTheHaftAndNothingElseMoves) {
    const std::string source = read_file(dir / "figure.glb");
    EXPECT_THAT(haft(0, "mend"), HasSubstr("0 mended, 0 clear, 0 unmended, and new fingers in 2 "
                                           "that passed; fingers closed in 2 clips"));
    EXPECT_EQ(read_file(dir / "figure.glb"), source);
    EXPECT_EQ(schema_faults("mend-report", read_file(dir / "mends/mend-report.json")), "");
    EXPECT_EQ(clip_in_report(0)["result"], "mended");
    EXPECT_EQ(clip_in_report(0)["fingers_only"], true);
    EXPECT_EQ(clip_in_report(0)["fingers"], "closed");
    EXPECT_TRUE(validate_glb(dir / "mends/imp.rod.glb"));
    const Model mends = formats::read_model(dir / "mends/imp.rod.glb").model;
    EXPECT_THAT(names_in(mends.clips), testing::ElementsAre("open", "talk"));
    expect_wrapped(mends, 0, kHaftRadius);
    const Pose after = pose_at(mends, mends.clips[0], 0.3);
    const Mat4 hand = pose_at(figure, figure.clips[0], 0.3).world_from_node[7];
    EXPECT_LT(glm::distance(after.world_from_node[index_named(mends.nodes, "b6")][3], hand[3]),
              1e-6);
    // The fingers come round the front of the haft, and the thumb round its back.
    const Vec3 thumb(
        pose_at(mends, mends.clips[0], 0).world_from_node[index_named(mends.nodes, "b21")][3]);
    EXPECT_GT(thumb.x, kHaftCentre.x);
    EXPECT_LT(thumb.z, kHaftCentre.z);
    EXPECT_EQ(std::ranges::count(mends.clips[1].channels, Property::kWeight, &Channel::property),
              1);
}

TEST_F(Mending, AFistOpensRoundAThickHaftUnlessFingersAreLeft) {
    constexpr double kThick = 0.026;
    write_file(dir / "rod.glb", formats::model_glb(round_haft(kThick)));
    recipe["bodies"]["imp"]["sockets"]["right"]["frame"]["origin"][0] = 0.012 + kThick;
    recipe["used"][0] =
        json::parse(R"({"body": "imp", "hold": {"right": "rod"}, "clips": "fist"})");
    save();
    haft(0, "mend --pictures");
    EXPECT_EQ(clip_in_report(0)["fingers"], "opened");
    EXPECT_TRUE(exists(dir / "mends/pictures/imp.rod.fist.png"));
    EXPECT_THAT(read_file(dir / "mends/imp.rod.glb"), Not(HasSubstr("meshes")));
    expect_wrapped(formats::read_model(dir / "mends/imp.rod.glb").model, 0, kThick);

    haft(0, "mend --no-fingers");
    EXPECT_EQ(clip_in_report(0)["result"], "clear");
    EXPECT_FALSE(exists(dir / "mends/imp.rod.glb"));
    EXPECT_FALSE(exists(dir / "mends/pictures/imp.rod.fist.png"));
}

TEST_F(Mending, FingersLetGoGentlyOnceTheItemIsThrown) {
    recipe["used"][0]["clips"] = json::parse(R"([{"name": "open", "to": 0.3}])");
    save();
    haft(0, "mend --only rod");
    const Model mends = formats::read_model(dir / "mends/imp.rod.glb").model;
    expect_wrapped(mends, 0, kHaftRadius);
    for (const Channel& channel : mends.clips[0].channels) {
        EXPECT_NEAR(std::abs(sample(channel, 1).w), 1, 1e-6);
        for (int step = 0; step < 100; ++step) {
            const double cosine =
                glm::dot(sample(channel, step / 100.0), sample(channel, (step + 1) / 100.0));
            EXPECT_LE(100 * degrees(2 * std::acos(std::min(1.0, std::abs(cosine)))), 360);
        }
    }
}

TEST_F(Mending, TheFileLoadsAsABodysAnimationsAndInThreeJs) {
    haft(0, "mend --only rod");
    recipe["bodies"]["imp"]["animations"] = "mends/imp.rod.glb";
    recipe["used"][0]["clips"] = "imp.rod|*";
    save();
    EXPECT_THAT(haft(0, "check --strict -v"), HasSubstr("imp/rod: passed in 2 clips"));
    if (!exists(source_dir() / "tests/node_modules/three")) {
        GTEST_SKIP() << "run `scripts/setup node` to install three.js";
    }
    figure.nodes[0].name = "skin";  // three.js numbers a name that is taken.
    write_file(dir / "figure.glb", formats::model_glb(figure));
    const Outcome played = run({"node", source_dir() / "tests/support/three_clip.mjs", "figure.glb",
                                "open", "0", "mends/imp.rod.glb"},
                               dir.path());
    ASSERT_EQ(played.exit_code, 0) << played.err;
    double reach = 0;
    for (const json& vertex : json::parse(played.out).at("skin").get<std::vector<json>>()) {
        reach = std::max(reach, vertex[2].get<double>());
    }
    EXPECT_LT(reach, 0.4 + 1.5 * kPhalanxLength);  // Straight fingers reach three bones past 0.4.
}

TEST_F(Mending, WrittenMendsArePlayedShippedAndWatched) {
    haft(0, "build");
    const json before = read("out/imp.manifest.json")["pairings"]["imp/rod"];
    haft(0, "preview haft.json imp/rod -o before.glb");
    EXPECT_THAT(haft(0, "mend --write"), HasSubstr(R"(wrote "mends": "mends")"));
    EXPECT_EQ(schema_faults("recipe", read_file(dir / "haft.json")), "");
    EXPECT_THAT(haft(1, "status"), HasSubstr("changed since"));

    haft(0, "build --depfile out.d");
    haft(0, "status");
    EXPECT_EQ(schema_faults("manifest", read_file(dir / "out/imp.manifest.json")), "");
    const json after = read("out/imp.manifest.json")["pairings"]["imp/rod"];
    EXPECT_EQ(after["mends"],
              json::parse(R"({"file": "imp.rod.mended.glb", "clips": ["open", "talk"]})"));
    EXPECT_NE(after["hashes"]["clips"], before["hashes"]["clips"]);
    EXPECT_EQ(read_file(dir / "out/imp.rod.mended.glb"), read_file(dir / "mends/imp.rod.glb"));
    EXPECT_THAT(read_file(dir / "out.d"),
                testing::AllOf(HasSubstr("mends/imp.rod.glb"), HasSubstr("mend-report.json")));
    haft(0, "preview haft.json imp/rod -o after.glb");
    expect_wrapped(formats::read_model(dir / "after.glb").model, 0, kHaftRadius);

    save();  // Without "mends".
    haft(0, "build");
    EXPECT_FALSE(exists(dir / "out/imp.rod.mended.glb"));
}

TEST_F(Mending, ShardsPlayAndShipTheMends) {
    haft(0, "mend --write");
    haft(0, "check --shard 1/2 -o parts/one");
    haft(0, "check --shard 2/2 -o parts/two");
    haft(0, "build --shards parts");
    EXPECT_EQ(read_file(dir / "out/imp.wand.mended.glb"), read_file(dir / "mends/imp.wand.glb"));

    figure.clips[0].channels[0].times[1] = 0.4;
    write_file(dir / "figure.glb", formats::model_glb(figure));
    EXPECT_THAT(haft(1, "check --shard 1/2 -o parts/one"), HasSubstr("run haft mend"));
}

TEST_F(Mending, AChangedClipOrFileFailsThePairingUntilItIsMendedAgain) {
    haft(0, "mend --write");
    haft(0, "check");
    figure.clips[3].channels.pop_back();  // One that is not mended.
    write_file(dir / "figure.glb", formats::model_glb(figure));
    haft(0, "check");
    figure.clips[0].channels[0].times[1] = 0.4;
    write_file(dir / "figure.glb", formats::model_glb(figure));
    EXPECT_THAT(haft(1, "check"),
                HasSubstr(R"("open" has changed since it was mended; run haft mend)"));
    haft(0, "bake");
    EXPECT_FALSE(exists(dir / "out/imp.rod.mended.glb"));
    EXPECT_THAT(read_file(dir / "out/imp.manifest.json"), testing::Not(HasSubstr("mended.glb")));
    EXPECT_THAT(haft(0, "mend"), HasSubstr("2 clips unchanged"));
    haft(0, "check");

    std::string bytes = read_file(dir / "mends/imp.rod.glb");
    bytes[bytes.size() - 3] ^= 1;
    write_file(dir / "mends/imp.rod.glb", bytes);
    EXPECT_THAT(haft(1, "check"), HasSubstr("not the file that haft mend proved"));
    std::filesystem::remove(dir / "mends/imp.rod.glb");
    EXPECT_THAT(haft(1, "build"), HasSubstr("the file is missing"));
    haft(0, "mend");
    haft(0, "check");
    std::filesystem::remove(dir / "mends/mend-report.json");
    EXPECT_THAT(haft(2, "check"), HasSubstr("run haft mend"));
}

TEST_F(Mending, GivesTheSameBytesHoweverItGetsThere) {
    haft(0, "mend -o whole -j1 --no-cache");
    const json all = recipe;
    recipe["used"][0]["clips"] = "talk";
    save();
    haft(0, "mend -j2");
    recipe = all;
    save();
    haft(0, "mend --only wand --no-cache");
    EXPECT_EQ(read("mends/mend-report.json")["pairings"][0]["clips"].size(), 1U);
    EXPECT_THAT(haft(0, "mend --no-cache"), HasSubstr("3 clips unchanged"));
    EXPECT_EQ(hashes("mends"), hashes("whole"));
    EXPECT_THAT(haft(0, "mend --no-cache"), HasSubstr("4 clips unchanged"));

    recipe["mend"]["max_turn"] = 30;
    save();
    EXPECT_THAT(haft(0, "mend"), Not(HasSubstr("unchanged")));
    recipe["mend"]["max_turn"] = 0;
    save();
    EXPECT_THAT(haft(2, "mend"), HasSubstr("mend.max_turn"));
}

TEST_F(Mending, NeverReplacesOrRemovesAnotherProgramsFile) {
    for (const char* name : {"imp.rod.glb", "mend-report.json"}) {
        write_file(dir / "mends" / name, R"({"mine": true})");
        EXPECT_THAT(haft(2, "mend"), HasSubstr("haft did not write this file"));
        EXPECT_EQ(hashes("mends").size(), 1U);
        std::filesystem::remove(dir / "mends" / name);
    }
    haft(0, "mend");
    write_file(dir / "mends/imp.wand.glb", "an animator's own");
    recipe["used"][0]["hold"]["right"] = "rod";
    save();
    haft(0, "mend");
    EXPECT_EQ(read_file(dir / "mends/imp.wand.glb"), "an animator's own");
}

TEST_F(Mending, KeepsAnotherRecipesMendsInTheSameFolder) {
    recipe["used"][0]["hold"]["right"] = "wand";
    write_file(dir / "other.json", recipe.dump());
    haft(0, "mend other.json --write");
    const std::string theirs = read_file(dir / "mends/imp.wand.glb");
    recipe["used"][0]["hold"]["right"] = "rod";
    save();

    EXPECT_THAT(haft(0, "mend"), HasSubstr("delete any that no recipe uses: imp.wand.glb"));

    EXPECT_EQ(read_file(dir / "mends/imp.wand.glb"), theirs);
    const auto before = hashes("mends");
    EXPECT_THAT(haft(0, "mend other.json"), HasSubstr("2 clips unchanged"));
    EXPECT_EQ(hashes("mends"), before);
    std::filesystem::remove(dir / "mends/imp.wand.glb");
    haft(0, "mend");
    EXPECT_EQ(read("mends/mend-report.json")["pairings"].size(), 1U);
}

// The rod on the belt is 10 mm into the hips at all times. In the fall, the leg swings back through
// the wand, which it reaches after 0.5 s. No arm moves either.
TEST_F(Mending, ItsAdviceCanBePastedToAGreenBuild) {
    recipe["used"] = json::parse(R"([{"body": "imp", "hold": {"belt": "rod", "back": "wand"}}])");
    save();
    std::vector<std::string> causes;
    for (int round = 0; round < 2; ++round) {
        const std::string printed = haft(1, "mend --write");
        causes.push_back(clip_in_report(3)["advice"]["cause"]);
        EXPECT_EQ(schema_faults("mend-report", read_file(dir / "mends/mend-report.json")), "");
        const std::size_t first = printed.find('\n', printed.find("in used[0]"));
        std::string text = read_file(dir / "haft.json");
        text.insert(text.rfind(R"("body")"),
                    printed.substr(first, printed.find("\n\n", first) - first));
        write_file(dir / "haft.json", text);
    }
    EXPECT_THAT(causes, testing::ElementsAre("touches", "stow"));
    EXPECT_NEAR(clip_in_report(3)["advice"]["keep"][0]["to"].get<double>(), 0.85, 0.1);
    haft(0, "mend");
    EXPECT_THAT(haft(0, "mend"), HasSubstr("4 clips unchanged"));  // One of them is a range.
    haft(0, "build --strict");
}

// The fist is 1.1 m up, and the pole reaches 1.14 m below it.
TEST_F(Mending, AGapIsToldInTheWordsOfTheCheck) {
    Model pole = round_haft(kHaftRadius);
    for (Vec3& point : pole.primitives[0].mesh.positions) {
        point.x = point.x < 0 ? -1.14 : point.x;
    }
    write_file(dir / "rod.glb", formats::model_glb(pole));
    recipe["check"]["ground_mm"] = 20;
    recipe["used"][0] =
        json::parse(R"({"body": "imp", "hold": {"right": "rod"}, "clips": "talk"})");
    save();
    for (int run = 0; run < 2; ++run) {  // The second reads it from the report.
        EXPECT_THAT(haft(0, "mend -v"), HasSubstr(R"("talk": was 40 mm under the ground;)"));
    }
    EXPECT_EQ(schema_faults("mend-report", read_file(dir / "mends/mend-report.json")), "");
}

TEST_F(Mending, ClothThatIsInTheWayIsNamedAsASheet) {
    figure.nodes.push_back({"Imp_Cape"});
    figure.primitives.push_back({.node = static_cast<int>(figure.nodes.size()) - 1,
                                 .mesh = box_mesh({0.1, 0.5, -0.35}, {0.2, 0.7, -0.25})});
    write_file(dir / "figure.glb", formats::model_glb(figure));
    recipe["used"][0] = json::parse(R"({"body": "imp", "hold": {"back": "rod"}, "clips": "talk"})");
    save();
    EXPECT_THAT(haft(1, "mend -v"),
                HasSubstr(R"(simulates Imp_Cape, list it under the body's "sheet")"));
}

// Arms, on a body from an FBX with a unit and on one with borrowed clips.
TEST_F(Mending, RealArmsAreMendedAndTheirFilesPassTheCheck) {
    SKIP_WITHOUT_TEST_DATA();
    recipe = json::parse(read_file(*test_data() / "cases/armoury.json"));
    recipe["bodies"]["mannequin"]["animations"] =
        (*test_data() / "data/mannequin/UAL-3clips.fbx").string();
    for (const char* section : {"items", "bodies"}) {
        for (json& entry : recipe[section]) {
            entry["source"] =
                (*test_data() / "cases" / entry["source"].get<std::string>()).string();
        }
    }
    recipe["used"] =
        json::parse(R"([{"body": "squire", "hold": {"hand_r": "longsword"}, "clips": "Idle"},
        {"body": "mannequin", "hold": {"hand_r": "longsword"}, "clips": "Jog_Fwd_Loop"}])");
    save();
    haft(1, "check");
    haft(0, "mend --write");
    EXPECT_GT(clip_in_report(0)["depth_before_mm"], 4);
    EXPECT_FALSE(clip_in_report(0)["turns"].empty());
    EXPECT_EQ(clip_in_report(0)["fingers_only"], false);
    haft(0, "check");
    for (const std::string body : {"squire", "mannequin"}) {
        EXPECT_TRUE(validate_glb(dir / ("mends/" + body + ".longsword.glb")));
        recipe["bodies"][body]["animations"] = "mends/" + body + ".longsword.glb";
        recipe["used"][body == "squire" ? 0 : 1]["clips"] = body + ".longsword|*";
    }
    save();
    haft(0, "check");
}

}  // namespace
}  // namespace haft::test
