#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/files.h"
#include "formats/gltf/container.h"
#include "formats/gltf/write/model_writer.h"
#include "formats/import/model_reader.h"
#include "geometry/animation/pose.h"
#include "tests/support/box_rig.h"
#include "tests/support/fbx_text.h"
#include "tests/support/khronos.h"
#include "tests/support/limb.h"
#include "tests/support/schema.h"
#include "tests/support/workspace.h"

namespace haft::test {
namespace {

using testing::HasSubstr;

constexpr const char* kGarmentsRecipe = R"({
  "license": {"spdx": "CC-BY-4.0", "author": "the tailor"},
  "gear": {"suit": {"skinned": true, "paint": "source",
    "pieces": {"any name": {"source": "sleeve.glb"}}}},
  "bodies": {"limb": {"source": "limb.glb"}},
  "used": [{"body": "limb", "wear": "suit"}]
})";

// The limb's mesh as a text FBX, wholly on "hip".
std::string limb_as_fbx() {
    const Mesh mesh = bare_limb().primitives[0].mesh;
    std::vector<double> points;
    std::vector<double> all;
    for (const Vec3& position : mesh.positions) {
        all.push_back(static_cast<double>(all.size()));
        points.insert(points.end(), {position.x, position.y, position.z});
    }
    std::vector<double> corners;
    for (const auto& [a, b, c] : mesh.triangles) {
        corners.insert(corners.end(), {1.0 * a, 1.0 * b, -1.0 - c});
    }
    FbxText fbx;
    const int hip = fbx.node("hip");
    fbx.node("knee", hip, {"Lcl Translation=0,0.5,0"});
    fbx.skin(
        fbx.add("Geometry", "", "Mesh", fbx.node("tube"),
                FbxText::array("Vertices", points) + FbxText::array("PolygonVertexIndex", corners)),
        hip, all);
    return fbx.text();
}

class Garments : public testing::Test {
protected:
    using Json = nlohmann::json;

    Garments() {
        write_file(dir / "limb.glb", formats::model_glb(bare_limb(), "the sculptor"));
        write_file(dir / "sleeve.glb", formats::model_glb(limb_sleeve()));
    }

    [[nodiscard]] Outcome haft(const std::vector<std::string>& arguments) const {
        write_file(dir / "haft.json", recipe.dump(1));
        return run_haft(arguments, dir.path());
    }

    void expect_refusal(const std::string& words) const {
        const Outcome outcome = haft({"bake"});
        EXPECT_EQ(outcome.exit_code, 2);
        EXPECT_THAT(outcome.err, HasSubstr(words));
    }

    [[nodiscard]] std::string text(const std::string& name) const {
        return read_file(dir / "out" / name);
    }
    [[nodiscard]] Json states() const {
        return Json::parse(text("limb.manifest.json"))["gear"]["suit"]["states"];
    }
    [[nodiscard]] Model written(const std::string& name) const {
        return formats::read_model(dir / "out" / name).model;
    }
    [[nodiscard]] Json& suit() { return recipe["gear"]["suit"]; }

    /// Each vertex of the last primitive goes where the limb's weights take it.
    static void expect_bends_with_limb(const Model& model, const std::string& knee = "knee") {
        Clip bend = bare_limb().clips[0];
        bend.channels[0].node = static_cast<int>(std::ranges::find(model.nodes, knee, &Node::name) -
                                                 model.nodes.begin());
        const Primitive& worn = model.primitives.back();
        const std::vector<Vec3> rest = posed_positions(model, worn, rest_pose(model));
        const std::vector<Vec3> bent = posed_positions(model, worn, pose_at(model, bend, 1));
        for (std::size_t at = 0; at < rest.size(); ++at) {
            // Weights are rounded to 14 bits, at 0.1 m from the knee.
            ASSERT_LT(glm::distance(bent[at], bent_with_limb(rest[at])), 1e-5) << rest[at].y;
        }
    }

