#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "formats/image/texture.h"
#include "formats/import/model_reader.h"
#include "tests/cli/finish_project.h"
#include "tests/support/khronos.h"
#include "tests/support/schema.h"

namespace haft::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Armoury : public FinishProject {
protected:
    void set(const char* key, const char* text) {
        recipe[key] = nlohmann::ordered_json::parse(text);
    }

    [[nodiscard]] std::set<std::string> image_types(const std::string& file) const {
        const MinimalLoader loaded = glb(file);
        std::set<std::string> types;
        for (const Json& image : loaded.json.at("images")) {
            types.insert(image.at("mimeType").get<std::string>());
        }
        return types;
    }
};

TEST_F(Armoury, DefaultsFinishEveryItemAndAnItemsOwnKeysWin) {
    set("defaults", R"({"finish": {"veins": true, "faces": true, "texture_size": 64}})");
    set("items", R"({"stick": {"source": "shapes.glb", "node": "rod", "grip": []},
      "wand": {"from": "stick", "paint": {"tone": "plate"}, "finish": {"wear": "decayed"}},
      "leather": {"from": "stick", "paint": {"tone": "dark"}},
      "bare": {"from": "stick", "finish": false}})");
    const Outcome outcome = haft({"bake", "--strict"});
    ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
    EXPECT_EQ(schema_faults("recipe", recipe.dump()), "");
    const Json materials = glb("set-items.glb").json["materials"];
    EXPECT_EQ(materials.at(0)["name"], "stick");
    EXPECT_EQ(materials.at(1)["name"], "wand.decayed");
    EXPECT_EQ(materials.at(3)["name"], "mythril");
}

TEST_F(Armoury, TexturesChoosesTheFormatOfImages) {
    ASSERT_TRUE(bake());
    EXPECT_THAT(image_types("set-items.glb"),
                testing::UnorderedElementsAre("image/jpeg", "image/png"));
    const Json merged = glb("orc.kit.decayed.merged.glb").json;
    EXPECT_EQ(merged["materials"].size(), 1);
    EXPECT_LT(merged["images"].size(), glb("kit.gear.glb").json["images"].size());

    recipe["textures"] = "png";
    ASSERT_TRUE(bake());
    EXPECT_THAT(image_types("set-items.glb"), testing::ElementsAre("image/png"));

    recipe["textures"] = "webp";
    ASSERT_TRUE(bake());
    EXPECT_THAT(image_types("set-items.glb"), testing::Contains("image/webp"));
    EXPECT_EQ(glb("set-items.glb").json["extensionsRequired"], Json{"EXT_texture_webp"});
    EXPECT_TRUE(validate_glb(dir / "out/set-items.glb"));
    EXPECT_NO_THROW(
        (void)formats::read_model(dir / "out/set-items.glb", {.whole_materials = true}));
}

TEST_F(Armoury, MaxBytesFailsEveryVerdictOneByteOver) {
    const Outcome built = haft({"build"});
    ASSERT_EQ(built.exit_code, 0) << built.err;
    EXPECT_THAT(built.out,
                testing::ContainsRegex("set-items.glb: [0-9.]+ kB on disk, [0-9.]+ kB decoded"));
    const Json assets = output("orc.manifest.json")["assets"];
    std::size_t bytes = text("orc.manifest.json").size();
    for (const auto& [name, hash] : assets.items()) {
        bytes += text(name).size();
    }
    recipe["max_bytes"] = bytes;
    EXPECT_EQ(haft({"build"}).exit_code, 0);

    const auto before = files(".glb");
    recipe["max_bytes"] = bytes - 1;
    const Outcome heavy = haft({"build", "-q", "--junit", "junit.xml", "--stamp", "stamp"});
    EXPECT_EQ(heavy.exit_code, 1);
    EXPECT_THAT(heavy.err, HasSubstr("would weigh " + std::to_string(bytes) + " bytes"));
    EXPECT_THAT(heavy.err, testing::ContainsRegex("heaviest are held-items.json .*the maps of \""));
    EXPECT_EQ(output("clip-report.json")["passed"], false);
    EXPECT_EQ(output("clip-report.json")["failure"]["kind"], "size");
    EXPECT_EQ(schema_faults("clip-report", text("clip-report.json")), "");
    EXPECT_THAT(text("report.html"), HasSubstr("would weigh"));
    EXPECT_THAT(read_file(dir / "junit.xml"), HasSubstr(R"(<failure type="size")"));
    EXPECT_FALSE(exists(dir / "stamp"));
    EXPECT_EQ(haft({"status"}).exit_code, 1);
    EXPECT_EQ(files(".glb"), before);

    set("max_bytes", R"({"set-items.glb": 1e7, "*.gear.glb": 100})");
    EXPECT_EQ(schema_faults("recipe", recipe.dump()), "");
    const Outcome baked = haft({"bake"});
    EXPECT_EQ(baked.exit_code, 1);
    EXPECT_THAT(baked.err,
                testing::AllOf(HasSubstr("*.gear.glb would weigh"), Not(HasSubstr("set-items"))));
}

