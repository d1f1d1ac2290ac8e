#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <set>

#include "formats/image/png.h"
#include "formats/image/texture.h"
#include "formats/import/model_reader.h"
#include "geometry/image/texture.h"
#include "tests/cli/finish_project.h"
#include "tests/support/glow_measures.h"
#include "tests/support/khronos.h"
#include "tests/support/schema.h"

namespace haft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::Not;

using FinishFiles = FinishProject;
using FinishWear = FinishProject;
using FinishGlow = FinishProject;

const nlohmann::json& only_primitive(const MinimalLoader& glb, std::size_t mesh) {
    const nlohmann::json& primitives = glb.json.at("meshes").at(mesh).at("primitives");
    EXPECT_EQ(primitives.size(), 1);
    return primitives.at(0);
}

std::vector<float> loaded_corners(const MinimalLoader& glb, std::size_t mesh) {
    const nlohmann::json& primitive = only_primitive(glb, mesh);
    const auto positions = glb.numbers<float>(primitive["attributes"].at("POSITION"));
    std::vector<float> corners;
    for (const std::size_t vertex : glb.numbers<std::uint16_t>(primitive.at("indices"))) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            corners.push_back(positions.at(3 * vertex + axis));
        }
    }
    return corners;
}

// By mesh, as a viewer that follows KHR_materials_variants shows them. "" chooses no variant.
std::vector<std::string> shown_materials(const MinimalLoader& glb, const std::string& state = "") {
    using Pointer = nlohmann::json::json_pointer;
    std::vector<std::string> names;
    for (std::size_t mesh = 0; mesh < glb.json.at("meshes").size(); ++mesh) {
        const nlohmann::json& primitive = only_primitive(glb, mesh);
        std::size_t material = primitive.at("material");
        for (const auto& mapping : primitive.value(
                 Pointer("/extensions/KHR_materials_variants/mappings"), nlohmann::json::array())) {
            for (const std::size_t variant : mapping.at("variants")) {
                if (glb.json.at(Pointer("/extensions/KHR_materials_variants/variants"))
                        .at(variant)
                        .at("name") == state) {
                    material = mapping.at("material");
                }
            }
        }
        names.push_back(glb.json["materials"].at(material).at("name"));
    }
    return names;
}

// Each clip as fractions of its material's strength, by the name of the material that it points to.
std::map<std::string, PlayedGlow> glow_clips_in(const MinimalLoader& glb) {
    std::map<std::string, PlayedGlow> clips;
    for (const auto& clip : glb.json.value("animations", nlohmann::json::array())) {
        const nlohmann::json::json_pointer pointer(
            clip["channels"][0]["target"]["extensions"]["KHR_animation_pointer"]["pointer"]
                .get<std::string>());
        EXPECT_EQ(pointer.back(), "emissiveStrength");
        const nlohmann::json& sampler = clip["samplers"][0];
        EXPECT_EQ(sampler.at("interpolation"), "LINEAR");
        const auto times = glb.numbers<float>(sampler.at("input"));
        PlayedGlow glow{{times.begin(), times.end()}, {}};
        for (const float strength : glb.numbers<float>(sampler.at("output"))) {
            glow.levels.push_back(strength / glb.json.at(pointer).get<float>());
        }
        const std::string material =
            glb.json.at(pointer.parent_pointer().parent_pointer().parent_pointer()).at("name");
        EXPECT_TRUE(clips.emplace(material, glow).second) << material << " has two clips";
    }
    return clips;
}