    /// The copy has the sleeve, and just the triangles of the limb that the manifest does not list.
    void expect_dressed(const std::string& source) const {
        const Json state = states()["default"];
        ASSERT_EQ(state["hidden_skin"].size(), 1);
        EXPECT_EQ(state["hidden_skin"][0]["node"], "tube");
        const Mesh bare = formats::read_model(dir / source).model.primitives[0].mesh;
        std::vector<bool> is_hidden(bare.triangles.size());
        for (const Json& run : state["hidden_skin"][0]["triangles"]) {
            std::fill_n(is_hidden.begin() + run[0].get<int>(), run[1].get<int>(), true);
        }
        const Model dressed = written(state["dressed"]);
        ASSERT_EQ(dressed.primitives.size(), 2);
        const Mesh& skin = dressed.primitives[0].mesh;
        ASSERT_EQ(std::ssize(skin.triangles), std::ranges::count(is_hidden, false));
        auto left = skin.triangles.begin();
        for (std::size_t at = 0; at < is_hidden.size(); ++at) {
            if (!is_hidden[at]) {
                ASSERT_LT(glm::distance(skin.positions[(*left++)[0]],
                                        bare.positions[bare.triangles[at][0]]),
                          1e-6);
            }
        }
        expect_bends_with_limb(dressed);
        EXPECT_TRUE(validate_glb(dir / "out" / state["dressed"].get<std::string>()));
    }

    TempDir dir;
    Json recipe = Json::parse(kGarmentsRecipe);
};

TEST_F(Garments, AreSkinnedToTheBodyBesideRigidPiecesInEachState) {
    write_file(dir / "cap.glb",
               formats::model_glb(
                   {.nodes = {{"cap"}},
                    .primitives = {{.node = 0, .mesh = box_mesh({-0.06, 0, -0.06}, Vec3(0.06))}}}));
    suit()["pieces"]["top"] = {{"source", "cap.glb"}, {"skinned", false}};
    suit()["finish"] = {{"wear", true}, {"texture_size", 64}};
    suit()["states"] = Json::parse(R"({"peak": {}, "bare": {"missing": "any name"},
        "slipped": {"missing": "top", "loose": {"any name": {"translation": [0, -0.002, 0]}}}})");
    recipe["bodies"]["limb"]["sockets"] = Json::parse(
        R"({"top": {"bone": "knee", "mount": true, "frame": {"origin": [0, 0.5, 0]}}})");

    const Outcome outcome = haft({"build"});

    ASSERT_EQ(outcome.exit_code, 0) << outcome.out << outcome.err;
    EXPECT_EQ(schema_faults("recipe", recipe.dump()), "");
    EXPECT_EQ(schema_faults("manifest", text("limb.manifest.json")), "");
    EXPECT_EQ(schema_faults("held-items", text("held-items.json")), "");
    EXPECT_TRUE(validate_glb(dir / "out/limb.suit.peak.merged.glb"));
    const Model merged = written("limb.suit.peak.merged.glb");
    expect_bends_with_limb(merged);
    EXPECT_EQ(merged.primitives[0].mesh.triangles.size(), 32 * 24 + 12);
    EXPECT_FALSE(merged.primitives[0].mesh.uvs.empty());
    EXPECT_THAT(merged.notice, HasSubstr("the tailor"));
    EXPECT_EQ(
        states()["peak"]["garments"],
        Json::parse(R"({"any name": {"refit": false, "first_triangle": 0, "triangles": 768}})"));
    EXPECT_EQ(states()["peak"]["pieces"].size(), 1);
    EXPECT_FALSE(states()["bare"].contains("garments"));
    EXPECT_NEAR(bounds(written("limb.suit.slipped.merged.glb").primitives[0].mesh.positions).min.y,
                0.098, 1e-6);
}

