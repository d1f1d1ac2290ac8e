#include <gmock/gmock.h>

#include <array>

#include <nlohmann/json.hpp>

#include "core/files.h"
#include "formats/gltf/container.h"
#include "formats/image/texture.h"
#include "formats/import/model_reader.h"
#include "tests/support/khronos.h"
#include "tests/support/workspace.h"

namespace haft::test {
namespace {

using testing::HasSubstr;

// One triangle, whose second set of UVs is its x and y.
constexpr const char* kKeptGltf = R"({
  "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "flag", "mesh": 0}],
  "meshes": [{"primitives": [
    {"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 2}, "material": 0}]}],
  "buffers": [{"uri": "flag.bin", "byteLength": 84}],
  "bufferViews": [{"buffer": 0, "byteLength": 84}],
  "accessors": [
    {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
    {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2"},
    {"bufferView": 0, "byteOffset": 60, "componentType": 5126, "count": 3, "type": "VEC2"}],
  "images": [{"uri": "cloth.png"}], "textures": [{"source": 0, "sampler": 0}],
  "samplers": [{"magFilter": 9728, "wrapS": 33648, "wrapT": 33071}],
  "materials": [{
    "name": "cloth", "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
    "emissiveFactor": [1, 0.5, 0],
    "normalTexture": {"index": 0, "scale": 0.5, "texCoord": 1,
      "extensions": {"KHR_texture_transform": {"offset": [0.25, 0.5], "scale": [2, 3]}}},
    "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.25, 1, 1], "roughnessFactor": 0.75,
      "baseColorTexture": {"index": 0, "extensions":
        {"KHR_texture_transform": {"offset": [0.25, 0.5], "scale": [2, 3], "texCoord": 1}}}},
    "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4},
                   "KHR_materials_clearcoat": {"clearcoatFactor": 1}}}]})";

// An uncompressed TGA of one pixel.
std::string one_pixel_tga(char red, char green, char blue) {
    return {0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, blue, green, red};
}

class KeptArt : public testing::Test {
protected:
    void write_flag() {
        const std::array<float, 21> numbers{0, 0, 0, 1, 0, 0, 0, 1, 0, 9, 9,
                                            9, 9, 9, 9, 0, 0, 1, 0, 0, 1};
        write_file(dir / "flag.bin", {reinterpret_cast<const char*>(numbers.data()), 84});
        write_file(dir / "flag.gltf", kKeptGltf);
        // Bytes after the end are lost by anything that encodes it again.
        write_file(dir / "cloth.png", *formats::png_image({1, 1, {Rgba8{1, 2, 3, 255}}}) + "mark");
    }

    Outcome bake(const std::filesystem::path& source, int texture_size = 256) {
        const nlohmann::json item = {{"source", source.string()},
                                     {"paint", "keep"},
                                     {"finish", {{"texture_size", texture_size}}}};
        write_file(dir / "haft.json", R"({"version": 1, "license": {"spdx": "CC0-1.0"}, )"
                                      R"("items": {"art": )" +
                                          item.dump() + "}}");
        return run_haft(
            {"bake", "haft.json", "-o", "out", "--depfile", "out.d", "--cache-dir", "cache"},
            dir.path());
    }

    [[nodiscard]] std::filesystem::path glb() const { return dir / "out/set-items.glb"; }
    [[nodiscard]] nlohmann::json written() const {
        return nlohmann::json::parse(formats::gltf_chunks(read_file(glb())).json);
    }
    [[nodiscard]] bool holds_bytes_of(const std::filesystem::path& image) const {
        return read_file(glb()).find(read_file(image)) != std::string::npos;
    }

    TempDir dir;
};

TEST_F(KeptArt, OneMaterialPassesThroughAndWhatIsDroppedIsNamed) {
    write_flag();
    const Outcome outcome = bake("flag.gltf");

    ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("\"cloth\" is kept without its KHR_materials_clearcoat"));
    EXPECT_TRUE(validate_glb(glb()));
    EXPECT_TRUE(holds_bytes_of(dir / "cloth.png"));
    const nlohmann::json json = written();
    EXPECT_EQ(json["materials"], nlohmann::json::parse(R"([{
      "name": "cloth", "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
      "emissiveFactor": [1, 0.5, 0], "normalTexture": {"index": 0, "scale": 0.5},
      "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.25, 1, 1], "metallicFactor": 1,
                               "roughnessFactor": 0.75, "baseColorTexture": {"index": 0}},
      "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}}}])"));
    EXPECT_EQ(json["samplers"][0]["magFilter"], 9728);
    EXPECT_EQ(json["samplers"][0]["wrapS"], 33648);
    EXPECT_EQ(json["samplers"][0]["wrapT"], 33071);
    EXPECT_TRUE(json["meshes"][0]["primitives"][0]["attributes"].contains("TANGENT"));
    const Mesh mesh = formats::read_model(glb()).model.primitives.at(0).mesh;
    for (std::size_t at = 0; at < 3; ++at) {
        EXPECT_EQ(mesh.uvs.at(at), Vec2(mesh.positions[at]) * Vec2(2, 3) + Vec2(0.25, 0.5));
        EXPECT_EQ(mesh.colors.at(at), Vec4(1));
    }
    EXPECT_THAT(read_file(dir / "out/CREDITS.md"), HasSubstr("Changes: Converted to glTF.\n"));
}

TEST_F(KeptArt, AChangedTextureIsBakedAgainAndAMissingOneIsAnError) {
    write_flag();
    ASSERT_EQ(bake("flag.gltf").exit_code, 0);
    EXPECT_THAT(read_file(dir / "out.d"), HasSubstr("cloth.png"));

    write_file(dir / "cloth.png", *formats::png_image({1, 1, {Rgba8{200, 2, 3, 255}}}));
    ASSERT_EQ(bake("flag.gltf").exit_code, 0);
    EXPECT_TRUE(holds_bytes_of(dir / "cloth.png"));

    std::filesystem::remove(dir / "cloth.png");
    const Outcome outcome = bake("flag.gltf");
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.err,
                HasSubstr("texture \"cloth.png\" is missing; put it beside the model"));
}

TEST_F(KeptArt, AnObjsTgaMapsBecomeGltfs) {
    write_file(dir / "flag.obj",
               "mtllib flag.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n"
               "usemtl cloth\nf 1/1 2/2 3/3\n");
    write_file(dir / "flag.mtl",
               "newmtl cloth\nKd 0.8 0.8 0.8\nmap_Kd color.tga\nmap_d clear.tga\nmap_Pr rough.tga\n"
               "map_Pm clear.tga\nmap_Bump normal.tga\nmap_Ks rough.tga\n");
    write_file(dir / "color.tga", one_pixel_tga(10, 20, 30));
    write_file(dir / "clear.tga", one_pixel_tga(40, 40, 40));
    write_file(dir / "rough.tga", one_pixel_tga(50, 50, 50));
    write_file(dir / "normal.tga", one_pixel_tga(127, 127, '\xff'));
    const Outcome outcome = bake("flag.obj");

    ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("without its specular map;"));
    EXPECT_TRUE(validate_glb(glb()));
    const Model model = formats::read_model(glb(), {.whole_materials = true}).model;
    const Material& material = model.materials.at(0);
    const auto texel = [](const TextureMap& map) {
        return map.image ? formats::decode_texture(*map.image, "").texels[0] : Rgba8{};
    };
    EXPECT_EQ(material.base_color, Vec4(1));
    EXPECT_EQ(material.alpha_mode, AlphaMode::kBlend);
    EXPECT_EQ(texel(material.color_map), (Rgba8{10, 20, 30, 40}));
    EXPECT_EQ(texel(material.surface_map), (Rgba8{255, 50, 40, 255}));
    EXPECT_EQ(texel(material.normal_map), (Rgba8{127, 127, 255, 255}));
    const Mesh& mesh = model.primitives.at(0).mesh;
    for (std::size_t at = 0; at < 3; ++at) {
        EXPECT_EQ(mesh.uvs.at(at), Vec2(mesh.positions[at].x, 1 - mesh.positions[at].y));
    }
}

TEST_F(KeptArt, KayKitsAxeKeepsItsImageFromGltfAndFbx) {
    SKIP_WITHOUT_TEST_DATA();
    for (const std::string format : {"gltf", "fbx"}) {
        const std::filesystem::path folder = *test_data() / "data/kaykit" / format;
        ASSERT_EQ(bake(folder / ("axe_2handed." + format), 1024).exit_code, 0);

        EXPECT_TRUE(holds_bytes_of(folder / "barbarian_texture.png"));
        EXPECT_TRUE(validate_glb(glb()));
    }
}

TEST_F(KeptArt, TheCansFourMaterialsBecomeOnePrimitive) {
    SKIP_WITHOUT_TEST_DATA();
    const Outcome outcome = bake(*test_data() / "data/props/can/scene.gltf");
    EXPECT_LE(formats::read_model(glb()).model.primitives.at(0).mesh.triangles.size(), 1200U);

    ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
    EXPECT_EQ(written()["meshes"][0]["primitives"].size(), 1U);
    EXPECT_TRUE(validate_glb(glb()));
    EXPECT_THAT(read_file(dir / "out/CREDITS.md"),
                HasSubstr("Converted to glTF, simplified, merged into one material.\n"));
}

}  // namespace
}  // namespace haft::test