TEST_F(FinishFiles, KeepThePlainLayoutWhereNoneIsAskedFor) {
    recipe["items"] = {{"stick", recipe["items"]["stick"]}};
    recipe["used"] = recipe["used"][1];
    ASSERT_TRUE(bake());
    const std::string bytes = text("set-items.glb");
    const MinimalLoader plain(bytes);
    Json layout = plain.json;
    for (const char* key : {"asset", "accessors"}) {
        layout.erase(key);
    }
    layout["materials"][0].erase("extensions");
    // A box has 24 vertices and 36 indices.
    EXPECT_EQ(layout, Json::parse(R"({
      "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"name": "stick", "mesh": 0}],
      "meshes": [{"name": "stick", "primitives": [
        {"attributes": {"POSITION": 0, "NORMAL": 1, "COLOR_0": 3}, "indices": 2, "material": 0}]}],
      "materials": [{"name": "mythril",
        "pbrMetallicRoughness": {"metallicFactor": 1, "roughnessFactor": 0.16}}],
      "extensionsUsed": ["KHR_materials_iridescence"],
      "bufferViews": [{"buffer": 0, "byteOffset": 0, "byteLength": 288, "target": 34962},
        {"buffer": 0, "byteOffset": 288, "byteLength": 288, "target": 34962},
        {"buffer": 0, "byteOffset": 576, "byteLength": 72, "target": 34963},
        {"buffer": 0, "byteOffset": 648, "byteLength": 96, "target": 34962}],
      "buffers": [{"byteLength": 744}]})"));
    EXPECT_LT(bytes.find(R"("materials")"), bytes.find(R"("bufferViews")"));
    EXPECT_FALSE(output("held-items.json")["items"]["stick"].contains("states"));

    for (const char* finish : {"false", "{}", R"({"veins": false, "wear": false})"}) {
        recipe["items"]["stick"]["finish"] = nlohmann::ordered_json::parse(finish);
        ASSERT_TRUE(bake({"--wear-files"}));
        EXPECT_TRUE(text("set-items.glb") == bytes) << finish;
    }
}

TEST_F(FinishFiles, GiveTheMinimalLoaderTheSameTriangles) {
    ASSERT_TRUE(bake());
    const MinimalLoader finished = glb("set-items.glb");
    for (auto& item : recipe["items"]) {
        item.erase("finish");
    }
    recipe["items"]["wand"]["paint"][0] = {{"when", {{"node", "stone"}}}, {"tone", "#00ffc0"}};
    recipe["items"]["lamp"]["paint"].erase("gem");
    ASSERT_TRUE(bake());
    const MinimalLoader plain = glb("set-items.glb");
    ASSERT_FALSE(plain.json.contains("images"));

    EXPECT_EQ(finished.json["nodes"], plain.json["nodes"]);
    for (std::size_t mesh = 0; mesh < 4; ++mesh) {
        EXPECT_EQ(loaded_corners(finished, mesh), loaded_corners(plain, mesh));
        const Json& attributes = only_primitive(finished, mesh)["attributes"];
        const std::size_t vertices = finished.numbers<float>(attributes["POSITION"]).size() / 3;
        EXPECT_EQ(finished.numbers<float>(attributes["NORMAL"]).size(), 3 * vertices);
        EXPECT_EQ(finished.numbers<std::uint8_t>(attributes["COLOR_0"]).size(), 4 * vertices);
        EXPECT_EQ(attributes.contains("TEXCOORD_0"), mesh > 0);
    }
    EXPECT_FALSE(finished.json.contains("extensionsRequired"));
}

TEST_F(FinishFiles, PassTheValidatorAndTheSchemas) {
    recipe["wear_files"] = true;
    ASSERT_TRUE(bake());
    const auto models = files(".glb");
    EXPECT_EQ(models.size(), 12);
    for (const auto& [name, hash] : models) {
        EXPECT_TRUE(validate_glb(dir / "out" / name)) << name;
        EXPECT_FALSE(formats::read_model(dir / "out" / name).model.primitives.empty()) << name;
    }
    EXPECT_EQ(schema_faults("recipe", recipe.dump()), "");
    EXPECT_EQ(schema_faults("held-items", text("held-items.json")), "");
    EXPECT_EQ(schema_faults("manifest", text("orc.manifest.json")), "");
}

TEST_F(FinishFiles, AreTheSameAtAnyJobsAndFromTheCache) {
    ASSERT_TRUE(bake({"--wear-files", "--no-cache", "--jobs", "1", "-o", "one"}));
    ASSERT_TRUE(bake({"--jobs", "4", "-o", "first"}));
    ASSERT_TRUE(bake({"--wear-files"}));
    EXPECT_EQ(files(""), files("", "one"));
}