TEST_F(Garments, AreMattInTheirSourcesColours) {
    const auto metal = [&] {
        EXPECT_EQ(haft({"bake"}).exit_code, 0);
        return Json::parse(formats::gltf_chunks(text("limb.suit.merged.glb"))
                               .json)["materials"][0]["pbrMetallicRoughness"]
            .value("metallicFactor", 1.0);
    };

    EXPECT_EQ(metal(), 0);
    suit()["paint"] = {{"tone", "plate"}};
    EXPECT_EQ(metal(), 1);
}

TEST_F(Garments, TakeTheBodysWeightsWhereTheyHaveNone) {
    Model plain = limb_sleeve();
    plain.skins.clear();
    plain.primitives = {{.node = 2, .mesh = plain.primitives[0].mesh}};
    write_file(dir / "sleeve.glb", formats::model_glb(plain));

    ASSERT_EQ(haft({"bake"}).exit_code, 0);

    expect_bends_with_limb(written("limb.suit.merged.glb"));
}

TEST_F(Garments, BindByTheGuessThatTheErrorGives) {
    Model limb = bare_limb();
    limb.nodes[1].name = "DEF-shin";
    write_file(dir / "limb.glb", formats::model_glb(limb));

    const Outcome refused = haft({"bake"});
    ASSERT_EQ(refused.exit_code, 2);
    const std::size_t first = refused.err.find("\"bones\": {");
    ASSERT_NE(first, std::string::npos) << refused.err;
    recipe["bodies"]["limb"].update(Json::parse("{" + refused.err.substr(first) + "}"));
    recipe["bodies"]["limb"]["bones"]["kne"] = "hip";
    const Outcome bound = haft({"bake"});

    ASSERT_EQ(bound.exit_code, 0) << bound.err;
    EXPECT_THAT(bound.err,
                HasSubstr(R"(no garment that limb wears has a bone "kne"; did you mean)"));
    expect_bends_with_limb(written("limb.suit.merged.glb"), "DEF-shin");
    recipe["bodies"]["limb"]["bones"]["knee"] = "DEF-shim";
    expect_refusal(R"(did you mean "DEF-shin")");
}

TEST_F(Garments, FailWhereTheyAreNotOnTheBody) {
    Model plain = limb_sleeve();
    plain.skins.clear();
    plain.primitives = {
        {.node = 2, .mesh = transformed(plain.primitives[0].mesh, translation_matrix({1, 0, 0}))}};
    write_file(dir / "sleeve.glb", formats::model_glb(plain));
    recipe["bodies"]["limb"]["sockets"] = {{"any name", {{"bone", "hip"}, {"mount", true}}}};

    const Outcome outcome = haft({"check"});

    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_THAT(outcome.out, HasSubstr("suit/any name does not touch limb; it has no weights"));
    EXPECT_THAT(outcome.out, HasSubstr(R"(give it "skinned": false)"));
    suit()["covers"] = false;
    EXPECT_EQ(haft({"check"}).exit_code, 0);
}

TEST_F(Garments, FailWhereARigidPieceCutsThroughThem) {
    // A funnel round the limb, from 52 mm in radius to 58, where the sleeve's is 55.
    Mesh funnel = limb_tube(0.052, 0.1, 0.3, Ends::kOpen).primitives[0].mesh;
    for (Vec3& position : funnel.positions) {
        const double widening = 1 + (position.y - 0.1) / 0.2 * 6 / 52;
        position *= Vec3(widening, 1, widening);
    }
    write_file(dir / "band.glb", formats::model_glb({.nodes = {{"band"}},
                                                     .primitives = {{.node = 0, .mesh = funnel}}}));
    suit()["pieces"]["band"] = {{"source", "band.glb"}, {"skinned", false}};
    recipe["bodies"]["limb"]["sockets"]["band"] = {{"bone", "hip"}, {"mount", true}};

    const Outcome cut = haft({"check"});

    EXPECT_EQ(cut.exit_code, 1);
    EXPECT_THAT(cut.out, HasSubstr("suit/band and suit/any name cut through each other"));
    recipe["fits"]["pairings"]["limb/suit/band"]["multiplier"] = 1.1;
    EXPECT_EQ(haft({"build"}).exit_code, 0);
    EXPECT_THAT(text("limb.suit.merged.glb"), HasSubstr(R"("name":"cloth")"));
    recipe.erase("fits");
    suit()["pieces"]["band"]["touches"] = {{{"item", "suit/any name"}}};
    EXPECT_EQ(haft({"check"}).exit_code, 0);
}

