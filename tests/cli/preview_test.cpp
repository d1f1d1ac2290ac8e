#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/files.h"
#include "formats/gltf/container.h"
#include "formats/gltf/write/model_writer.h"
#include "formats/image/png.h"
#include "formats/image/texture.h"
#include "formats/import/model_reader.h"
#include "geometry/animation/pose.h"
#include "tests/support/block_figure.h"
#include "tests/support/khronos.h"
#include "tests/support/workspace.h"

namespace haft::test {
namespace {

constexpr const char* kMaceRecipe = R"({
  "license": {"spdx": "CC0-1.0", "author": "haft contributors"},
  "items": {
    "mace": {"source": "mace.glb", "frame": {"x": "+y", "y": "+x"},
             "paint": [{"when": {"rank": 1}, "name": "head", "tone": "plate"}, {"tone": "dark"}]},
    "club": {"from": "mace"},
    "relic": {"from": "mace", "finish": {"veins": true, "wear": true, "texture_size": 128}}
  },
  "gear": {"kit": {"source": "mace.glb", "paint": [{"tone": "plate"}],
                   "finish": {"wear": true, "texture_size": 128},
                   "pieces": {"left": {"node": "lump"}, "back": {"node": "stick"}},
                   "states": {"peak": {}, "decayed": {}}}},
  "bodies": {"orc": {"source": "orc.glb", "sockets": {"right": {"bone": "slot"},
    "left": {"bone": "slot", "mount": true}, "back": {"bone": "slot", "mount": true}}}},
  "fits": {"items": {"mace": {"nudge": [0, 0.03, 0], "multiplier": 2}}},
  "used": [{"body": "orc", "hold": {"right": ["mace", "club", "relic"]}}, {"body": "orc", "wear": "kit"}]
})";

using Texels = std::vector<Rgba8>;

Texels below_title(const std::string& png) {
    constexpr std::ptrdiff_t kTitleRows = 48;
    const Texture picture = formats::decode_texture(png, "preview");
    return {picture.texels.begin() + kTitleRows * picture.width, picture.texels.end()};
}

class PreviewCommand : public testing::Test {
protected:
    PreviewCommand() {
        Model mace{.nodes = {{"stick"}, {"lump"}}};
        mace.primitives = {{.node = 0, .mesh = box_mesh({-0.01, -0.1, -0.01}, {0.01, 0.5, 0.01})},
                           {.node = 1, .mesh = box_mesh({-0.1, 0.5, -0.1}, {0.1, 0.8, 0.1})}};
        write_file(dir / "mace.glb", formats::model_glb(mace));
        write_file(dir / "haft.json", kMaceRecipe);
        write_textured_figure();
    }

    void write_textured_figure() const {
        Model figure = block_figure();
        figure.materials = {{.name = "skin", .double_sided = true}};
        for (Primitive& primitive : figure.primitives) {
            primitive.material = 0;
            primitive.mesh.uvs.resize(primitive.mesh.positions.size(), Vec2(0.5));
        }
        const formats::GltfChunks chunks = formats::gltf_chunks(formats::model_glb(figure));
        auto gltf = nlohmann::json::parse(chunks.json);
        gltf["images"][0]["uri"] = "skin.png";
        gltf["textures"][0]["source"] = 0;
        gltf["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["index"] = 0;
        write_file(dir / "skin.png", formats::encode_png(blank_image(2, 2, {255, 0, 0})));
        write_file(dir / "orc.glb", formats::pack_glb(gltf.dump(), chunks.binary.value_or("")));
    }

    [[nodiscard]] Outcome preview(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), "preview");
        return run_haft(arguments, dir.path());
    }

    [[nodiscard]] std::string drawn(const std::vector<std::string>& arguments,
                                    const std::string& file) const {
        const Outcome outcome = preview(arguments);
        EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
        std::string png = read_file(dir / file);
        EXPECT_TRUE(png.starts_with("\x89PNG"));
        std::filesystem::remove(dir / file);
        return png;
    }

    TempDir dir;
};