TEST_F(FinishFiles, AChangeOfFinishRedoesOnlyThatItemsTextures) {
    ASSERT_EQ(haft({"build"}).exit_code, 0);
    const std::string before = text("set-items.glb");
    recipe["items"]["wand"]["finish"]["texture_size"] = 128;
    recipe["items"]["wand"]["paint"][0]["gem"]["energy"] = 2;
    const std::string log = haft({"build", "-v"}).err;
    for (const char* line :
         {"redid the finish of wand", "reused the finish of club", "reused the finish of kit",
          "reused item wand", "reused pairing orc/wand"}) {
        EXPECT_THAT(log, HasSubstr(line));
    }
    EXPECT_THAT(log, Not(HasSubstr("redid item")));
    EXPECT_THAT(log, Not(HasSubstr("redid pairing")));
    EXPECT_FALSE(text("set-items.glb") == before);
    EXPECT_THAT(haft({"check", "-v"}).err, Not(HasSubstr("the finish of")));
}

TEST_F(FinishFiles, BadKeysSayWhereAndWhatToWrite) {
    const auto good = recipe;
    for (const auto& [pointer, value, message] : std::vector<std::array<std::string, 3>>{
             {"/finish", "true", R"(finish: must be an object like {"veins": true)"},
             {"/finish/vains", "true", R"(did you mean "veins"?)"},
             {"/finish/faces", R"("sword")", R"(faces: must be "shield" or "book")"},
             {"/finish/texture_size", "100", "texture_size: must be a power of two from 64"},
             {"/finish/wear", R"(["decade"])", R"(no standard state "decade")"},
             {"/finish/wear", R"(["peak", "peak"])", "already in the list"},
             {"/finish/wear", R"({"old": {"worn": 2}})", "wear.old.worn: must be from 0 to 1"},
             {"/finish/wear", R"({"old": {"glow": "flash"}})", R"("breath", "fade" or "pulse")"},
             {"/paint/0/gem/depth", "1.5", "gem.depth: must be from 0 to 1"},
             {"/paint/0/gem/energy", "0", "gem.energy: must be"},
             {"/paint/0/gem/colour", R"("dark")", R"(did you mean "color"?)"}}) {
        SCOPED_TRACE(testing::Message() << pointer << " " << value);
        recipe = good;
        recipe["items"]["wand"][nlohmann::ordered_json::json_pointer(pointer)] =
            nlohmann::ordered_json::parse(value);
        const Outcome outcome = haft({"bake"});
        EXPECT_EQ(outcome.exit_code, 2);
        EXPECT_THAT(outcome.err, testing::ContainsRegex("haft.json:[0-9]+: error: items.wand"));
        EXPECT_THAT(outcome.err, HasSubstr(message));
        EXPECT_NE(schema_faults("recipe", recipe.dump()), "");
    }
    EXPECT_FALSE(exists(dir / "out"));
}

TEST_F(FinishWear, ItemsWithDifferentStatesShareOneFile) {
    ASSERT_TRUE(bake());
    const MinimalLoader items = glb("set-items.glb");
    EXPECT_THAT(shown_materials(items),
                ElementsAre("mythril", "wand.peak", "club.chipped", "lamp"));
    EXPECT_THAT(shown_materials(items, "declining"),
                ElementsAre("mythril", "wand.declining", "club.chipped", "lamp"));
    EXPECT_THAT(shown_materials(items, "decayed"),
                ElementsAre("mythril", "wand.decayed", "club.decayed", "lamp"));
    const Json table = output("held-items.json");
    EXPECT_EQ(table["items"]["club"]["states"], Json::array({"chipped", "decayed"}));
    EXPECT_EQ(table["gear"]["kit"]["states"], Json::array({"peak", "declining", "decayed"}));
    EXPECT_FALSE(table["items"]["lamp"].contains("states"));
    EXPECT_FALSE(table.contains("wear_files"));
}