TEST_F(Armoury, GameAssetsAreListedCreditedAndCleared) {
    ASSERT_TRUE(bake());
    const std::string items = text("set-items.glb");
    set("defaults", R"({"lods": [30, 12], "collider": "hull", "icon": 32})");
    recipe["items"]["lamp"]["collider"] = "capsule";
    ASSERT_TRUE(bake({"--jobs", "1", "--no-cache", "-o", "one"}));
    ASSERT_TRUE(bake());
    EXPECT_EQ(files(""), files("", "one"));
    EXPECT_TRUE(text("set-items.glb") == items);
    EXPECT_EQ(schema_faults("recipe", recipe.dump()), "");
    EXPECT_EQ(schema_faults("held-items", text("held-items.json")), "");

    const Json table = output("held-items.json")["items"];
    EXPECT_EQ(table["stick"]["collider"]["points"].size(), 8);
    EXPECT_NEAR(table["lamp"]["collider"]["radius"].get<double>(), 0.02 * std::sqrt(2), 0.001);
    EXPECT_EQ(table["wand"]["lods"][1]["node"], "wand_LOD2");
    EXPECT_EQ(table["wand"]["icon"], "icons/wand.png");
    const Json lods = glb("set-items.lods.glb").json;
    EXPECT_EQ(lods["nodes"].size(), 8);
    EXPECT_EQ(lods["asset"]["extras"]["items"]["wand_LOD1"]["license"], "CC0-1.0");
    EXPECT_TRUE(validate_glb(dir / "out/set-items.lods.glb"));
    for (const char* name : {"set-items.lods.glb", "icons/"}) {
        EXPECT_THAT(text("CREDITS.md"), HasSubstr(name));
        EXPECT_THAT(text("orc.manifest.json"), HasSubstr(name));
    }
    // The stick lies on the rising diagonal.
    const Texture icon = formats::decode_texture(text("icons/stick.png"), "");
    ASSERT_EQ(icon.texels.size(), 32 * 32);
    EXPECT_EQ(icon.texels[8 * 32 + 23][3], 255);
    EXPECT_EQ(icon.texels[8 * 32 + 8][3], 0);
    EXPECT_EQ(haft({"build"}).exit_code, 0);
    EXPECT_EQ(haft({"status"}).exit_code, 0);

    const std::string retouched = *formats::png_image(icon);
    write_file(dir / "out/icons/stick.png", retouched);
    EXPECT_EQ(haft({"bake"}).exit_code, 2);
    recipe.erase("defaults");
    ASSERT_TRUE(bake());
    EXPECT_TRUE(text("icons/stick.png") == retouched);
    EXPECT_FALSE(exists(dir / "out/icons/wand.png"));
    EXPECT_FALSE(exists(dir / "out/set-items.lods.glb"));
}

TEST_F(Armoury, BadKeysSayWhatToWrite) {
    const auto good = recipe;
    for (const auto& [pointer, value, message] : std::vector<std::array<std::string, 3>>{
             {"/textures", R"("jpg")", R"("auto", "webp" or "png")"},
             {"/max_bytes", "1.5", "a whole number of bytes"},
             {"/max_bytes", R"({"set-item.glb": 9})", R"(did you mean "set-items.glb"?)"},
             {"/defaults", R"({"finish": {"faces": "book"}})", R"(write "faces": true)"},
             {"/items/wand/lods", "[100, 200]", "below the one before"},
             {"/items/wand/collider", R"("box")", R"("hull", "capsule" or false)"},
             {"/items/wand/icon", "4", "from 16 to 2048"},
             {"/gear/kit/pieces/top/icon", "true", "gear is worn"}}) {
        recipe = good;
        recipe[Json::json_pointer(pointer)] = nlohmann::ordered_json::parse(value);
        const Outcome outcome = haft({"bake"});
        EXPECT_EQ(outcome.exit_code, 2) << pointer;
        EXPECT_THAT(outcome.err, HasSubstr(message));
    }
}

TEST_F(Armoury, DefaultPaintReadsATextureOnceItIsThere) {
    write_file(dir / "a.obj",
               "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    write_file(dir / "a.mtl", "newmtl m\nmap_Kd a.png\n");
    recipe = {{"license", recipe["license"]}, {"items", {{"a", {{"source", "a.obj"}}}}}};
    ASSERT_TRUE(bake({"--strict", "--depfile", "out.d"}));
    EXPECT_THAT(read_file(dir / "out.d"), Not(HasSubstr("a.png")));
    write_file(dir / "a.png", *formats::png_image({1, 1, {Rgba8{90, 50, 20, 255}}}));
    ASSERT_TRUE(bake({"--strict", "--depfile", "out.d"}));
    EXPECT_THAT(read_file(dir / "out.d"), HasSubstr("a.png"));
}

TEST_F(Armoury, InitWritesMythrilForRealModelsAndEachHasItsTones) {
    SKIP_WITHOUT_TEST_DATA();
    std::vector<std::string> init{"init", "game", "--mythril", "--from"};
    for (const char* model : {"kaykit/gltf/spellbook_open.gltf", "kaykit/gltf/shield_round.gltf",
                              "kaykit/gltf/crossbow_2handed.gltf", "squire/Pistol.fbx",
                              "props/lowpoly-obj/weapon5/model.obj"}) {
        init.push_back((*test_data() / "data" / model).string());
    }
    ASSERT_EQ(run_haft(init, dir.path()).exit_code, 0);
    const auto written =
        nlohmann::ordered_json::parse(read_file(dir / "game/haft.json"), nullptr, true, true);
    EXPECT_EQ(written["defaults"].dump(), R"({"finish":{"veins":true,"faces":true}})");
    write_file(
        dir / "game/plain.json",
        nlohmann::ordered_json{{"license", recipe["license"]}, {"items", written["items"]}}.dump());
    ASSERT_TRUE(bake({"game/plain.json", "-o", "out"}));
    const MinimalLoader items = glb("set-items.glb");
    for (const Json& mesh : items.json["meshes"]) {
        const auto colors =
            items.numbers<std::uint32_t>(mesh["primitives"][0]["attributes"]["COLOR_0"]);
        EXPECT_GE(std::set(colors.begin(), colors.end()).size(), 3U) << mesh["name"];
    }
}

}  // namespace
}  // namespace haft::test