TEST_F(PreviewCommand, EverySpellingOfAnItemDrawsTheSamePicture) {
    const std::string picture = drawn({"--item", "mace"}, "mace.preview.png");
    EXPECT_TRUE(picture == drawn({"haft.json", "--only", "mace", "-o", "a.png"}, "a.png"));
    EXPECT_TRUE(picture == drawn({"mace"}, "mace.preview.png"));
    EXPECT_TRUE(picture != drawn({"mace.glb"}, "mace.preview.png"));
}

TEST_F(PreviewCommand, AnItemInAClipMeansThePairingThatHoldsIt) {
    const std::string file = "orc-mace.preview.png";
    EXPECT_TRUE(drawn({"mace", "--clip", "swing", "--time", "0.5"}, file) ==
                drawn({"--pairing", "orc/mace", "--clip", "Rig|swing", "--time", "0.5"}, file));
}

TEST_F(PreviewCommand, ListsShellsByRankInTheItemFrame) {
    const Outcome outcome = preview({"--item", "mace", "--shells"});

    // The lump has the greater area, and the model's y is the item's x.
    EXPECT_THAT(outcome.out,
                testing::ContainsRegex("1 +12 +0.3000 +0.2000 +0.2000 +0.5000 [^\n]* lump"));
    EXPECT_THAT(outcome.out,
                testing::ContainsRegex("2 +12 +0.6000 +0.0200 +0.0200 +-0.1000 [^\n]* stick"));
    EXPECT_TRUE(exists(dir / "mace-shells.preview.png"));
}

TEST_F(PreviewCommand, AGlbHoldsTheItemAtItsFitAndKeepsClipsAndTextures) {
    ASSERT_EQ(preview({"orc/mace", "-o", "held.glb"}).exit_code, 0);
    std::filesystem::remove(dir / "skin.png");

    EXPECT_TRUE(validate_glb(dir / "held.glb"));
    const Model model = formats::read_model(dir / "held.glb", {.texture_colors = true}).model;
    ASSERT_EQ(model.clips.size(), 2);
    EXPECT_TRUE(model.materials.front().double_sided);
    Box box;
    for (const Primitive& primitive : model.primitives) {
        if (model.nodes[primitive.node].name == "mace") {
            box = bounds(posed_positions(model, primitive, pose_at(model, model.clips.back(), 1)));
        } else {
            EXPECT_EQ(primitive.mesh.colors.at(0), Vec4(1, 0, 0, 1));
        }
    }
    // Doubled, nudged 0.03 along x, in a hand that ends its swing at (0, 1, 0.5). Floats give 1e-6.
    EXPECT_LT(glm::distance(box.min, Vec3(-0.17, 0.8, 0.3)), 1e-6);
    EXPECT_LT(glm::distance(box.max, Vec3(1.63, 1.2, 0.7)), 1e-6);
}

TEST_F(PreviewCommand, DrawsEachStateOfWearAndTheFirstByDefault) {
    for (const std::string name : {"relic", "kit", "orc/relic"}) {
        const Texels usual = below_title(drawn({name, "-o", "a.png"}, "a.png"));
        EXPECT_TRUE(usual == below_title(drawn({name, "--state", "peak", "-o", "a.png"}, "a.png")))
            << name;
        EXPECT_TRUE(usual !=
                    below_title(drawn({name, "--state", "decayed", "-o", "a.png"}, "a.png")))
            << name;
    }
}

TEST_F(PreviewCommand, DrawsWornGearInItsPairingsState) {
    const Texels decayed = below_title(drawn({"orc/kit@decayed", "-o", "a.png"}, "a.png"));
    EXPECT_TRUE(decayed != below_title(drawn({"orc/kit@peak", "-o", "a.png"}, "a.png")));
    EXPECT_TRUE(decayed ==
                below_title(drawn({"orc/kit@peak", "--state", "decayed", "-o", "a.png"}, "a.png")));
}