TEST_F(FinishWear, MergedGearShowsTheLookOfItsStatesName) {
    ASSERT_TRUE(bake());
    const MinimalLoader decayed = glb("orc.kit.decayed.merged.glb");
    EXPECT_THAT(shown_materials(decayed), ElementsAre("kit.decayed"));
    EXPECT_THAT(shown_materials(decayed, "peak"), ElementsAre("kit.decayed"));
    EXPECT_THAT(shown_materials(glb("orc.kit.muddy.merged.glb")), ElementsAre("kit.peak"));
    EXPECT_THAT(shown_materials(glb("kit.gear.glb"), "decayed"),
                ElementsAre("kit.decayed", "kit.decayed"));
}

TEST_F(FinishWear, WritesOneFileAStateWithNoVariants) {
    ASSERT_EQ(haft({"build", "--wear-files"}).exit_code, 0);
    const Json table = output("held-items.json");
    EXPECT_EQ(table["wear_files"].size(), 4);
    const auto expect_as_variants = [&](const Json& by_state, const std::string& whole) {
        for (const auto& entry : by_state.items()) {
            const MinimalLoader alone = glb(entry.value());
            EXPECT_THAT(alone.json.dump(), Not(HasSubstr("KHR_materials_variants")));
            const auto shown = shown_materials(alone);
            EXPECT_EQ(shown, shown_materials(glb(whole), entry.key()));
            EXPECT_EQ(alone.json["materials"].size(), std::set(shown.begin(), shown.end()).size());
        }
    };
    expect_as_variants(table["wear_files"], "set-items.glb");
    expect_as_variants(table["gear"]["kit"]["wear_files"], "kit.gear.glb");
    EXPECT_THAT(glow_clips_in(glb("set-items.decayed.glb")),
                ElementsAre(Key("lamp"), Key("wand.decayed")));
    const Json states = output("orc.manifest.json")["gear"]["kit"]["states"];
    EXPECT_EQ(states["decayed"].at("file"), "kit.decayed.gear.glb");
    EXPECT_FALSE(states["muddy"].contains("file"));
}

TEST_F(FinishWear, SaysWhereFilesWouldCollideOrThereAreNone) {
    recipe["gear"]["kit.peak"] = nlohmann::ordered_json(recipe["gear"]["kit"]);
    const Outcome collision = haft({"bake", "--wear-files"});
    EXPECT_EQ(collision.exit_code, 2);
    EXPECT_THAT(collision.err, HasSubstr("kit.peak.gear.glb: error: two outputs would share"));

    recipe["items"] = {{"stick", recipe["items"]["stick"]}};
    recipe.erase("gear");
    recipe.erase("used");
    EXPECT_THAT(haft({"bake", "--wear-files"}).err,
                HasSubstr("--wear-files: nothing has states of wear"));
    recipe["wear_files"] = true;
    EXPECT_THAT(haft({"bake"}).err,
                testing::ContainsRegex("haft.json:[0-9]+: warning: wear_files: nothing has"));
}

TEST_F(FinishWear, WarnsOfFilesThatDifferOnlyInLetterCase) {
    recipe["items"]["stick"]["finish"] = {{"texture_size", 64}};
    recipe["items"]["stick"]["finish"]["wear"]["Peak"]["worn"] = 0.1;
    const Outcome outcome = haft({"bake", "--wear-files"});
    EXPECT_EQ(outcome.exit_code, 0);
    EXPECT_THAT(outcome.err, HasSubstr("the same file as set-items."));
}