TEST_F(Garments, AreWornAsInitWritesThemButNotWithTheirSidesCrossed) {
    const Model body = box_rig("hand_r", "hand_l").model;
    Model glove = body;
    Primitive& cloth = glove.primitives[0];
    cloth.mesh = box_mesh({0.69, 1.34, -0.06}, {0.81, 1.46, 0.06});
    cloth.influences.assign(cloth.mesh.positions.size(), cloth.influences.back());
    write_file(dir / "body.glb", formats::model_glb(body));
    write_file(dir / "glove.glb", formats::model_glb(glove));

    ASSERT_EQ(haft({"init", "game", "--from", "body.glb", "glove.glb"}).exit_code, 0);
    const Outcome checked = haft({"check", "game"});

    EXPECT_EQ(checked.exit_code, 0) << checked.out << checked.err;
    EXPECT_THAT(checked.out, HasSubstr("body/outfit"));
    suit()["pieces"]["any name"]["source"] = "glove.glb";
    recipe["bodies"]["limb"] = {{"source", "body.glb"}, {"bones", {{"hand_l", "hand_r"}}}};
    expect_refusal(R"("hand_l" is on the left and "hand_r" is not)");
}

TEST_F(Garments, RefuseKeysThatCannotApply) {
    suit().erase("skinned");
    expect_refusal(R"(a garment needs none, but takes "skinned": true)");
    suit()["skinned"] = true;
    suit()["size"] = 2;
    expect_refusal("has weights, so its bones place it");
    suit().erase("size");
    suit()["refit"] = true;
    suit()["skinned"] = false;
    expect_refusal("gear.suit.refit: only a garment can be refitted");
    suit().erase("refit");
    suit()["dressed"] = true;
    expect_refusal("gear.suit.dressed: no piece covers skin");
    suit()["pieces"]["any name"]["dressed"] = true;
    expect_refusal(R"(write this key beside "pieces")");
}

TEST_F(Garments, AreHitByAnItemBoneByBoneEvenAcrossShards) {
    Model still = bare_limb();
    still.clips.clear();
    write_file(dir / "limb.glb", formats::model_glb(still));
    // It is 2 mm clear of the limb's corner, and 3 mm within the sleeve's.
    write_file(dir / "rod.glb",
               formats::model_glb(
                   {.nodes = {{"rod"}},
                    .primitives = {
                        {.node = 0, .mesh = box_mesh({0.052, 0.2, -0.01}, {0.07, 0.8, 0.01})}}}));
    recipe["items"]["rod"] = {
        {"source", "rod.glb"}, {"paint", "source"}, {"check", {{"held_mm", 1}}}};
    recipe["bodies"]["limb"]["sockets"] = {{"side", {{"bone", "hip"}, {"mount", true}}}};
    recipe["used"][0]["hold"] = {{"side", "rod"}};

    ASSERT_EQ(haft({"check", "--shard", "1/1", "-o", "shard"}).exit_code, 1);
    const Outcome recorded =
        haft({"build", "--shards", "shard", "--baseline", "known.json", "--update-baseline"});

    ASSERT_EQ(recorded.exit_code, 0) << recorded.err;
    const Json report = Json::parse(text("clip-report.json"));
    std::vector<std::string> bones;
    for (const Json& finding : report["pairings"][0]["findings"]) {
        EXPECT_EQ(finding["piece"], "suit/any name");
        if (finding["kind"] == "gear") {
            EXPECT_NEAR(finding["depth_mm"].get<double>(), 3 * std::cos(kPi / 12), 1);
            bones.push_back(finding["bone"]);
        }
    }
    EXPECT_THAT(bones, testing::UnorderedElementsAre("hip", "knee"));
    EXPECT_EQ(haft({"check", "--baseline", "known.json"}).exit_code, 0);
    recipe["items"]["rod"]["touches"] = {{{"item", "suit"}, {"max_mm", 4}}};
    EXPECT_EQ(haft({"check"}).exit_code, 0);
}