TEST_F(PreviewCommand, AGlbHasTheItemsTexturesBesideTheBodys) {
    ASSERT_EQ(preview({"orc/relic", "--state", "decayed", "-o", "held.glb"}).exit_code, 0);
    EXPECT_TRUE(validate_glb(dir / "held.glb"));

    const formats::GltfChunks chunks = formats::gltf_chunks(read_file(dir / "held.glb"));
    const auto gltf = nlohmann::json::parse(chunks.json);
    const auto color_image = [&](const nlohmann::json& material) {
        const int texture = material.at("pbrMetallicRoughness").at("baseColorTexture").at("index");
        const int image = gltf["textures"].at(texture).at("source");
        const auto& view =
            gltf["bufferViews"].at(gltf["images"].at(image)["bufferView"].get<int>());
        return chunks.binary.value_or("").substr(view.value("byteOffset", 0),
                                                 view["byteLength"].get<int>());
    };
    EXPECT_TRUE(color_image(gltf["materials"].front()) == read_file(dir / "skin.png"));
    EXPECT_TRUE(color_image(gltf["materials"].back()) != read_file(dir / "skin.png"));
    EXPECT_THAT(gltf["materials"].back()["name"].get<std::string>(), testing::HasSubstr("decayed"));
}

TEST_F(PreviewCommand, ShowsAModelsTextureBetweenItsVerticesAndWarnsOfAMissingOne) {
    // Every corner reads the white border, so only a real texture shows the red inside.
    Image skin = blank_image(16, 16, {255, 255, 255});
    paste(skin, blank_image(8, 8, {255, 0, 0}), 4, 4);
    write_file(dir / "card.png", formats::encode_png(skin));
    write_file(dir / "card.mtl", "newmtl card\nKd 1 1 1\nmap_Kd card.png\n");
    write_file(dir / "card.obj",
               "mtllib card.mtl\nusemtl card\nv 1 1 0\nv 2 1 0\nv 2 2 0\nv 1 2 0\n"
               "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n");
    const auto red_pixels = [&] {
        return std::ranges::count_if(
            below_title(drawn({"card.obj"}, "card.preview.png")),
            [](const Rgba8& pixel) { return pixel[0] > 100 && pixel[0] > 2 * pixel[1]; });
    };
    EXPECT_GT(red_pixels(), 10000);  // The red half of a card over 200 pixels each way.

    std::filesystem::remove(dir / "card.png");
    EXPECT_THAT(preview({"card.obj"}).err, testing::ContainsRegex("warning: .*card.png"));
    EXPECT_LT(red_pixels(), 1000);  // Only the x axis.
}

TEST_F(PreviewCommand, SaysWhatToChangeInABadRequest) {
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
        {{}, "name one pairing"},
        {{"--pairing", "orc/[mc]*"}, ": orc/mace, orc/club"},
        {{"--item", "mase"}, "did you mean \"mace\""},
        {{"orc/mace", "--clip", "swim"}, "no clip \"swim\""},
        {{"orc.glb", "--clip", "swing", "--time", "3"}, "from 0 to 1.000"},
        {{"orc.glb", "--time", "0.5"}, "with --clip"},
        {{"relic", "--state", "rusty"}, "one of peak, declining, decayed"},
        {{"mace", "--state", "peak"}, "mace has no states of wear"},
        {{"orc.glb", "--state", "peak"}, "name the recipe"},
        {{"orc.glb", "-o", "a.jpg"}, ".png or .glb"},
        {{"orc/mace", "-o", "orc.glb"}, "would replace an input"}};
    for (const auto& [arguments, message] : cases) {
        const Outcome outcome = preview(arguments);
        EXPECT_EQ(outcome.exit_code, 2) << message;
        EXPECT_THAT(outcome.err, testing::HasSubstr(message));
    }
}

}  // namespace
}  // namespace haft::test