TEST_F(FinishWear, RemovesOnlyTheStaleFilesThatItWrote) {
    ASSERT_TRUE(bake({"--wear-files"}));
    write_file(dir / "out/set-items.peak.glb", "edited since");
    write_file(dir / "out/own.gear.glb", "never listed");
    recipe["items"]["copy"] = {{"source", "out/kit.peak.gear.glb"}};
    recipe["gear"]["kit"]["states"].erase("muddy");

    const auto before = files(".glb");
    recipe["bodies"]["orc"]["sockets"]["hip"]["frame"]["origin"] = {0, 0, 0};
    ASSERT_EQ(haft({"build"}).exit_code, 1);
    EXPECT_EQ(files(".glb"), before);

    ASSERT_TRUE(bake());
    EXPECT_THAT(files(".glb"),
                ElementsAre(Key("kit.gear.glb"), Key("kit.peak.gear.glb"),
                            Key("orc.kit.decayed.merged.glb"), Key("orc.kit.peak.merged.glb"),
                            Key("own.gear.glb"), Key("set-items.glb"), Key("set-items.peak.glb")));
}

TEST_F(FinishGlow, TheClipsInTheFilesKeepTheLimits) {
    ASSERT_TRUE(bake());
    EXPECT_THAT(
        glow_clips_in(glb("set-items.glb")),
        ElementsAre(Key("lamp"), Key("wand.decayed"), Key("wand.declining"), Key("wand.peak")));
    for (const char* file : {"set-items.glb", "kit.gear.glb", "orc.kit.decayed.merged.glb"}) {
        const MinimalLoader loaded = glb(file);
        const auto clips = glow_clips_in(loaded);
        EXPECT_GE(clips.size(), std::string(file).ends_with(".merged.glb") ? 1 : 3) << file;
        for (const Json& material : loaded.json["materials"]) {
            if (!material.contains("emissiveFactor")) {
                continue;
            }
            const std::string name = material["name"];
            SCOPED_TRACE(file + (": " + name));
            const PlayedGlow& glow = clips.at(name);
            EXPECT_EQ(glow.times.front(), 0);
            EXPECT_EQ(glow.levels.front(), glow.levels.back());
            EXPECT_LE(std::ranges::max(glow.levels), 1);
            EXPECT_LT(glow.greatest_change(1.125), 0.0183);
            const double strength = material.value(
                Json::json_pointer("/extensions/KHR_materials_emissive_strength/emissiveStrength"),
                1.0);
            // Both of the value that moves, and of the light that comes of it.
            if (name != "lamp") {
                EXPECT_GE(glow.least_span(0.875) * std::min(strength, 1.0), 0.3);
            }
            if (name.ends_with(".peak")) {
                EXPECT_GE(glow.hertz(0.875), 0.25);
                EXPECT_LE(glow.hertz(1.125), 0.5);
            }
        }
    }
}

TEST_F(FinishGlow, AGemKeepsItsHueWhereTheFactorIsIgnored) {
    recipe["items"]["lamp"]["paint"]["gem"]["color"] = "#ff0000";
    ASSERT_TRUE(bake());
    const Model model =
        formats::read_model(dir / "out/set-items.glb", {.whole_materials = true}).model;
    const auto lamp = std::ranges::find(model.materials, "lamp", &Material::name);
    ASSERT_NE(lamp, model.materials.end());
    EXPECT_EQ(lamp->emissive, Vec3(1));
    Vec3 sum(0);
    for (const Rgba8& texel : formats::decode_texture(*lamp->emissive_map.image, "").texels) {
        sum += Vec3(linear_from_srgb(texel[0] / 255.0), linear_from_srgb(texel[1] / 255.0),
                    linear_from_srgb(texel[2] / 255.0));
    }
    EXPECT_GT(sum.r, 4 * (sum.g + sum.b));
}

TEST_F(FinishGlow, WithoutClipsEveryChannelHasANodeAndTheCurvesStay) {
    ASSERT_TRUE(bake());
    Json curves = output("held-items.json")["items"]["lamp"]["glow"]["curves"];
    recipe["glow_clips"] = false;
    ASSERT_TRUE(bake());
    for (const auto& [name, bytes] : files(".glb")) {
        EXPECT_FALSE(glb(name).json.contains("animations")) << name;
    }
    curves["default"]["clip"] = nullptr;
    EXPECT_EQ(output("held-items.json")["items"]["lamp"]["glow"]["curves"], curves);
}