TEST_F(Garments, LeaveAClipUnmendedWhereSkinShowsWithNothingToSkip) {
    write_file(dir / "sleeve.glb", formats::model_glb(limb_tube(0.045, 0.1, 0.9, Ends::kOpen)));

    const Outcome outcome = haft({"mend"});

    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_THAT(outcome.out + outcome.err, HasSubstr("skin shows: tube shows"));
    EXPECT_THAT(outcome.out + outcome.err, testing::Not(HasSubstr("skip")));
    EXPECT_EQ(schema_faults("mend-report", read_file(dir / "mends/mend-report.json")), "");
}

TEST_F(Garments, GoStaleWhenOnlyTheirWeightsChange) {
    ASSERT_EQ(haft({"build", "--cache-dir", "cache"}).exit_code, 0);
    ASSERT_EQ(haft({"status", "--cache-dir", "cache"}).exit_code, 0);
    Model sleeve = limb_sleeve();
    sleeve.primitives[0].influences[0].weight = sleeve.primitives[0].influences[1].weight = 0.5;
    write_file(dir / "sleeve.glb", formats::model_glb(sleeve));

    EXPECT_EQ(haft({"status", "--cache-dir", "cache"}).exit_code, 1);
}

TEST_F(Garments, DressACopyOfTheBodyWithoutItsHiddenSkin) {
    suit()["dressed"] = true;
    // Its one image is missing at first, and the cache must notice when it comes.
    const formats::GltfChunks chunks = formats::gltf_chunks(read_file(dir / "limb.glb"));
    Json limb = Json::parse(chunks.json);
    limb.update(Json::parse(R"({"images": [{"uri": "skin.png"}], "textures": [{"source": 0}],
        "materials": [{"emissiveTexture": {"index": 0}}]})"));
    write_file(dir / "limb.glb", formats::pack_glb(limb.dump(), chunks.binary.value_or("")));

    const Outcome outcome = haft({"build", "--cache-dir", "cache"});

    ASSERT_EQ(outcome.exit_code, 0) << outcome.out << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("goes without 1 image that cannot be found"));
    EXPECT_EQ(schema_faults("manifest", text("limb.manifest.json")), "");
    expect_dressed("limb.glb");
    const Model dressed = written("limb.suit.dressed.glb");
    EXPECT_EQ(dressed.clips.size(), 1);
    EXPECT_THAT(dressed.notice, testing::AllOf(HasSubstr("the sculptor"), HasSubstr("the tailor")));
    write_file(dir / "skin.png", "\x89PNG of skin");
    ASSERT_EQ(haft({"bake", "--cache-dir", "cache"}).exit_code, 0);
    EXPECT_THAT(text("limb.suit.dressed.glb"), HasSubstr("PNG of skin"));
}

TEST_F(Garments, DressACopyWithoutTheMeshesThatTheBodyIgnores) {
    suit()["dressed"] = true;
    Model limb = bare_limb();
    limb.nodes.push_back({"old coat"});
    limb.primitives.push_back({.node = static_cast<int>(limb.nodes.size()) - 1,
                               .mesh = box_mesh({-0.2, 0.3, -0.2}, {0.2, 0.7, 0.2})});
    write_file(dir / "limb.glb", formats::model_glb(limb));
    recipe["bodies"]["limb"]["ignore"] = "old coat";

    const Outcome outcome = haft({"bake"});

    ASSERT_EQ(outcome.exit_code, 0) << outcome.out << outcome.err;
    expect_dressed("limb.glb");
}