TEST_F(FinishGlow, ASteadyOrDarkGemHasNoClip) {
    recipe["items"]["lamp"]["paint"]["gem"]["depth"] = 0;
    recipe["items"]["wand"]["finish"]["wear"] = {{"lit", {{"light", 1}}}, {"out", {{"light", 0}}}};
    ASSERT_TRUE(bake());
    EXPECT_THAT(glow_clips_in(glb("set-items.glb")), ElementsAre(Key("wand.lit")));
    EXPECT_FALSE(output("held-items.json")["items"]["lamp"].contains("glow"));
    EXPECT_TRUE(validate_glb(dir / "out/set-items.glb"));
}

TEST_F(FinishGlow, TheTableTimesEachHolderAndNoOther) {
    write_file(dir / "imp.png",
               formats::encode_rgba_png(std::vector(64, Rgba8{90, 90, 90, 255}), 8));
    recipe["sprites"] = nlohmann::ordered_json::parse(R"({"imp": {"sheet": "imp.png", "grid": 8,
        "animations": {"idle": [0]}, "grips": {"0": [2, 4, 0]}, "holds": {"idle": "lamp"}}})");
    ASSERT_TRUE(bake());
    const Json table = output("held-items.json");
    const auto holders = [](const Json& entry) {
        std::vector<std::string> names;
        for (const char* kind : {"bodies", "pairings", "sprites"}) {
            for (const auto& holder : entry.at("glow").at(kind).items()) {
                names.push_back(kind + (" " + holder.key()));
            }
        }
        return names;
    };
    EXPECT_THAT(holders(table["items"]["wand"]), ElementsAre("bodies orc", "pairings orc/wand"));
    EXPECT_THAT(holders(table["items"]["lamp"]), ElementsAre("sprites imp"));
    EXPECT_THAT(holders(table["gear"]["kit"]),
                ElementsAre("bodies orc", "pairings orc/kit@decayed", "pairings orc/kit@muddy",
                            "pairings orc/kit@peak"));
    EXPECT_EQ(table["gear"]["kit"]["glow"]["bodies"], table["items"]["wand"]["glow"]["bodies"]);
    EXPECT_TRUE(table["items"]["lamp"]["glow"]["curves"].contains("default"));
    EXPECT_EQ(schema_faults("held-items", table.dump()), "");
}

TEST_F(FinishGlow, TheManualsThreeJsCodePlaysWhatTheClipHolds) {
    if (!exists(source_dir() / "tests/node_modules/three")) {
        GTEST_SKIP() << "run `scripts/setup node` to install three.js";
    }
    ASSERT_TRUE(bake());
    const Outcome outcome = run({"node", (source_dir() / "tests/support/glow.mjs").string(), "out",
                                 "wand", "declining", "orc", "100"},
                                dir.path());
    ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
    const Json seen = Json::parse(outcome.out);
    const Json table = output("held-items.json")["items"]["wand"]["glow"];
    EXPECT_EQ(seen["material"], "wand.declining");
    EXPECT_NEAR(seen["strength"], table["curves"]["declining"]["strength"], 1e-6);
    EXPECT_EQ(seen["crowd"][0]["offset"], table["bodies"]["orc"]["offset"]);
    EXPECT_EQ(seen["crowd"][0]["rate"], table["bodies"]["orc"]["rate"]);

    const PlayedGlow clip = glow_clips_in(glb("set-items.glb")).at("wand.declining");
    std::set<double> rates;
    for (const Json& holder : seen["crowd"]) {
        const double rate = holder["rate"];
        const double time = 100 * rate + holder["offset"].get<double>() * clip.times.back();
        EXPECT_NEAR(holder["level"], clip.at(time), 1e-5);  // The clip holds floats.
        rates.insert(rate);
    }
    EXPECT_EQ(rates.size(), 17);
    EXPECT_EQ(*rates.begin(), 0.875);
    EXPECT_EQ(*rates.rbegin(), 1.125);
}

}  // namespace
}  // namespace haft::test