TEST_F(Garments, DressABodyFromFbx) {
    write_file(dir / "limb.fbx", limb_as_fbx());
    recipe["bodies"]["limb"]["source"] = "limb.fbx";
    suit()["dressed"] = true;

    const Outcome outcome = haft({"bake", "--strict"});

    ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
    expect_dressed("limb.fbx");
}

TEST(RealGarments, HaveAPauldronSeatedOverThem) {
    SKIP_WITHOUT_TEST_DATA();
    const std::filesystem::path folder = *test_data() / "data/ranger";
    auto recipe = nlohmann::json::parse(R"({
      "license": {"spdx": "CC0-1.0", "author": "Quaternius"},
      "gear": {"kit": {"paint": "source", "max_triangles": 5000,
        "pieces": {"jerkin": {"skinned": true, "refit": true}}}},
      "bodies": {"hero": {"sockets": {"shoulder_l": {"bone": "upperarm_l", "mount": true}}}},
      "used": [{"body": "hero", "wear": "kit"}]
    })");
    recipe["gear"]["kit"]["pieces"]["jerkin"]["source"] = folder / "Male_Ranger_Body.gltf";
    recipe["gear"]["kit"]["pieces"]["shoulder_l"]["source"] =
        folder / "Male_Ranger_Acc_Pauldron.gltf";
    recipe["bodies"]["hero"]["source"] = folder / "superhero.gltf";
    const TempDir dir;
    write_file(dir / "haft.json", recipe.dump(1));

    const Outcome outcome = run_haft({"fit", "--write", "--cache-dir", "cache"}, dir.path());

    EXPECT_EQ(outcome.exit_code, 0) << outcome.out << outcome.err;
    EXPECT_EQ(run_haft({"check", "--cache-dir", "cache"}, dir.path()).exit_code, 0);
}

TEST(RealGarments, PassOnAStouterBodyOnlyWhenRefitted) {
    SKIP_WITHOUT_TEST_DATA();
    const std::filesystem::path folder = *test_data() / "cases/ranger";
    auto recipe = nlohmann::json::parse(read_file(folder / "haft.json"));
    const TempDir dir;

    const Outcome fitted = run_haft({"check", folder / "haft.json", "-o", "out"}, dir.path());

    EXPECT_EQ(fitted.exit_code, 0) << fitted.out << fitted.err;

    const auto relocate = [&](nlohmann::json& path) { path = folder / path.get<std::string>(); };
    for (nlohmann::json& piece : recipe["gear"]["ranger"]["pieces"]) {
        relocate(piece["source"]);
    }
    relocate(recipe["bodies"]["hero"]["source"]);
    relocate(recipe["bodies"]["hero"]["animations"][0]);
    recipe["gear"]["ranger"]["refit"] = false;
    write_file(dir / "haft.json", recipe.dump());

    const Outcome as_made = run_haft({"check", "--fps", "1"}, dir.path());

    EXPECT_EQ(as_made.exit_code, 1) << as_made.err;
    EXPECT_THAT(as_made.out, testing::ContainsRegex("shows .* through ranger/trousers"));

    // With no boots, the folds inside their cuffs can be glimpsed.
    recipe["gear"]["ranger"]["refit"] = true;
    for (const char* piece : {"jerkin", "boots", "hood", "pauldron"}) {
        recipe["gear"]["ranger"]["pieces"].erase(piece);
    }
    write_file(dir / "haft.json", recipe.dump());
    EXPECT_EQ(run_haft({"check"}, dir.path()).exit_code, 0);
}

}  // namespace
}  // namespace haft::test
